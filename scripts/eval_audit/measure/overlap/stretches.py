"""Compares a stretch of seeds with its items, and sets aside the wording that many of them share.

A seed's rank says how many items have it. Wording of a higher rank is a template, which recurs in many
documents, and is compared with its items only once.
"""

from collections import defaultdict

from .fingerprints import fingerprints_of
from .prepared import Held, PreparedItems
from .sightings import Stretch

# The most items that share a seed of each rank but the last.
_MOST_OWNERS = (8, 48, 300)
_OVERLAP_WORDS = 60  # a remembered overlap takes about as much memory as this many words


def held_in(items: PreparedItems, stretch: Stretch, fingerprints: bytes = b"") -> Held:
    """The overlaps of the items that have a seed of the stretch's own rank, and the templates within it."""
    if known := items.held.get(stretch):
        return known
    (rank, text), seed = stretch, items.rules.seed
    most = _MOST_OWNERS[rank] if rank < len(_MOST_OWNERS) else len(items.targets)
    words, groups = text.split(), items.index.owners(fingerprints or fingerprints_of(text))
    own = set[int]().union(*[owners for _, _, owners in groups if len(owners) <= most])
    spans, shared = defaultdict[int, list[list[int]]](list), list[list[int]]()
    for start, end, owners in groups:
        for found in [*map(spans.__getitem__, own & owners), *[shared] * (len(owners) > most)]:
            if found and found[-1][1] == start + seed - 1:
                found[-1][1] = end + seed - 1
            else:
                found.append([start, end + seed - 1])
    compared = ((item, items.comparer(item).compare(words, spans[item])) for item in sorted(own))
    overlaps = {item: overlap for item, overlap in compared if overlap.in_seeds}
    templates = []
    for start, end in shared:
        inner = held_in(items, template := (rank + 1, b" ".join(words[start:end])))
        templates += [(template, start)] * bool(inner[0]) + [(one, start + at) for one, at in inner[1]]
    return items.held.keep(stretch, (overlaps, templates), len(words) + _OVERLAP_WORDS * len(own))
