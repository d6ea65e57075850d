"""A tally as JSON values, for a shard's part and for the cache."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from ..matcher import Matcher
from ..measure.overlap.comparison import ItemSizes, Overlap
from ..measure.overlap.sightings import LEAK, SUSPECT, Quote, Sighting, claim_of
from ..measure.overlap.tally import FileTally, ItemTally, Match, SuspectPair, Tally
from ..words.normaliser import NORMALISER
lazy from ..report.types.leaks import MatchKind

_ITEM_FIGURES = ("grams", "run", "covered", "documents", "answer")


def identity_of(matcher: Matcher) -> dict[str, object]:
    """All that decides what a scan finds, apart from the corpus."""
    settings: Mapping[str, object] = matcher.settings
    return {
        "benchmarkSha256": matcher.benchmark.sha256,
        "layoutSha256": digest_of(
            [(item.benchmark, item.wordings, item.answers) for item in matcher.benchmark.items]
        ),
        "decisionsSha256": digest_of(sorted(matcher.items.decisions.items()))
        if matcher.items.decisions
        else None,
        "normaliser": NORMALISER,
        **{key: settings[key] for key in ("ngramSize", "maxAllowedContaminationRatio", "exactOnly")},
        "canaryGuid": [canary.id for canary in matcher.benchmark.canaries],
        "corpusFields": matcher.corpus_fields,
    }


def digest_of(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def saved_tally(tally: Tally) -> dict[str, object]:
    return {
        "hasLongDocument": tally.has_comparable_document,
        "canaries": tally.canaries,
        "files": [
            [
                number,
                {name: getattr(file, name) for name in FileTally.__slots__}
                | {"levels": sorted(file.levels.items())},
            ]
            for number, file in sorted(tally.files.items())
        ],
        # Masks are hexadecimal text: JSON readers limit the digits of a number.
        "items": [
            [item, found.sizes, hex(found.anywhere), hex(found.published_grams), found.matches]
            + [getattr(found, name) for name in _ITEM_FIGURES]
            for item, found in sorted(tally.items.items())
        ],
        "open": [
            [place, item, *_saved_sighting(seen)]
            for place, sightings in sorted(tally.open.items())
            for item, seen in sorted(sightings.items())
        ],
        "pairs": [[*key, *tally.pairs[key]] for key in sorted(tally.pairs)],
        "decided": sorted(tally.decided),
    }


def _saved_sighting(seen: Sighting) -> list[object]:
    overlap = [*map(hex, seen.overlap[:4]), *seen.overlap[4:]]
    return [overlap, seen.claim.kind, seen.claim.similarity, seen.answer, seen.quote, seen.quote_rank]


def restored_tally(content: Any, is_earlier: bool = False) -> Tally:
    tally = Tally()
    tally.has_comparable_document = content["hasLongDocument"]
    tally.has_earlier_verdicts = is_earlier
    tally.canaries = [(tuple(place), Quote(*quote)) for place, quote in content["canaries"]]
    for number, figures in content["files"]:
        figures |= {
            "problems": list(map(tuple, figures["problems"])),
            "levels": dict(figures.get("levels", ())),
        }
        for name, value in figures.items():
            setattr(tally.file(number), name, value)
    for item, sizes, anywhere, published, matches, *figures in content["items"]:
        found = tally.items[item] = ItemTally(ItemSizes(*sizes))
        found.anywhere, found.published_grams = int(anywhere, 16), int(published, 16)
        found.matches = list(map(_match, matches))
        for name, value in zip(_ITEM_FIGURES, figures):
            setattr(found, name, value)
    for place, item, overlap, kind, similarity, answer, quote, rank in content["open"]:
        overlap[:4] = [int(mask, 16) for mask in overlap[:4]]
        seen = Sighting(Overlap(*overlap))
        # The first format kept only a near copy's kind. The quote's rank starts with the level in both.
        if (level := rank[0]) >= SUSPECT:
            exact_kind: MatchKind = "verbatim" if seen.overlap.whole else "partial"
            is_exact = not kind or (level == LEAK and similarity)
            seen.claim = (
                claim_of(level, exact_kind, (0, 0)) if is_exact else claim_of(level, kind, (0, 0), similarity)
            )
        seen.answer = answer
        seen.quote, seen.quote_rank = Quote(*quote), tuple(rank)
        tally.hold(tuple(place), item, seen)
    for item, pair, place, quote, *rest in content.get("pairs", ()):
        tally.pairs[item, pair] = SuspectPair(tuple(place), Quote(*quote), *rest)
    tally.decided = set(content.get("decided", ()))
    return tally


def _match(saved: list[Any]) -> Match:
    match = Match(*saved)
    return match._replace(order=tuple(match.order), place=tuple(saved[1]), quote=Quote(*match.quote))
