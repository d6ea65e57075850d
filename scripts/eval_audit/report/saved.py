"""Reading back a report that --output saved. It may have been cut short or edited since."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import cast

from ..errors import InputError, listed, shown
from ..files import display_name
from ..measure.overlap.results import state_counts
from ..naming import ONLY_GRADES
from ..read.streams import open_stream
from ..shapes import mismatch, parser
from .build import FORMAT_VERSION, findings_of
from .types import Report

_EXPECTED = "a report that --output saved"
_DAMAGED = "the report is damaged: {}; run the audit again"


def read_report(path: str) -> Report:
    with open_stream(path) as stream:
        data = b"".join(stream.chunks)
    with blaming(path):
        report = _typed(_decoded(data))
        _check_verdict(report)
        _check_totals(report)
    return report


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """Names the file in errors. Figures of the right types can still clash, as a rate does with no count."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{display_name(path)}: {error}") from None
    except LookupError, TypeError, ValueError, ArithmeticError, AssertionError:
        cause = _DAMAGED.format("its figures contradict each other")
        raise InputError(f"{display_name(path)}: {cause}") from None


def _decoded(data: bytes) -> object:
    try:
        return json.loads(
            data.decode(), object_pairs_hook=_object, parse_float=_finite, parse_constant=_finite
        )
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg})"
    except ValueError, RecursionError:
        cause = "not JSON text that can be read"
    raise InputError(f"{cause}, expected {_EXPECTED}")


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"found the key {shown(key)} twice, expected it once")
    return entries


def _finite(digits: str) -> float:
    if not math.isfinite(number := float(digits)):
        raise InputError(f"found {shown(digits)}, expected a finite number")
    return number


def _typed(report: object) -> Report:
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
        return cast(Report, parser(Report, saved=True)(report, "", []))
    except InputError as error:
        raise InputError(_DAMAGED.format(error)) from None


def _check_verdict(report: Report) -> None:
    issues, impact = report["issues"], report["scoreImpact"]
    judge, model = report["judgeAudit"], report["modelAudit"]
    status = "review" if issues else "pass"
    if report["status"] != status:
        raise mismatch("status", report["status"], f"{status!r}, since issues holds {len(issues):,}")
    if not (report["summary"] or judge or model):
        raise InputError("found no section with any evidence, expected at least one")
    stated = {(issue["code"], issue["kind"]) for issue in issues}
    implied, _ = findings_of(report, judge, model)
    if lost := [issue["code"] for issue in implied if (issue["code"], issue["kind"]) not in stated]:
        raise InputError(
            f"issues: found none for {listed(lost)}, expected those that the report's figures imply"
        )
    parts = [model, model["freshSet"], model["ordering"]] if model else []
    passed = {
        "the score without leaks": not impact or impact["cleanScore"] is not None,
        "memorisation": all(part["outcome"] == "not_detected" for part in parts if part),
        "judge position bias": not judge
        or judge["positionBiasPassed"]
        or judge["positionReason"] == ONLY_GRADES,
        "judge length bias": not judge or judge["verbosityBiasPassed"],
    }
    for check in () if issues else passed:
        if not passed[check]:
            raise mismatch("status", "pass", f"'review', since {check} did not pass")


def _check_totals(report: Report) -> None:
    stated: Mapping[str, object] = report["summary"] or state_counts([])
    for key, count in state_counts(report["auditedSamples"] or []).items():
        if stated[key] != count:
            raise mismatch(f"summary.{key}", stated[key], f"{count:,}, as in auditedSamples")
