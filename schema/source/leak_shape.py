"""The shapes of the report's sections on leaks."""

from eval_audit.measure.overlap.results import STATES
from eval_audit.read.item_fields import ItemFields
from shapes import COUNT, FLAG, INTERVAL, NUMBER, SHARE, TEXT, closed, many, maybe, one_of

_KIND = one_of("verbatim", "partial", "background", "edited", "reworded", "none")
_COUNTS = dict.fromkeys(("items", *STATES), COUNT)
_QUOTE = {"file": maybe(TEXT), "line": maybe(COUNT), "rowId": maybe(TEXT), "text": TEXT}
_DOCUMENTS = {"leakingDocuments": COUNT, "suspectDocuments": COUNT}

SUMMARY = closed(
    **_COUNTS,
    answersLeaked=COUNT,
    leakRate=maybe(SHARE),
    leakRateSampleSize=COUNT,
    leakRateInterval=maybe(INTERVAL),
    dirtyByPublishedRules=maybe(closed(unit=TEXT, gpt3=COUNT, palm=COUNT, tulu3=COUNT)),
    benchmarkFiles=many(
        closed(
            file=TEXT,
            fields=maybe(closed(**dict.fromkeys(ItemFields._fields, many(TEXT)))),
            filter=maybe(TEXT),
            **_COUNTS,
        )
    ),
)

SAMPLE = closed(
    id=TEXT,
    state=one_of(*STATES),
    evalTokenCount=COUNT,
    containmentRatio=maybe(SHARE),
    corpusCoverageRatio=maybe(SHARE),
    longestVerbatimSequence=maybe(COUNT),
    passedContamination=maybe(FLAG),
    matchKind=maybe(_KIND),
    similarity=maybe(NUMBER),
    answerLeaked=maybe(FLAG),
    leakingDocuments=COUNT,
    unassessedReason=maybe(one_of("no_reference", "item_too_short", "reference_too_short")),
    evalText=maybe(TEXT),
    matches=many(
        closed(
            **_QUOTE,
            matchKind=_KIND,
            containmentRatio=maybe(SHARE),
            longestVerbatimSequence=COUNT,
            similarity=maybe(NUMBER),
            answerLeaked=maybe(FLAG),
        )
    ),
)

CANARY_FOUND = closed(excerptIds=many(TEXT), matches=many(closed(**_QUOTE)))

CORPUS_SCAN = closed(
    files=COUNT,
    documents=COUNT,
    bytes=COUNT,
    **_DOCUMENTS,
    unreadCount=COUNT,
    missingShards=many(TEXT),
    topFiles=many(closed(file=TEXT, **_DOCUMENTS)),
    hiddenFolders=many(TEXT),
    unread=many(closed(file=TEXT, line=maybe(COUNT), reason=TEXT)),
)

CLEAN_OUTPUT = closed(
    folder=TEXT,
    list=TEXT,
    removes=one_of("leaks", "leaks and suspects"),
    read=COUNT,
    kept=COUNT,
    removed=COUNT,
    suspectsKept=COUNT,
    filesLeftOut=many(TEXT),
)
