"""The tables of benchmarks, of where their leaks are, and of what was not read."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ..errors import counted
from ..report.types.leaks import (
    CorpusScan,
    FlaggedCounts,
    Quotation,
    State,
    StateCounts,
    Summary,
    TopFile,
    UnreadPart,
)
from .parts import Shaded, Table
from .plain import Name, whole


def benchmark_tables(summary: Summary, labels: Mapping[State, str]) -> list[Table]:
    """Each benchmark, and each file of those that have several and any leak or suspect."""

    def table(caption: str, head: str, named: Sequence[tuple[str, StateCounts]]) -> Table:
        worst_first = sorted(named, key=lambda entry: (-entry[1]["leaked"], -entry[1]["suspect"]))
        rows = [
            [name, whole(row["items"]), *(whole(row[key]) for key in labels)] for name, row in worst_first
        ]
        return Table(caption, [head, "Items", *labels.values()], rows)

    files = summary["benchmarkFiles"]
    benchmarks: list[tuple[str, StateCounts]] = [
        (Name(one["name"]), one) for one in summary.get("benchmarks", ())
    ]
    benchmarks = benchmarks or [(Name(file["file"]), file) for file in files]
    tables = [table("Items by state", "Benchmark", [("All", summary)] * (len(benchmarks) > 1) + benchmarks)]
    sizes = Counter(file.get("benchmark", file["file"]) for file in files)
    divided = {
        name for name, counts in benchmarks if sizes[name] > 1 and (counts["leaked"] or counts["suspect"])
    }
    if parts := [(Name(file["file"]), file) for file in files if file.get("benchmark") in divided]:
        tables.append(table("Items by file", "File", parts))
    return tables


def dataset_table(scan: CorpusScan) -> list[Table]:
    """Benchmark by dataset, for those with any leak or suspect. There is none for one of each."""
    datasets = scan.get("datasets") or []
    names = list(datasets[0]["benchmarks"]) if datasets else []
    if len(datasets) * len(names) < 2:
        return []

    def total(cells: Iterable[FlaggedCounts]) -> tuple[int, ...]:
        return tuple(map(sum, zip(*((cell["leaked"], cell["suspect"]) for cell in cells))))

    by_dataset = {at: total(dataset["benchmarks"].values()) for at, dataset in enumerate(datasets)}
    by_name = {name: total(dataset["benchmarks"][name] for dataset in datasets) for name in names}
    columns = [
        datasets[at]
        for at in sorted(by_dataset, key=by_dataset.__getitem__, reverse=True)
        if any(by_dataset[at])
    ]
    shown = [name for name in sorted(names, key=by_name.__getitem__, reverse=True) if any(by_name[name])]
    most = max((cell["leaked"] for dataset in columns for cell in dataset["benchmarks"].values()), default=0)
    rows = [
        [Name(name), *(_cell(dataset["benchmarks"][name], most) for dataset in columns)] for name in shown
    ]
    others = {"other benchmark": len(names) - len(shown), "other dataset": len(datasets) - len(columns)}
    clear = " and ".join(counted(count, noun) for noun, count in others.items() if count)
    caption = "Items leaked (and suspect) by benchmark and dataset" + f"; {clear} had neither" * bool(clear)
    return (
        [Table(caption, ["Benchmark", *(Name(dataset["name"]) for dataset in columns)], rows)] if rows else []
    )


def _cell(counts: FlaggedCounts, most: int) -> Shaded:
    leaked, suspect = counts["leaked"], counts["suspect"]
    cell = Shaded(whole(leaked) + f" ({suspect:,})" * bool(suspect))
    if leaked:
        cell.shade = f"heat{1 + int(3.99 * math.log(leaked) / math.log(most + 1))}"
    elif suspect:
        cell.shade = "heat0"
    return cell


def file_tables(scan: CorpusScan) -> list[Table]:
    def table(kind: str, files: list[TopFile], total: int) -> Table:
        rows = [
            [Name(file["file"]), whole(file["leakingDocuments"]), whole(file["suspectDocuments"])]
            for file in files
        ]
        more = f" ({counted(total - len(files), 'more file')} left out)" if total > len(files) else ""
        return Table(
            f"Corpus files with the most {kind}{more}",
            ["File", "Leaking documents", "Suspect documents"],
            rows,
        )

    leaking = [file for file in scan["topFiles"] if file["leakingDocuments"] or "topSuspectFiles" not in scan]
    unread = [[place(part), part["reason"]] for part in scan["unread"]]
    tables = [
        table("leaks", leaking, scan.get("leakingFiles", 0)),
        table("suspects", scan.get("topSuspectFiles", []), scan.get("suspectFiles", 0)),
        Table(f"Unread parts of the corpus ({scan['unreadCount']:,} in all)", ["Place", "Reason"], unread, 2),
    ]
    return [one for one in tables if one.rows]


def place(entry: Quotation | UnreadPart) -> str:
    """Where a match or an unread part is."""
    if entry["file"] is None:
        return "the audit file's excerpt"
    return Name(entry["file"] + (f":{entry['line']:d}" if entry["line"] else ""))
