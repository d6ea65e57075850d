"""Reading `--judge-log`: recognise the format, then sort the records by judge and model."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from ...errors import InputError, listed
from ...evidence.judge import GroupKey, Judgements
from ...options import Options
from ...shapes import as_id, mismatch
from ..records import Record, read_records
from .alpaca_eval import with_orders
from .audit_rows import COLUMNS, is_audit_row, read_audit_rows
from .columns import NamedColumns
from .entries import Buckets
from .harnesses import HARNESSES, Harness
from .swaps import with_swaps
lazy from ...report.types.judge import JudgeLog, LogFormat


def read_logs(options: Options, judge: str | None) -> tuple[Judgements, list[JudgeLog]]:
    """Their records, and what was read. `judge` is for a log that names none."""
    groups: Judgements = {}
    columns = NamedColumns(options) if options.judge_winner or options.judge_score else None
    logs = [
        _read_log(path, judge, options.winners_are_positions, columns, groups)
        for path in options.judge_log or ()
    ]
    if options.winners_are_positions and all(log["winnersArePositions"] is None for log in logs):
        raise InputError(
            "--winners-are-positions: found no --judge-log of standardWinner rows to apply it to"
        )
    return with_swaps(groups), logs


def _read_log(
    path: str, judge: str | None, positions: bool, columns: NamedColumns | None, groups: Judgements
) -> JudgeLog:
    records = read_records(path, columns.names if columns else COLUMNS)
    first = next(records)
    harness = None if columns else _recognise(first)
    everything = chain([first], records)
    if columns:
        buckets = columns.read(everything)
    else:
        buckets = _read_harness(everything, harness) if harness else read_audit_rows(everything, positions)
    if not buckets:
        raise InputError(
            f"{first.file}: found only empty lists, expected position tests or verbosity samples"
        )
    name: LogFormat = harness.name if harness else columns.format if columns else "rows"
    named = {as_id(names[1]) for names in buckets} - {None}
    judge = named.pop() if len(named) == 1 else judge
    for (pairwise, named_judge, *models), judged in buckets.items():
        key = GroupKey(as_id(named_judge) or judge, name, pairwise, tuple(filter(None, map(as_id, models))))
        groups.setdefault(key, []).extend(with_orders(judged) if name == "alpaca_eval" else judged)
    return {
        "file": first.file,
        "format": name,
        "records": sum(map(len, buckets.values())),
        "winnersArePositions": None if harness else positions,
    }


def _recognise(first: Record) -> Harness | None:
    """None stands for rows with the audit file's keys."""
    row = first.value
    if isinstance(row, dict):
        if is_audit_row(row):
            return None
        for harness in HARNESSES:
            if first.delimiter is None and all(key in row for key in harness.keys):
                return harness
        if "judgeAudit" in row:
            raise first.error("found an audit file, expected a log; give it as the first argument instead")
    found = f"the keys {listed(row)}" if type(row) is dict else "a row without known keys or columns"
    known = "; ".join(f"{harness.title} ({', '.join(harness.keys)})" for harness in HARNESSES)
    raise first.error(
        f"unknown log format: found {found}, expected one of: {known}; or JSON, JSONL or CSV rows of "
        "promptId, standardWinner, swappedWinner or of responseLengthTokens, score. For any other "
        "table, name its columns with --judge-winner or --judge-score"
    )


def _read_harness(records: Iterable[Record], harness: Harness) -> Buckets:
    by_names: Buckets = defaultdict(list)
    for record in records:
        try:
            if type(record.value) is not dict:
                raise mismatch("the record", record.value, "an object")
            names, judged = harness.read(record.value)
            try:
                by_names[names].append(judged)
            except TypeError:
                raise mismatch("the judge's and models' names", list(names), "text") from None
        except KeyError as error:
            raise record.error(
                f"{error.args[0]}: found nothing, expected this key in every record of a {harness.title} log"
            ) from None
        except InputError as error:
            raise record.error(str(error)) from None
    return {(harness.pairwise, *names): judged for names, judged in by_names.items()}
