"""The report's entries for the items, and their summary."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import cast

from ...evidence import Item, Place, keys_of_items
from ...naming import item_names
from ...words import WORD_WEIGHT
from ...words.document import QUOTE_LIMIT, Document
from ...words.normaliser import words_of
from ..stats import wilson_interval
from .comparison import ItemSizes, breaches
from .prepared import PreparedItems
from .sightings import BACKGROUND, EXCERPT, LEAK, NONE, SUSPECT, Quote
from .tally import ItemTally, Match, Tally
from .targets import RUN_LIMIT, Target
lazy from ...report.types.leaks import (
    AuditedSample,
    CanaryFound,
    CleanOutput,
    CorpusScan,
    LeakSections,
    PublishedRules,
    Quotation,
    QuotedMatch,
    ReportedPair,
    State,
    StateCounts,
    Summary,
    Unassessed,
)

STATE_OF: dict[int, State] = {LEAK: "leaked", SUSPECT: "suspect", BACKGROUND: "background", NONE: "clean"}
_ANCHOR = 8  # words that place a quote in its item
_NOTHING_FOUND = ItemTally(ItemSizes(1, 1, 1))


def no_leak_sections() -> LeakSections:
    return {
        "summary": None,
        "canaryFound": None,
        "corpusScan": None,
        "cleanOutput": None,
        "decisions": None,
        "suspectPairs": None,
        "repeatedItems": None,
        "auditedSamples": None,
        "totalSamplesAudited": 0,
    }


def leak_sections(
    items: PreparedItems,
    tally: Tally,
    names: list[str] | None = None,
    scan: CorpusScan | None = None,
    cleaned: CleanOutput | None = None,
) -> LeakSections:
    """`names` are those of the corpus's files, if there is one."""
    keys = keys_of_items(items.items)
    samples = [_sample(items, item, key, tally, names) for item, key in enumerate(keys)]
    summary = _summary(samples, items, tally)
    canary: CanaryFound = {
        "excerptIds": [samples[item]["id"] for item in tally.excerpts_with_canary],
        "matches": [_quoted(place, quote, names or []) for place, quote in tally.canaries],
    }
    return {
        "summary": summary,
        "canaryFound": canary if any(canary.values()) else None,
        "totalSamplesAudited": len(samples),
        "corpusScan": scan,
        "cleanOutput": cleaned,
        "decisions": None,
        "suspectPairs": _pairs(samples, tally, names) if names is not None else None,
        "repeatedItems": _repeated_items(items.targets, samples, item_names(summary)),
        "auditedSamples": samples,
    }


