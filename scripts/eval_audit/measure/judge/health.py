"""Is the evidence sound enough for a pass to mean anything?"""

from collections.abc import Iterator
from typing import NamedTuple

from ...shapes import Json
from .evidence import AUDIT_FILE, Group, joined, name_of

FEWEST_RECORDS = 10
MOST_TIES = 0.95
DEFECTIVE = "the evidence is degenerate or incomplete"


class Defect(NamedTuple):
    cause: str
    affected: int
    of: int
    name: str
    groups: list[Group]

    def reported(self) -> Json:
        return {"cause": self.cause, "name": self.name, "count": self.affected, "of": self.of}

    def spoils_position(self) -> bool:
        return self.groups[0].key.pairwise and self.cause != "unknownLengths"

    def spoils_length(self) -> bool:
        return not (self.groups[0].key.pairwise and self.groups[0].has_own_rows)


def find_defects(groups: list[Group], limit: float) -> list[Defect]:
    """Each model's records are checked alone, so that sound ones cannot dilute them; tiny groups together."""
    scopes: dict[tuple[object, ...], list[Group]] = {}
    for group in groups:
        scopes.setdefault(group.key if len(group.records) >= FEWEST_RECORDS else group.key[:3], []).append(
            group
        )
    return [
        Defect(cause, count, of, name_of(scope[0].key.judge, () if scope[1:] else scope[0].key.models), scope)
        for scope in scopes.values()
        for cause, count, of in _causes(scope, limit)
    ]


def _causes(groups: list[Group], limit: float) -> Iterator[tuple[str, int, int]]:
    counts, parsed = count_records(groups), joined(group.verdicts for group in groups)
    usable, sample = sum(len(group.usable) for group in groups), groups[0]
    for cause, count, of in (
        ("unparsed", counts["unparsedVerdicts"], counts["verdicts"]),
        ("errorAnswers", counts["errorAnswers"], counts["records"]),
        ("repeats", counts["repeatedRecords"], counts["records"]),
        ("unknownLengths", counts["unknownLengths"], usable),
    ):
        if count and count / of > limit:
            yield cause, count, of
    if counts["tieVerdicts"] > MOST_TIES * len(parsed):
        yield "ties", counts["tieVerdicts"], len(parsed)
    # An audit file's author may well call the better answer A every time.
    elif sample.key.format != AUDIT_FILE and usable >= FEWEST_RECORDS and min(parsed) == max(parsed):
        yield "oneVerdict", len(parsed), len(parsed)


def count_records(groups: list[Group]) -> Json:
    return {
        "records": sum(len(group.records) for group in groups),
        "repeatedRecords": sum(group.repeats for group in groups),
        "errorAnswers": sum(len(group.error_ids) for group in groups),
        "unknownLengths": sum(
            len(group.usable) - len(group.sized) for group in groups if not group.has_own_rows
        ),
        "verdicts": sum(group.verdict_count for group in groups),
        "unparsedVerdicts": sum(group.unparsed.total() for group in groups),
        "tieVerdicts": sum(group.ties for group in groups),
    }
