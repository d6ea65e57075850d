#!/usr/bin/env python3
"""Audit an LLM benchmark score. Run with --help."""

# Old Pythons must be able to parse this file, or they could not say that they are too old.
import gc
import sys

sys.dont_write_bytecode = True


def main():  # type: () -> None
    if sys.version_info < (3, 15):
        problem = "Python 3.15 or newer is needed; this is " + ".".join(map(str, sys.version_info[:2]))
    else:
        gc.disable()  # loading makes no garbage
        try:
            from eval_audit import cli
        except (ImportError, SyntaxError):
            # A traceback would exit with 1, which means that an audit was made.
            problem = "the eval_audit folder beside check.py is missing or damaged; install it again"
        else:
            cli.main()
    print('{"status": "invalid", "error": "' + problem + '."}')
    sys.exit(2)


if __name__ == "__main__":
    main()