def _sample(
    items: PreparedItems, item: int, key: str, tally: Tally, names: list[str] | None
) -> AuditedSample:
    target, rules, found = items.targets[item], items.rules, tally.items.get(item, _NOTHING_FOUND)
    excerpt, enough = tally.excerpt_lengths.get(item), rules.ngram_size * WORD_WEIGHT
    best = found.matches[0] if found.matches else None
    level, grams = best.level if best else NONE, found.sizes.grams
    reason: Unassessed | None = None  # why the limits cannot be applied
    if names is None and excerpt is None:
        reason = "no_reference"
    elif target.length < enough:
        reason = "item_too_short"
    elif not tally.has_comparable_document and (excerpt or 0) < enough:
        reason = "reference_too_short"
    # A scan looks for a short item whole, and so needs no n-gram of it. The first parts' scan did not.
    was_sought = (
        reason == "item_too_short" and target.length and excerpt is None and tally.has_comparable_document
    )
    was_found = best and level >= SUSPECT and best.place != EXCERPT
    unassessed = None if (was_sought or was_found) and not tally.has_earlier_verdicts else reason
    run = found.run if found.run >= rules.seed or level >= SUSPECT or excerpt is not None else 0
    passed = False if breaches(found.grams, grams, found.run, rules) else None if level >= SUSPECT else True
    return {
        "id": target.item.own_id,
        "benchmark": target.item.benchmark,
        "state": "unassessed" if unassessed else STATE_OF[level],
        "textKey": key,
        "evalTokenCount": max(target.length // WORD_WEIGHT, bool(target.length)),
        "containmentRatio": None if reason else _share(found.grams, grams),
        "corpusCoverageRatio": None if reason else _share(found.anywhere.bit_count(), grams),
        "longestVerbatimSequence": None if reason == "no_reference" else run,
        "passedContamination": None if reason else passed,
        "matchKind": best.kind if best and level else None if unassessed else "none",
        "similarity": best.similarity or None if best else None,
        "answerLeaked": found.answer if level >= SUSPECT and target.item.answers else None,
        "leakingDocuments": found.documents,
        "unassessedReason": unassessed,
        "evalText": _item_text(target.item, best) if best else None,
        "matches": [_match(match, grams, target.item, names or []) for match in found.best()],
    }


def _pairs(samples: list[AuditedSample], tally: Tally, names: list[str]) -> list[ReportedPair]:
    """Each suspect's passages, the closest first."""
    found = sorted(
        tally.pairs.items(), key=lambda entry: (entry[0][0], -entry[1].similarity, entry[1].rank, entry[0][1])
    )
    return [
        {
            "pair": pair,
            "benchmark": samples[item]["benchmark"],
            "id": samples[item]["id"],
            **_quoted(seen.place, seen.quote, names),
            "matchKind": seen.kind,
            "similarity": seen.similarity or None,
        }
        for (item, pair), seen in found
        if samples[item]["state"] == "suspect"
    ]


def item_text(item: Item, with_answer: bool = False) -> str:
    return "\n".join(filter(None, [item.passage, item.question, *item.choices, *item.answers[:with_answer]]))


def _item_text(item: Item, best: Match) -> str:
    """The item or, if it is long, the stretch of it from where the quote takes it up."""
    text, quote = item_text(item, best.kind == "solution"), best.quote.text
    if len(text) <= QUOTE_LIMIT:
        return text
    document, words = Document(text), words_of(quote)
    places = (document.find(b" ".join(words[at : at + _ANCHOR])) for at in range(len(words) - _ANCHOR + 1))
    first = next((place for place in places if place is not None), None)
    start = len(text) if first is None else document.span(first, first + 1)[0]
    if start + QUOTE_LIMIT >= len(text):
        return "…" + text[-QUOTE_LIMIT:]
    return ("…" * bool(start) + text[start:])[:QUOTE_LIMIT] + "…"


def _quoted(place: Place, quote: Quote, names: Sequence[str]) -> Quotation:
    file = None if place == EXCERPT else names[place[0]]
    return {"file": file, "line": quote.line, "rowId": quote.row_id, "text": quote.text}


def _match(match: Match, grams: int, item: Item, names: Sequence[str]) -> QuotedMatch:
    return {
        **_quoted(match.place, match.quote, names),
        "matchKind": match.kind,
        "containmentRatio": _share(match.grams, grams) if grams else None,
        "longestVerbatimSequence": match.run,
        "similarity": match.similarity or None,
        "answerLeaked": match.answer if match.level >= SUSPECT and item.answers else None,
    }


def _share(part: int, whole: int) -> float:
    # Rounding must not turn something into nothing, or nearly all into all.
    rounded = round(part / whole, 4)
    return rounded if 0 < rounded < 1 else part / whole


def _summary(samples: list[AuditedSample], items: PreparedItems, tally: Tally) -> Summary:
    totals = state_counts(samples)
    assessed = totals["items"] - totals["unassessed"]
    interval = wilson_interval(totals["leaked"], assessed)
    by_file, by_benchmark = defaultdict(list), defaultdict(list)
    for sample, target in zip(samples, items.targets):
        by_file[target.item.benchmark, target.item.file].append(sample)
        by_benchmark[target.item.benchmark].append(sample)
    return {
        **totals,
        "answersLeaked": sum(bool(row["answerLeaked"]) for row in samples if row["state"] == "leaked"),
        "leakRate": _share(totals["leaked"], assessed) if assessed else None,
        "leakRateSampleSize": assessed,
        "leakRateInterval": [round(bound, 4) for bound in interval] if interval else None,
        "dirtyByPublishedRules": _published_rules(items, tally) if assessed else None,
        "benchmarks": [{"name": name, **state_counts(own)} for name, own in by_benchmark.items()],
        "benchmarkFiles": [
            {**file, **state_counts(by_file[file["benchmark"], file["file"]])} for file in items.files
        ],
    }


def _published_rules(items: PreparedItems, tally: Tally) -> PublishedRules:
    gpt3, palm, tulu3 = 0, set(), 0
    for number, found in tally.items.items():
        target = items.targets[number]
        if 0 < 7 * found.sizes.published_grams <= 10 * found.published_grams.bit_count():
            palm.add(target.owner)
        if target.role == "item":
            gpt3 += 0 < min(RUN_LIMIT, target.length // WORD_WEIGHT) <= found.run
            tulu3 += 2 * found.covered > found.sizes.tokens
    unit = "These counts use this tool's normalised words, not the papers' model tokens."
    return {"unit": unit, "gpt3": gpt3, "palm": len(palm), "tulu3": tulu3}


def state_counts(samples: Sequence[AuditedSample]) -> StateCounts:
    counts = Counter(sample["state"] for sample in samples)
    states = (*STATE_OF.values(), "unassessed")
    return cast("StateCounts", {"items": len(samples)} | {state: counts[state] for state in states})


def _repeated_items(
    targets: Sequence[Target], samples: list[AuditedSample], name: Callable[[AuditedSample], str]
) -> list[list[str]]:
    """The ids of items that have the same words and choices."""
    groups = defaultdict(list)
    for target, sample in zip(targets, samples):
        groups[target.item.benchmark, target.text, frozenset(target.item.choices)].append(name(sample))
    return [ids for ids in groups.values() if len(ids) > 1]
