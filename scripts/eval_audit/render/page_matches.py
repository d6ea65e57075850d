"""Each matched item beside its source. Long groups fold, so that thousands of hits stay readable."""

from collections.abc import Callable, Iterator, Sequence

from ..report.types.leaks import AuditedSample
from .highlight import Segment, shared_segments
from .html_text import Markup, folded, joined, table_html, tag
from .leaks import STATE_LABELS
from .matches import QUOTED, MatchGroup, measures
from .parts import Table
from .plain import Name
from .sources import place

_OPEN = 5
_SIDE_BY_SIDE = 300
_LISTED = 15_000
_PAIRS_A_FOLD = 50
_ROWS_A_FOLD = 2500
_CONTEXT = 160

_Samples = Sequence[AuditedSample]


def matches_html(groups: list[MatchGroup]) -> Iterator[Markup]:
    key = "Shared words are highlighted. The source is the item's best match, quoted only around that place."
    yield tag("p", f"{key} {QUOTED}", class_="aside")
    for group in groups:
        yield tag("div", *_group(group), class_=f"hits {group.state}", id=group.state)


def _group(group: MatchGroup) -> Iterator[Markup]:
    samples = group.samples
    yield tag("h3", group.title, " ", tag("span", f"{len(samples):,}", class_="count"))
    yield tag("p", group.meaning, class_="aside")
    yield _pairs(samples[:_OPEN])
    yield from _folds(samples[:_SIDE_BY_SIDE], _OPEN, _PAIRS_A_FOLD, "side by side", _pairs)
    manner = "as a list; the JSON report has their text"
    yield from _folds(samples[:_LISTED], _SIDE_BY_SIDE, _ROWS_A_FOLD, manner, _rows)
    if rest := len(samples[_LISTED:]):
        yield tag("p", f"{rest:,} more are only in the JSON report.", class_="aside")
    if rest := len(samples[_OPEN:]):
        yield tag("p", f"{rest:,} more are not printed unless unfolded first.", class_="aside print")


def _folds(
    samples: _Samples, start: int, size: int, manner: str, draw: Callable[[_Samples], Markup]
) -> Iterator[Markup]:
    while start < len(samples):
        end = min((start // size + 1) * size, len(samples))
        yield folded(f"{start + 1:,} to {end:,}, {manner}", draw(samples[start:end]))
        start = end


def _pairs(samples: _Samples) -> Markup:
    return joined(map(_pair, samples))


def _pair(sample: AuditedSample) -> Markup:
    match = sample["matches"][0]
    item, source = shared_segments(sample)
    row = [", row ", Name(match["rowId"])] if match["rowId"] else []
    header = tag("header", tag("b", STATE_LABELS[sample["state"]]), " ", " · ".join(measures(sample)))
    sides = _side(item, "Item ", Name(sample["id"])), _side(source, "Source: ", place(match), *row)
    return tag("article", header, *sides)


def _side(segments: list[Segment], *label: str) -> Markup:
    text = (tag("mark", piece) if shared else _abridged(piece) for piece, shared in segments)
    return tag("div", tag("p", *label), tag("blockquote", *text, dir="auto"))


def _abridged(unshared: str) -> str:
    """A long passage must not push the shared words out of sight."""
    if len(unshared) <= 3 * _CONTEXT:
        return unshared
    return f"{unshared[:_CONTEXT]} […] {unshared[-_CONTEXT:]}"


def _rows(samples: _Samples) -> Markup:
    rows = [[Name(row["id"]), place(row["matches"][0]), ", ".join(measures(row))] for row in samples]
    return table_html(Table("", ["Item", "Source", "Match"], rows, 3))
