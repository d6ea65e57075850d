"""The search for a benchmark's items: in their excerpts, in a corpus, or in a Python caller's rows."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, NamedTuple

from .audit_file import Settings
from .evidence import Batch, Benchmark
from .measure.overlap.detectors import DETECTORS, Finder
from .measure.overlap.prepared import PreparedItems
from .measure.overlap.recorder import Recorder
from .measure.overlap.results import STATE_OF
from .measure.overlap.sightings import BACKGROUND, CANARY, EXCERPT, SUSPECT, Candidate
from .measure.overlap.tally import Tally
from .measure.overlap.targets import Rules
from .options import SEARCH_OPTIONS, Options
from .read.audit_file import read_audit_file, read_items
from .read.decisions import read_decisions
from .words import WORD_WEIGHT
from .words.document import Document
from .words.normaliser import documents, folded, length_of, spaced, weights_of
lazy from .read.corpus.python_rows import batch_of

BATCH_CHARACTERS = 80_000  # few enough to stay in the processor's cache through every pass


class FlaggedItem(NamedTuple):
    """An item that a row leaks or may leak. For a canary, `id` is its text and `kind` is "canary"."""

    id: str
    benchmark: str
    state: str
    kind: str


class Matcher:
    """Finds a benchmark's leaks and suspects in texts or rows. Options are as for `audit`.

    It can be pickled; each copy builds its tables on first use. Bad input raises InputError.
    """

    def __init__(self, benchmark: object = None, **options: object) -> None:
        is_missing = benchmark is None and not options.get("suite")
        asked = Options({"benchmark": [] if is_missing else benchmark, **options}, SEARCH_OPTIONS)
        given = read_audit_file(asked)
        self._set_up(
            read_items(given, asked),
            given.settings,
            asked.corpus_field,
            read_decisions(asked.decisions).verdicts,
        )

    @classmethod
    def of(
        cls,
        benchmark: Benchmark,
        settings: Settings,
        corpus_fields: list[str] | None,
        decisions: Mapping[str, bool],
    ) -> Matcher:
        """For items that have been read. `decisions` say, by pair, whether it is a copy."""
        matcher = cls.__new__(cls)
        matcher._set_up(benchmark, settings, corpus_fields, decisions)
        return matcher

    def _set_up(
        self,
        benchmark: Benchmark,
        settings: Settings,
        corpus_fields: list[str] | None,
        decisions: Mapping[str, bool],
    ) -> None:
        self.benchmark, self.settings, self.corpus_fields = benchmark, settings, corpus_fields
        rules = Rules(settings["ngramSize"], settings["maxAllowedContaminationRatio"])
        self.items = PreparedItems(benchmark, rules, decisions)
        self.detectors = [each for each in DETECTORS if each.is_exact or not settings["exactOnly"]]
        self._finders: list[Finder] = []

    def __reduce__(self) -> tuple[object, ...]:
        items = [item._replace(row=None, excerpt=None) for item in self.benchmark.items]
        return _unpickled, (
            self.benchmark._replace(items=items, logs=()),
            self.settings,
            self.corpus_fields,
            self.items.decisions,
        )

    def match(self, row: object) -> list[FlaggedItem]:
        """The leaks and then the suspects in one text, or in one row of any depth."""
        return self.match_batch([row])[0]

    def match_batch(self, rows: Iterable[object] | Mapping[str, Iterable[object]]) -> list[list[FlaggedItem]]:
        """`match` for each row, and faster. A mapping is taken as columns."""
        batch, recorder = batch_of(rows, self.corpus_fields), Recorder(self.items, SUSPECT)
        self.scan(batch, recorder)
        flagged: list[list[FlaggedItem]] = [[] for _ in batch.texts]
        removals = sorted(set(recorder.tally.removals), key=lambda removal: (-removal.level, removal.item))
        for (_, at, _), item, level, kind in removals:
            is_canary, text = item == CANARY, batch.texts[at]
            found = self.items.canaries_in(Document(text)) if is_canary else [self.benchmark.items[item]]
            flagged[at] += (FlaggedItem(one.own_id, one.benchmark, STATE_OF[level], kind) for one in found)
        return flagged

    def search_excerpts(self) -> Tally:
        """Each item in its own excerpt."""
        recorder = Recorder(self.items)
        for item, text in enumerate(item.excerpt for item in self.benchmark.items):
            if text:
                excerpt = Candidate(Document(text), EXCERPT)
                for detector in self.detectors:
                    if detector.compare:
                        detector.compare(self.items, item, excerpt)
                recorder.record(excerpt)
                recorder.tally.excerpt_lengths[item] = sum(weights_of(excerpt.document.words))
                if self.items.canaries_in(excerpt.document):
                    recorder.tally.excerpts_with_canary.append(item)
        return recorder.tally

    def finders(self) -> list[Finder]:
        """Built on first use. Processes that fork after that share them."""
        if not self._finders:
            self._finders = [detector.finder(self.items) for detector in self.detectors]
            # After freeing so large a block, glibc keeps each batch's memory and need not fault it in again.
            bytes(30 * 2**20)
        return self._finders

    def scan(self, batch: Batch, recorder: Recorder) -> None:
        """Every item in every document of the batch."""
        texts, finders, tally = recorder.without_repeats(batch), self.finders(), recorder.tally
        step = 1 + len(texts) * BATCH_CHARACTERS // (sum(map(len, texts)) + len(texts) + 1)
        for first in range(0, len(texts), step):
            data = folded(texts[first : first + step])
            leads = [finder.leads(data) for finder in finders]
            if tally.has_comparable_document and not any(leads):
                continue
            parts, enough = documents(data), self.items.rules.ngram_size * WORD_WEIGHT
            if not tally.has_comparable_document:
                tally.has_comparable_document = any(length_of(spaced(part)) >= enough for part in parts)
            for at in sorted(set(chain(*leads))):
                document = Document(texts[first + at], spaced(parts[at]).split())
                place, row = batch.places[first + at], batch.rows[first + at]
                candidate = Candidate(document, place, row, batch.partial)
                candidate.needs_all, candidate.earlier = recorder.removing == BACKGROUND, recorder.earlier
                for finder, own in zip(finders, leads):
                    finder.confirm(candidate, own.get(at, []))
                recorder.record(candidate)


def _unpickled(*state: Any) -> Matcher:
    """A function, which dill sends by name. It would send a class method's code."""
    return Matcher.of(*state)
