"""What a section of a report is made of, whatever the format."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple


class Result(Enum):
    FOUND = "Needs review"
    UNDECIDED = "Not settled"
    ABSENT = "Not assessed"
    NOTHING_FOUND = "Nothing found"
    MEASURED = "Measured"
    INAPPLICABLE = "Does not apply"


class Check(NamedTuple):
    """One line of the overview."""

    title: str
    outcome: Result
    headline: str


class Shaded(str):
    """A cell of a heat map. `shade` is its class in the page's style."""

    shade = ""


class Table(NamedTuple):
    """The first `labels` columns hold words, and the others figures."""

    caption: str
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1


class Section(NamedTuple):
    """`key` is the section's key in the JSON report. One with no facts and no tables is only its checks."""

    key: str
    title: str
    checks: Sequence[Check]
    facts: Sequence[tuple[str, str]] = ()
    tables: Sequence[Table] = ()


def not_asked(title: str, flags: str) -> Check:
    return Check(title, Result.ABSENT, f"Needs {flags}.")
