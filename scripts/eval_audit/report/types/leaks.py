"""The report's sections on leaks."""

import re
from typing import Annotated, Literal, TypedDict

from ...shapes import Added, Interval, Rule, Share, Strictness

State = Literal["leaked", "suspect", "background", "clean", "unassessed"]
MatchKind = Literal["verbatim", "partial", "solution", "decided", "background", "edited", "reworded", "none"]
Unassessed = Literal["no_reference", "item_too_short", "reference_too_short"]
Removes = Literal["leaks", "leaks and suspects", "leaks, suspects and background"]
LeakCode = Literal[
    "leak",
    "near_copy",
    "short_item_found",
    "background",
    "canary_found",
    "corpus_unread",
    "shards_missing",
    Unassessed,
]
_KEYS = "^[0-9a-f]{17,24}( [0-9a-f]{17,24})*$"
_TextKey = Annotated[
    str,
    Rule(
        "a key",
        lambda key: key if type(key) is str and re.match(_KEYS, key) else None,
        type="string",
        pattern=_KEYS,
    ),
]


class ItemFields(TypedDict):
    question: list[str]
    passage: list[str]
    choices: list[str]
    answer: list[str]
    id: list[str]


class ItemSource(TypedDict):
    file: str
    benchmark: Annotated[str, Added()]
    fields: ItemFields | None
    unusedFields: Annotated[list[str], Added()]
    filter: str | None


class StateCounts(TypedDict):
    items: int
    leaked: int
    suspect: int
    background: int
    clean: int
    unassessed: int


class BenchmarkFile(ItemSource, StateCounts): ...


class BenchmarkCounts(StateCounts):
    name: str


class PublishedRules(TypedDict):
    unit: str
    gpt3: int
    palm: int
    tulu3: int


class Summary(StateCounts):
    answersLeaked: int
    leakRate: Share | None
    leakRateSampleSize: int
    leakRateInterval: Interval | None
    dirtyByPublishedRules: PublishedRules | None
    benchmarks: Annotated[list[BenchmarkCounts], Added()]
    benchmarkFiles: list[BenchmarkFile]


class Quotation(TypedDict):
    file: str | None
    line: int | None
    rowId: str | None
    text: str


class QuotedMatch(Quotation):
    matchKind: MatchKind
    containmentRatio: Share | None
    longestVerbatimSequence: int
    similarity: float | None
    answerLeaked: bool | None


class AuditedSample(TypedDict):
    id: str
    benchmark: Annotated[str, Added()]
    state: State
    textKey: Annotated[_TextKey, Added()]
    evalTokenCount: int
    containmentRatio: Share | None
    corpusCoverageRatio: Share | None
    longestVerbatimSequence: int | None
    passedContamination: bool | None
    matchKind: MatchKind | None
    similarity: float | None
    answerLeaked: bool | None
    leakingDocuments: int
    unassessedReason: Unassessed | None
    evalText: str | None
    matches: list[QuotedMatch]


class ReportedPair(Quotation):
    pair: str
    benchmark: str
    id: str
    matchKind: MatchKind
    similarity: float | None


class DecisionFile(TypedDict):
    file: str
    sha256: str


class Decider(TypedDict):
    by: str | None
    copy: int
    different: int


class DecisionCounts(TypedDict):
    files: list[DecisionFile]
    copy: int
    different: int
    unmatched: int
    by: list[Decider]


class CanaryFound(TypedDict):
    excerptIds: list[str]
    matches: list[Quotation]


class TopFile(TypedDict):
    file: str
    leakingDocuments: int
    suspectDocuments: int


class FlaggedCounts(TypedDict):
    leaked: int
    suspect: int


class Dataset(TypedDict):
    name: str
    path: str
    documents: int
    benchmarks: dict[str, FlaggedCounts]


class UnreadPart(TypedDict):
    file: str
    line: int | None
    reason: str


class CorpusScan(TypedDict):
    failOn: Annotated[Strictness, Added()]
    hasEarlierVerdicts: Annotated[bool, Added()]
    files: int
    documents: int
    bytes: int
    leakingDocuments: int
    suspectDocuments: int
    unreadCount: int
    missingShards: list[str]
    datasets: Annotated[list[Dataset] | None, Added()]
    leakingFiles: Annotated[int, Added()]
    suspectFiles: Annotated[int, Added()]
    topFiles: list[TopFile]
    topSuspectFiles: Annotated[list[TopFile], Added()]
    mediaFiles: Annotated[int, Added()]
    hiddenFolders: list[str]
    unread: list[UnreadPart]


class CleanOutput(TypedDict):
    folder: str
    list: str
    removes: Removes
    read: int
    kept: int
    removed: int
    cuts: Annotated[int, Added()]
    bytesRemoved: Annotated[int, Added()]
    suspectsKept: int
    unsearchedKept: Annotated[int, Added()]
    filesLeftOut: list[str]


class LeakSections(TypedDict):
    summary: Summary | None
    canaryFound: CanaryFound | None
    corpusScan: CorpusScan | None
    cleanOutput: CleanOutput | None
    decisions: Annotated[DecisionCounts | None, Added()]
    suspectPairs: Annotated[list[ReportedPair] | None, Added()]
    repeatedItems: list[list[str]] | None
    auditedSamples: list[AuditedSample] | None
    totalSamplesAudited: int
