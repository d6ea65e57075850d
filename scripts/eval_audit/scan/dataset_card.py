"""The row counts in a dataset's card. `datasets.load_dataset` refuses files that differ from them."""

import os
import re

from ..read.corpus.cutting import Cut

_FRONT_MATTER = re.compile(rb"(?s)\A---\r?\n.*?\n---").match
_SPLITS = re.compile(rb"(?m)^( +)splits:\r?\n(?:\1[- ] .*\n)+")
_SIZES = re.compile(rb'"splits":\s*\{(?:[^{}]*\{[^{}]*\})*\s*\},\s*')


def drop_row_counts(path: str) -> list[Cut]:
    """From a file that is such a card."""
    name = os.path.basename(path)
    if name not in ("README.md", "dataset_infos.json"):
        return []
    with open(path, "r+b") as file:
        card = file.read()
        front = _FRONT_MATTER(card)
        stale = list(
            _SPLITS.finditer(front[0]) if front else _SIZES.finditer(card) if name != "README.md" else ()
        )
        cuts = [Cut(card.count(b"\n", 0, one.start()) + 1, len(one[0]), ()) for one in stale]
        for one in reversed(stale):
            card = card[: one.start()] + card[one.end() :]
        file.seek(0)
        file.write(card)
        file.truncate()
    return cuts
