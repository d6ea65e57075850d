"""The report's count of decisions, and the review file."""

import json
from collections import Counter
from collections.abc import Collection, Iterator

from ..read.decisions import Decisions
lazy from .types import Report
lazy from .types.leaks import DecisionCounts, ReportedPair

_KEYS = ("pair", "benchmark", "id", "itemText", "file", "line", "text", "similarity", "verdict")
# Some readers of lines break at these too.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def decision_counts(decisions: Decisions, applied: Collection[str]) -> DecisionCounts | None:
    if not decisions.files:
        return None
    counts = Counter((decisions.by[pair], is_copy) for pair, is_copy in decisions.verdicts.items())
    deciders = sorted({by for by, _ in counts}, key=lambda by: by or "")
    copies = sum(decisions.verdicts.values())
    return {
        "files": decisions.files,
        "copy": copies,
        "different": len(decisions.verdicts) - copies,
        "unmatched": len(decisions.verdicts.keys() - applied),
        "by": [{"by": by, "copy": counts[by, True], "different": counts[by, False]} for by in deciders],
    }


def review_lines(report: Report) -> Iterator[str]:
    """Items with the same words share their pairs, and each pair is asked about once."""
    texts = {
        (sample.get("benchmark"), sample["id"]): sample["evalText"]
        for sample in report["auditedSamples"] or ()
    }
    once: dict[str, ReportedPair] = {}
    for found in report.get("suspectPairs") or ():
        once.setdefault(found["pair"], found)
    for pair, found in once.items():
        item = found["benchmark"], found["id"]
        yield review_line(
            pair, (*item, texts[item] or ""), found["file"], found["line"], found["text"], found["similarity"]
        )


def review_line(
    pair: str,
    item: tuple[str, str, str],
    file: str | None,
    line: int | None,
    text: str,
    similarity: float | None,
) -> str:
    """`item` is its benchmark, its id and its text."""
    values = pair, *item, file, line, text, similarity, None
    return json.dumps(dict(zip(_KEYS, values)), ensure_ascii=False).translate(_LINE_BREAKS) + "\n"
