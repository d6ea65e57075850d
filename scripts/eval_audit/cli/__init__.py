"""The command: arguments in, one report or one error out, and the exit code that goes with it."""

import gc
import json
import os
import sys
from typing import NoReturn, cast
lazy import signal

from ..auditing import carry_out
from ..errors import InputError
from ..options import Options, check_outside_corpus
from ..render.json_text import json_text
from .arguments import parse_arguments
lazy from ..render.markdown import markdown
lazy from ..render.page import html_page
lazy from ..report.saved import blaming
lazy from ..report.types import Refusal, Report

EXIT_CODES = {"pass": 0, "review": 1, "invalid": 2}


def main() -> NoReturn:
    # The work makes millions of small objects and no cycles.
    gc.disable()
    if "--clean-output" in (argument.partition("=")[0] for argument in sys.argv):
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that what was written is undone
    status, text = run(sys.argv[1:], os.path.realpath("/dev/stdout"))
    try:
        with open(1, "wb", closefd=False) as stdout:
            stdout.write(text.encode(errors="backslashreplace"))
    except OSError, KeyboardInterrupt:
        status = "invalid"
    # Everything is written and closed; freeing a large index object by object would only cost time.
    os._exit(EXIT_CODES[status])


def run(arguments: list[str], stdout: str = "") -> tuple[str, str]:
    """The status, and the text for standard output, which goes to the path `stdout`."""
    try:
        asked = parse_arguments(arguments)
        form, options = asked.pop("format"), Options(asked)
        if form and ("shard" in options.given or options.write_plan):
            raise InputError("--format has no effect with --shard or --write-plan, which give no report")
        if os.path.isfile(stdout):
            check_outside_corpus("standard output", stdout, vars(options))
        answer, saved = carry_out(options)
        if form in (None, "json"):
            return answer["status"], saved or json_text(answer)
        return answer["status"], _drawn(cast("Report", answer), form, options.report)
    except InputError as error:
        message = str(error)
    except KeyboardInterrupt:
        message = "interrupted"
    except Exception as error:
        message = f"the program failed: {type(error).__name__}: {error}"
    refusal: Refusal = {"status": "invalid", "error": message}
    return "invalid", json.dumps(refusal) + "\n"


def _drawn(report: Report, form: object, saved_in: str | None) -> str:
    draw = markdown if form == "markdown" else html_page
    if not saved_in:
        return draw(report)
    with blaming(saved_in):
        return draw(report)
