"""Reading back a report that --output saved. It may have been cut short or edited since."""

import json
import math
from collections import Counter

from ..errors import InputError, listed, shown
from ..findings.judge import judge_issues
from ..findings.model import model_issues
from ..findings.overlap import overlap_issues
from ..measure.overlap.results import STATES
from ..read.streams import open_stream
from ..render.outline import outline
from ..render.page import html_page
from ..render.parts import Outcome
from ..shapes import Json, mismatch
from .build import FORMAT_VERSION

_EXPECTED = "a report that --output saved"


def read_report(path: str) -> Json:
    with open_stream(path, "--report") as stream:
        name, data = stream.name, b"".join(stream.chunks)
    try:
        return _checked(_decoded(data))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _decoded(data: bytes) -> object:
    try:
        return json.loads(
            data.decode(), object_pairs_hook=_object, parse_float=_finite, parse_constant=_finite
        )
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg})"
    except (ValueError, RecursionError):
        cause = "not JSON text that can be read"
    raise InputError(f"{cause}, expected {_EXPECTED}")


def _object(pairs: list[tuple[str, object]]) -> Json:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"found the key {shown(key)} twice, expected it once")
    return entries


def _finite(digits: str) -> float:
    if not math.isfinite(number := float(digits)):
        raise InputError(f"found {shown(digits)}, expected a finite number")
    return number


def _checked(report: object) -> Json:
    if not isinstance(report, dict):
        raise mismatch("", report, _EXPECTED)
    if report.get("status") == "invalid":
        raise InputError(
            f"found the error of a run that failed ({shown(report.get('error'))}), expected {_EXPECTED}"
        )
    if not report.keys() >= {"status", "scope"}:
        raise InputError(
            f"found no status or no scope, expected {_EXPECTED}; the parts of a scan go to --merge"
        )
    version = report.get("formatVersion")
    if type(version) is not int or version != FORMAT_VERSION:
        raise mismatch("formatVersion", version, f"{FORMAT_VERSION}; draw it with the program that saved it")
    try:
        _check_verdict(report)
        _check_totals(report)
        # The page reads every value that any format shows, so drawing it is the test of their types.
        html_page(report)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        cause = (
            f"{shown(error.args[0])} is missing or unknown"
            if type(error) is KeyError
            else "a value has the wrong form"
        )
        raise InputError(f"the report is damaged: {cause}; run the audit again") from None
    return report


def _check_verdict(report: Json) -> None:
    for key in ("issues", "notes"):
        if type(report[key]) is not list:
            raise mismatch(key, report[key], "a list")
    issues = report["issues"]
    status = "review" if issues else "pass"
    if report["status"] != status:
        raise mismatch("status", report["status"], f"{status!r}, since issues holds {len(issues):,}")
    issues_of = {"judgeAudit": judge_issues, "modelAudit": model_issues}
    implied = [
        issue for key, find in issues_of.items() if report[key] is not None for issue in find(report[key])
    ]
    if report["summary"] is not None:
        implied += overlap_issues(report)
    elif all(report[key] is None for key in issues_of):
        raise InputError("found no section with any evidence, expected at least one")
    stated = {(issue["code"], issue["kind"]) for issue in issues}
    if lost := [issue["code"] for issue in implied if (issue["code"], issue["kind"]) not in stated]:
        raise InputError(
            f"issues: found none for {listed(lost)}, expected those that the report's figures imply"
        )
    for check in () if issues else outline(report).checks:
        if check.outcome in (Outcome.FOUND, Outcome.UNDECIDED):
            raise mismatch("status", "pass", f"'review', since {check.title.lower()} did not pass")


def _check_totals(report: Json) -> None:
    samples = report["auditedSamples"] or []
    if report["summary"] is None and not samples:
        return
    states = Counter(sample["state"] for sample in samples)
    for key, count in ({"items": len(samples)} | {state: states[state] for state in STATES}).items():
        if report["summary"][key] != count:
            raise mismatch(f"summary.{key}", report["summary"][key], f"{count:,}, as in auditedSamples")
