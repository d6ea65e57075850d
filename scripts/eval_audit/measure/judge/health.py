"""Is the evidence sound enough for a pass to mean anything?"""

from collections import defaultdict
from collections.abc import Iterator

from .groups import Group, joined, name_of
lazy from ...report.types.judge import Cause, Defect, RecordCounts

FEWEST_RECORDS = 10
MOST_TIES = 0.95
DEFECTIVE = "the evidence is degenerate or incomplete"


def find_defects(groups: list[Group], limit: float) -> list[tuple[Defect, list[Group]]]:
    """Each model's records are checked alone, so that sound ones cannot dilute them; tiny groups together."""
    scopes: dict[tuple[object, ...], list[Group]] = defaultdict(list)
    for group in groups:
        scopes[group.key if len(group.records) >= FEWEST_RECORDS else group.key[:3]].append(group)
    defects: list[tuple[Defect, list[Group]]] = []
    for scope in scopes.values():
        name = name_of(scope[0].key.judge, () if scope[1:] else scope[0].key.models)
        for cause, count, of in _causes(scope, limit):
            defects.append(({"cause": cause, "name": name, "count": count, "of": of}, scope))
    return defects


def _causes(groups: list[Group], limit: float) -> Iterator[tuple[Cause, int, int]]:
    counts, parsed = count_records(groups), joined(group.verdicts for group in groups)
    usable, sample = sum(len(group.usable) for group in groups), groups[0]
    shares: list[tuple[Cause, int, int]] = [
        ("unparsed", counts["unparsedVerdicts"], counts["verdicts"]),
        ("errorAnswers", counts["errorAnswers"], counts["records"]),
        ("repeats", counts["repeatedRecords"], counts["records"]),
        ("unknownLengths", counts["unknownLengths"], usable),
    ]
    yield from ((cause, count, of) for cause, count, of in shares if count and count / of > limit)
    if counts["tieVerdicts"] > MOST_TIES * len(parsed):
        yield "ties", counts["tieVerdicts"], len(parsed)
    # An audit file's author may well call the better answer A every time.
    elif sample.key.format != "audit_file" and usable >= FEWEST_RECORDS and min(parsed) == max(parsed):
        yield "oneVerdict", len(parsed), len(parsed)


def count_records(groups: list[Group]) -> RecordCounts:
    return {
        "records": sum(len(group.records) for group in groups),
        "repeatedRecords": sum(group.repeats for group in groups),
        "errorAnswers": sum(len(group.error_ids) for group in groups),
        "unknownLengths": sum(
            len(group.usable) - len(group.sized) for group in groups if not group.has_audit_keys
        ),
        "verdicts": sum(group.verdict_count for group in groups),
        "unparsedVerdicts": sum(group.unparsed.total() for group in groups),
        "tieVerdicts": sum(group.ties for group in groups),
    }
