"""The report's entries for the items, and their summary."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from ...evidence import Item
from ...shapes import Json
from ...words.document import QUOTE_LIMIT, Document
from ...words.normaliser import WORD, normalised, words_of
from ..stats import wilson_interval
from .comparison import Sizes, breaches
from .exact import BACKGROUND, LEAK, NONE, SUSPECT
from .tally import EXCERPT, ItemTally, Match, Quote, Tally
from .targets import RUN_LIMIT, Rules, Target

STATES = ("leaked", "suspect", "background", "clean", "unassessed")
_STATE_OF = {LEAK: "leaked", SUSPECT: "suspect", BACKGROUND: "background", NONE: "clean"}
_ANCHOR = 8  # words that place a quote in its item
_NOTHING_FOUND = ItemTally(Sizes(1, 1, 1))


def audited_samples(
    targets: Sequence[Target],
    rules: Rules,
    tally: Tally,
    excerpt_lengths: Mapping[int, int],
    file_names: Sequence[str] | None,
) -> list[Json]:
    """`file_names` is None where no corpus was scanned."""
    samples, enough = [], rules.ngram_size * WORD
    for item, target in enumerate(targets):
        found = tally.items.get(item, _NOTHING_FOUND)
        compared = file_names is not None or item in excerpt_lengths
        reason = None
        if not compared:
            reason = "no_reference"
        elif target.length < enough:
            reason = "item_too_short"
        elif not tally.has_long_document and excerpt_lengths.get(item, 0) < enough:
            reason = "reference_too_short"
        best = found.matches[0] if found.matches else None
        level = best.level if best else NONE
        breached = breaches(found.grams, found.sizes.grams, found.run, rules)
        measured = found.run >= rules.seed or file_names is None or level >= SUSPECT
        samples.append(
            {
                "id": target.item.id,
                "state": "unassessed" if reason else _STATE_OF[level],
                "evalTokenCount": max(target.length // WORD, bool(target.length)),
                "containmentRatio": None if reason else _share(found.grams, found.sizes.grams),
                "corpusCoverageRatio": None
                if reason
                else _share(found.anywhere.bit_count(), found.sizes.grams),
                "longestVerbatimSequence": (found.run if measured or item in excerpt_lengths else 0)
                if compared
                else None,
                "passedContamination": None
                if reason
                else False
                if breached
                else None
                if level == SUSPECT
                else True,
                "matchKind": best.kind if best and level else None if reason else "none",
                "similarity": best.similarity or None if best else None,
                "answerLeaked": found.answer if level >= SUSPECT and target.item.answer else None,
                "leakingDocuments": found.documents,
                "unassessedReason": reason,
                "evalText": _item_text(target.item, best.quote.text) if best else None,
                "matches": [_match(match, found.sizes, target, file_names or ()) for match in found.matches],
            }
        )
    return samples


def _item_text(item: Item, quote: str) -> str:
    """The item or, if it is long, the stretch of it from where the quote takes it up."""
    text = "\n".join(filter(None, [item.passage, item.question, *item.choices]))
    if len(text) <= QUOTE_LIMIT:
        return text
    document, words = Document(text, normalised([text])[0]), words_of(quote)
    places = (document.find(b" ".join(words[at : at + _ANCHOR])) for at in range(len(words) - _ANCHOR + 1))
    first = next((place for place in places if place is not None), None)
    start = len(text) if first is None else document.span(first, first + 1)[0]
    if start + QUOTE_LIMIT >= len(text):
        return "…" + text[-QUOTE_LIMIT:]
    return ("…" * bool(start) + text[start:])[:QUOTE_LIMIT] + "…"


def quoted(place: tuple[int, ...], quote: Quote, file_names: Sequence[str]) -> Json:
    file = None if place == EXCERPT else file_names[place[0]]
    return {"file": file, "line": quote.line, "rowId": quote.row_id, "text": quote.text}


def _match(match: Match, sizes: Sizes, target: Target, file_names: Sequence[str]) -> Json:
    return quoted(match.place, match.quote, file_names) | {
        "matchKind": match.kind,
        "containmentRatio": _share(match.grams, sizes.grams) if sizes.grams else None,
        "longestVerbatimSequence": match.run,
        "similarity": match.similarity or None,
        "answerLeaked": match.answer if match.level >= SUSPECT and target.item.answer else None,
    }


def _share(part: int, whole: int) -> float:
    # Rounding must not turn something into nothing, or nearly all into all.
    rounded = round(part / whole, 4)
    return rounded if 0 < rounded < 1 else part / whole


def summary(samples: Sequence[Json], targets: Sequence[Target], tally: Tally, files: Sequence[Json]) -> Json:
    totals = _counts(samples)
    assessed = totals["items"] - totals["unassessed"]
    interval = wilson_interval(totals["leaked"], assessed)
    by_file = defaultdict(list)
    for sample, target in zip(samples, targets):
        by_file[target.item.file].append(sample)
    found = tally.items.values()
    return totals | {
        "answersLeaked": sum(
            bool(sample["answerLeaked"]) for sample in samples if sample["state"] == "leaked"
        ),
        "leakRate": _share(totals["leaked"], assessed) if assessed else None,
        "leakRateSampleSize": assessed,
        "leakRateInterval": [round(bound, 4) for bound in interval] if interval else None,
        "dirtyByPublishedRules": {
            "unit": "These counts use this tool's normalised words, not the papers' model tokens.",
            "gpt3": sum(item.run >= RUN_LIMIT for item in found),
            "palm": sum(0 < 7 * item.sizes.eights <= 10 * item.eights.bit_count() for item in found),
            "tulu3": sum(2 * item.covered > item.sizes.tokens for item in found),
        }
        if assessed
        else None,
        "benchmarkFiles": [file | _counts(by_file[file["file"]]) for file in files],
    }


def _counts(samples: Sequence[Json]) -> Json:
    states = Counter(sample["state"] for sample in samples)
    return {"items": len(samples)} | {state: states[state] for state in STATES}


def repeated_items(targets: Sequence[Target]) -> list[list[str]]:
    """The ids of items that have the same words and choices."""
    groups = defaultdict(list)
    for target in targets:
        groups[target.text, frozenset(target.item.choices)].append(target.item.id)
    return [ids for ids in groups.values() if len(ids) > 1]
