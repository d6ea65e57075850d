"""Each flagged item beside each of its matches. A suspect's can be marked, where the page's script runs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial

from ..naming import item_names
from ..report.types import Report
from ..report.types.leaks import AuditedSample, Dataset, QuotedMatch, ReportedPair
from .highlight import Segment, shared_segments
from .html_text import NAME_LIMIT, Markup, joined, tag
from .leaks import STATE_LABELS
from .matches import QUOTED, MatchGroup, measures
from .plain import Name, cut_name
from .sources import place

# A browser lays out only the blocks that are near the screen.
_A_BLOCK = 40
_MOST = 30_000  # pairs in a group
_CONTEXT = 160

_Entry = tuple[AuditedSample, QuotedMatch | ReportedPair]


def matches_html(report: Report, groups: list[MatchGroup]) -> Iterator[Markup]:
    name, pairs = item_names(report["summary"]), defaultdict(list)
    for pair in report.get("suspectPairs") or ():
        pairs[name(pair)].append(pair)
    scan = report["corpusScan"]
    datasets = (scan.get("datasets") if scan else None) or []
    yield tag(
        "p",
        f"Shared words are highlighted. A source is quoted only around its match. {QUOTED}",
        class_="aside",
    )
    benchmarks = sorted({sample.get("benchmark", "") for group in groups for sample in group.samples})
    yield _controls(groups, benchmarks, datasets, bool(pairs))
    dataset_of = cache(partial(_dataset_of, {dataset["path"]: at for at, dataset in enumerate(datasets)}))
    for group in groups:
        entries = [
            (sample, match) for sample in group.samples for match in _shown(sample, pairs[sample["id"]])
        ]
        yield tag(
            "div",
            *_group(group, entries, benchmarks, dataset_of),
            class_=f"hits {group.state}",
            id=group.state,
        )


def _shown(sample: AuditedSample, pairs: list[ReportedPair]) -> list[QuotedMatch | ReportedPair]:
    flagged = [
        match for match in sample["matches"] if match["matchKind"] != "none" and not (pairs and match["file"])
    ]
    return [*pairs, *flagged]


def _dataset_of(numbers: Mapping[str, int], file: str | None) -> str:
    """Its number."""
    return next(
        (
            str(at)
            for path, at in numbers.items()
            if file == path or (file or "").startswith(path.rstrip("/") + "/")
        ),
        "",
    )


def _controls(
    groups: list[MatchGroup], benchmarks: list[str], datasets: list[Dataset], can_mark: bool
) -> Markup:
    def choice(name: str, options: Mapping[str, str]) -> Markup:
        entries = (tag("option", cut_name(text, NAME_LIMIT), value=value) for value, text in options.items())
        return tag(
            "label", name, tag("select", tag("option", "All", value=" "), *entries, id=f"by-{name.lower()}")
        )

    filters = [
        tag("label", "Search", Markup('<input type="search" id="by-text" placeholder="id, file or words">')),
        choice("Benchmark", {str(at): name for at, name in enumerate(benchmarks) if name}),
        choice("Dataset", {str(at): dataset["name"] for at, dataset in enumerate(datasets)}),
        choice("State", {group.state: group.title for group in groups} | {"undecided": "Unmarked suspects"}),
    ]
    marking = [
        tag("label", "Your name", Markup('<input id="decider" autocomplete="name">')),
        tag("button", "Save decisions", id="save", type="button"),
        tag(
            "p",
            "Keys: j and k move, c marks a copy, d marks a different text, u takes the mark back.",
            class_="aside",
        ),
    ]
    status = tag("p", id="shown", class_="aside", role="status")
    return joined([tag("div", *filters, *marking * can_mark, id="controls", hidden="hidden"), status])


def _group(
    group: MatchGroup, entries: list[_Entry], benchmarks: list[str], dataset_of: Callable[[str | None], str]
) -> Iterator[Markup]:
    yield tag("h3", group.title, " ", tag("span", f"{len(group.samples):,}", class_="count"))
    yield tag("p", group.meaning, class_="aside")
    for first in range(0, min(len(entries), _MOST), _A_BLOCK):
        pairs = (
            _pair(sample, match, benchmarks.index(sample.get("benchmark", "")), dataset_of(match["file"]))
            for sample, match in entries[first : first + _A_BLOCK]
        )
        yield tag("div", *pairs, class_="block")
    if rest := len(entries[_MOST:]):
        yield tag("p", f"{rest:,} more matches are only in the JSON report.", class_="aside")


def _pair(sample: AuditedSample, match: QuotedMatch | ReportedPair, benchmark: int, dataset: str) -> Markup:
    item, source = shared_segments(sample, match)
    row = [", row ", Name(match["rowId"])] if match["rowId"] else []
    header = tag("header", tag("b", STATE_LABELS[sample["state"]]), " ", " · ".join(measures(sample, match)))
    sides = _side(item, "Item ", Name(sample["id"])), _side(source, "Source: ", place(match), *row)
    pair = str(match.get("pair", ""))
    return tag(
        "article",
        header,
        *sides,
        data_benchmark=benchmark,
        data_dataset=dataset,
        data_pair=pair,
        tabindex="0" * bool(pair),
    )


def _side(segments: list[Segment], *label: str) -> Markup:
    text = (tag("mark", piece) if shared else _abridged(piece) for piece, shared in segments)
    return tag("div", tag("p", *label), tag("blockquote", *text, dir="auto"))


def _abridged(unshared: str) -> str:
    """A long passage must not push the shared words out of sight."""
    if len(unshared) <= 3 * _CONTEXT:
        return unshared
    return f"{unshared[:_CONTEXT]} […] {unshared[-_CONTEXT:]}"
