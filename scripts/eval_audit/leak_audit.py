"""From the items and the text to compare them with, to the report's sections on leaks."""

import hashlib
import json
from argparse import Namespace
from typing import NamedTuple

from .audit_file import Audit
from .errors import InputError, listed
from .evidence import Item
from .measure.overlap.results import audited_samples, quoted, repeated_items, summary
from .measure.overlap.search import Search
from .measure.overlap.targets import Rules
from .shapes import Json, mismatch
from .words.normaliser import NORMALISER, normalised, words_of


class Subject(NamedTuple):
    """What is audited: the audit file's samples, and then the items of each benchmark file."""

    items: list[Item]
    files: list[Json]
    canaries: list[str]
    sha256: str | None


def _subject(items: list[Item], files: list[Json], canaries: list[str]) -> Subject:
    content = [[item.id, item.passage, item.question, item.choices, item.answer] for item in items]
    return Subject(
        items, files, canaries, hashlib.sha256(json.dumps(content).encode()).hexdigest() if items else None
    )


def load_subject(audit: Audit, flags: Namespace) -> Subject:
    samples, name = audit.values["samples"] or [], audit.name or ""
    items = [
        Item(sample["id"], name, sample["evalText"], excerpt=sample["referenceCorpusExcerpt"])
        for sample in samples
    ]
    for at, (item, words) in enumerate(zip(items, normalised(item.question for item in items))):
        if not words.strip():
            raise mismatch(f"{name}: samples[{at}].evalText", item.question, "text with at least one word")
    files: list[Json] = [{"file": name, "fields": None, "filter": None}] if items else []
    canary = (audit.values["canaryGuid"] or "").strip()
    if canary and not words_of(canary):
        place = "--canary" if flags.canaryGuid else f"{name}: canaryGuid"
        raise mismatch(place, canary, "text with letters or digits")
    canaries = [canary] if canary else []
    if not flags.benchmark:
        return _subject(items, files, canaries)
    from .read.benchmark import read_benchmark

    benchmark = read_benchmark(flags.benchmark, flags)
    if clashes := sorted({item.id for item in items}.intersection(item.id for item in benchmark.items)):
        raise InputError(f"{name}: samples: found ids that --benchmark has too: {listed(clashes)}")
    return _subject(items + benchmark.items, files + benchmark.files, canaries + benchmark.canaries)


def leak_sections(subject: Subject, audit: Audit, flags: Namespace) -> Json:
    search = _search(subject, audit)
    tally, excerpt_lengths, with_canary = search.excerpts()
    scan, canary_matches = None, []
    if flags.corpus or flags.merge:
        from .scan.run import run_scan

        scan = run_scan(search, flags, _identity(subject, search, flags))
        tally.merge(scan.tally)
        canary_matches = [quoted(place, quote, scan.names) for place, quote in tally.canaries]
    samples = audited_samples(
        search.targets, search.rules, tally, excerpt_lengths, scan.names if scan else None
    )
    canary = {"excerptIds": [subject.items[item].id for item in with_canary], "matches": canary_matches}
    return {
        "summary": summary(samples, search.targets, tally, subject.files),
        "canaryProvided": bool(subject.canaries),
        "canaryFound": canary if any(canary.values()) else None,
        "totalSamplesAudited": len(samples),
        "corpusScan": scan.section if scan else None,
        "cleanOutput": scan.cleaned if scan else None,
        "repeatedItems": repeated_items(search.targets),
        "auditedSamples": samples,
    }


def shard_part(subject: Subject, audit: Audit, flags: Namespace) -> str:
    from .scan.run import scan_shard

    search = _search(subject, audit)
    return scan_shard(search, flags, _identity(subject, search, flags))


def _search(subject: Subject, audit: Audit) -> Search:
    values = audit.values
    rules = Rules(values["ngramSize"], values["maxAllowedContaminationRatio"], not values["exactOnly"])
    return Search(subject.items, subject.canaries, rules)


def _identity(subject: Subject, search: Search, flags: Namespace) -> Json:
    """All that decides what a scan finds, apart from the corpus."""
    return {
        "benchmarkSha256": subject.sha256,
        "normaliser": NORMALISER,
        "ngramSize": search.rules.ngram_size,
        "maxAllowedContaminationRatio": search.rules.limit,
        "exactOnly": not search.rules.near_copies,
        "canaryGuid": subject.canaries,
        "corpusFields": flags.corpus_field,
    }
