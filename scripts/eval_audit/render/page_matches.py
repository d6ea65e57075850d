"""Each matched item beside its source. Long groups fold, so that thousands of hits stay readable."""

from collections.abc import Callable, Iterator, Sequence

from ..report.types.leaks import AuditedSample
from .highlight import Segment, shared_segments
from .html_text import Markup, folded, joined, table_html, tag
from .leak_sections import STATE_LABELS, place
from .matches import QUOTED, MatchGroup, measures
from .parts import Table
from .plain import Name

_OPEN = 5
_SIDE_BY_SIDE = 300
_LISTED = 15_000
_PAIRS_A_FOLD = 50
_ROWS_A_FOLD = 2500
_CONTEXT = 160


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
    yield from _folds(
        samples[:_LISTED], _SIDE_BY_SIDE, _ROWS_A_FOLD, "as a list; the JSON report has their text", _rows
    )
    if rest := len(samples[_LISTED:]):
        yield tag("p", f"{rest:,} more are only in the JSON report.", class_="aside")
    if rest := len(samples[_OPEN:]):
        yield tag("p", f"{rest:,} more are not printed unless unfolded first.", class_="aside print")


def _folds(
    samples: list[AuditedSample],
    start: int,
    size: int,
    manner: str,
    draw: Callable[[Sequence[AuditedSample]], Markup],
) -> Iterator[Markup]:
    while start < len(samples):
        end = min((start // size + 1) * size, len(samples))
        yield folded(f"{start + 1:,} to {end:,}, {manner}", draw(samples[start:end]))
        start = end


def _pairs(samples: Sequence[AuditedSample]) -> Markup:
    return joined(map(_pair, samples))


def _pair(sample: AuditedSample) -> Markup:
    match = sample["matches"][0]
    item, source = shared_segments(sample)
    row = [", row ", Name(match["rowId"])] if match["rowId"] else []
    return tag(
        "article",
        tag("header", tag("b", STATE_LABELS[sample["state"]]), " ", " · ".join(measures(sample))),
        _side(item, "Item ", Name(sample["id"])),
        _side(source, "Source: ", place(match), *row),
    )


def _side(segments: list[Segment], *label: str) -> Markup:
    text = (tag("mark", piece) if shared else _abridged(piece) for piece, shared in segments)
    return tag("div", tag("p", *label), tag("blockquote", *text, dir="auto"))


def _abridged(unshared: str) -> str:
    """A long passage must not push the shared words out of sight."""
    if len(unshared) <= 3 * _CONTEXT:
        return unshared
    return f"{unshared[:_CONTEXT]} […] {unshared[-_CONTEXT:]}"


def _rows(samples: Sequence[AuditedSample]) -> Markup:
    rows = [
        [Name(sample["id"]), place(sample["matches"][0]), ", ".join(measures(sample))] for sample in samples
    ]
    return table_html(Table("", ["Item", "Source", "Match"], rows, 3))
