"""Where measures become issues. Each module reads one section of the report and nothing else."""

from collections.abc import Iterable

lazy from ..report.types import Issue, Note


def finding(code: str, message: str, remedy: str, ids: Iterable[str] = ()) -> Issue:
    """Something was measured, and it is a problem."""
    return {"code": code, "kind": "finding", "message": message, "remedy": remedy, "ids": list(ids)}


def gap(code: str, message: str, remedy: str, ids: Iterable[str] = ()) -> Issue:
    """Something was asked for, and the evidence is missing, too thin or unread."""
    return {**finding(code, message, remedy, ids), "kind": "gap"}


def note(code: str, message: str, ids: Iterable[str] = ()) -> Note:
    """Worth knowing, and no reason for review."""
    return {"code": code, "message": message, "ids": list(ids)}
