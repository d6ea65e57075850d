"""The command: arguments in, one report or one error out, and the exit code that goes with it."""

import gc
import json
import os
import sys
from argparse import Namespace
from typing import NoReturn

from ..audit_file import load_audit
from ..combinations import check_combination
from ..errors import InputError
from ..leak_audit import load_subject, shard_part
from ..render.json_text import json_text
from ..report.build import build_report
from ..shapes import Json
from .arguments import parse_arguments

EXIT_CODES = {"pass": 0, "review": 1, "invalid": 2}


def main() -> NoReturn:
    # The work makes millions of small objects and no cycles.
    gc.disable()
    status, text = run(sys.argv[1:])
    try:
        with open(1, "wb", closefd=False) as stdout:
            stdout.write(text.encode(errors="backslashreplace"))
    except (OSError, KeyboardInterrupt):
        status = "invalid"
    # Everything is written and closed; freeing a large index object by object would only cost time.
    os._exit(EXIT_CODES[status])


def run(arguments: list[str]) -> tuple[str, str]:
    """The status, and the text for standard output."""
    try:
        flags = parse_arguments(arguments)
        check_combination(flags)
        return _run(flags)
    except InputError as error:
        message = str(error)
    except KeyboardInterrupt:
        message = "interrupted"
    except Exception as error:
        message = f"the program failed: {type(error).__name__}: {error}"
    return "invalid", json.dumps({"status": "invalid", "error": message}) + "\n"


def _run(flags: Namespace) -> tuple[str, str]:
    if flags.report:
        from ..report.saved import read_report

        return _present(read_report(flags.report), flags)
    audit = load_audit(flags)
    subject = load_subject(audit, flags)
    if flags.write_plan:
        from ..measure.model.plan import write_plan

        answer = write_plan(subject.items, audit.values["modelAudit"], flags)
    elif flags.shard:
        from ..findings import gap

        _save(flags.output, shard_part(subject, audit, flags))
        issue = gap(
            "shard_only",
            f"Shard {flags.shard} is saved. One shard decides nothing.",
            "Run --merge on all the parts.",
        )
        answer = {"status": "review", "issues": [issue], "part": flags.output}
    else:
        return _present(build_report(audit, subject, flags), flags)
    return answer["status"], json_text(answer)


def _present(report: Json, flags: Namespace) -> tuple[str, str]:
    text = json_text(report) if flags.output or flags.format == "json" else ""
    if flags.output:
        _save(flags.output, text)
    if flags.format == "markdown":
        from ..render.markdown import markdown

        text = markdown(report)
    elif flags.format == "html":
        from ..render.page import html_page

        text = html_page(report)
    return report["status"], text


def _save(path: str, text: str) -> None:
    from ..saving import save_text

    save_text(path, [text])
