"""Whether the texts alone, with no model, tell the benchmark from the fresh set.

Each text has or lacks some features: common words and marks, and being above a length. Shuffling the two sets
shows whether these differ, all together or any one alone, by more than chance.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random
from zlib import crc32

from ...report.types.model import TextDifference

LEVEL = 0.02
_MOST_TEXTS = 1500  # of each set
_LONGEST = 2000  # characters
_COMMON = 200
_DRAWS = 999
_TOKENS = re.compile(r"[\u0e00-\u9fff]|\d+|[^\W\d\u0e00-\u9fff]+|[^\w ]|  +").findall


def text_difference(benchmark: Sequence[str], fresh: Sequence[str], seed: int) -> TextDifference | None:
    """None where no feature varies."""
    sides = [sorted(side, key=_checksum)[:_MOST_TEXTS] for side in (benchmark, fresh)]
    size, total = len(sides[0]), len(sides[0]) + len(sides[1])
    # A mask has a bit for each text.
    masks = {name: mask for name, mask in _features([*sides[0], *sides[1]]) if 1 < mask.bit_count() < total}
    if not (masks and all(sides)):
        return None
    counts = [mask.bit_count() for mask in masks.values()]
    scales = [(count * size / total, 1 / (count * (total - count))) for count in counts]

    def squares(first: int) -> list[float]:
        found = map(int.bit_count, map(first.__and__, masks.values()))
        return [(count - mean) ** 2 * scale for count, (mean, scale) in zip(found, scales)]

    digits, rng, own = ["0"] * (total - size) + ["1"] * size, Random(seed), (1 << size) - 1
    observed, as_high = squares(own), [1, 1]
    for _ in range(_DRAWS):
        rng.shuffle(digits)
        drawn = squares(int("".join(digits), 2))
        as_high[0] += sum(drawn) >= sum(observed) * (1 - 1e-9)
        as_high[1] += max(drawn) >= max(observed) * (1 - 1e-9)
    p_value = min(1.0, 2 * min(as_high) / (_DRAWS + 1))
    _, feature = max(zip(observed, masks))
    return {
        "pValue": p_value,
        "differs": p_value <= LEVEL,
        "feature": feature,
        "benchmarkShare": (masks[feature] & own).bit_count() / size,
        "freshShare": (masks[feature] >> size).bit_count() / (total - size),
    }


def _checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _features(texts: list[str]) -> Iterator[tuple[str, int]]:
    tokens = [_TOKENS(text[:_LONGEST]) for text in texts]
    masks: dict[str, int] = defaultdict(int)
    for at, own in enumerate(tokens):
        for token in set(own):
            masks[token] |= 1 << at
    common = sorted(masks, key=lambda token: (-masks[token].bit_count(), token))[:_COMMON]
    yield from ((f"have {token[:30]!r}", masks[token]) for token in common)
    uses = Counter(chain.from_iterable(map(set, tokens)))
    measures = {
        "characters": [float(len(text)) for text in texts],
        "characters a word": [sum(map(len, own)) / (len(own) or 1) for own in tokens],
        "percent of rare words": [
            100 * sum(uses[one] <= 2 for one in own) / (len(own) or 1) for own in tokens
        ],
    }
    for unit, values in measures.items():
        for cut in sorted({sorted(values)[len(values) * step // 6] for step in range(1, 6)}):
            yield (
                f"have over {cut:.4g} {unit}",
                sum(1 << at for at, value in enumerate(values) if value > cut),
            )
