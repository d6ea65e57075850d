"""The shapes of everything that the command prints as JSON."""

from eval_audit.audit_file import settings
from eval_audit.report.build import FORMAT_VERSION
from judge_shape import JUDGE
from leak_shape import CANARY_FOUND, CLEAN_OUTPUT, CORPUS_SCAN, SAMPLE, SUMMARY
from model_shape import MODEL, SCORE_IMPACT
from shapes import COUNT, FLAG, NULL, TEXT, Shape, closed, many, maybe, one_of

_SHA256 = TEXT | {"pattern": "^[0-9a-f]{64}$"}
_ISSUES = many(closed(code=TEXT, kind=one_of("finding", "gap"), message=TEXT, remedy=TEXT, ids=many(TEXT)))
_NOTES = many(closed(code=TEXT, message=TEXT, ids=many(TEXT)))
_SETTINGS = {
    field.key: maybe(field.kind.schema) if field.default is None else field.kind.schema
    for _, field in settings()
}

_REPORT = closed(
    status=one_of("pass", "review"),
    formatVersion={"const": FORMAT_VERSION},
    evalSuite=TEXT,
    version=maybe(TEXT),
    observedAt=maybe(TEXT),
    scope=TEXT,
    summary=maybe(SUMMARY),
    issues=_ISSUES,
    notes=_NOTES,
    provenance=closed(
        programVersion=TEXT,
        normaliser=TEXT,
        auditFileSha256=maybe(_SHA256),
        benchmarkSha256=maybe(_SHA256),
        settings=closed(**_SETTINGS, verbatimRunLimit=COUNT, corpusFields=maybe(many(TEXT))),
        ignoredKeys=many(TEXT),
    ),
    canaryProvided=FLAG,
    canaryProtectionVerified=NULL,
    scoreImpact=maybe(SCORE_IMPACT),
    judgeAudit=maybe(JUDGE),
    modelAudit=maybe(MODEL),
    canaryFound=maybe(CANARY_FOUND),
    totalSamplesAudited=COUNT,
    corpusScan=maybe(CORPUS_SCAN),
    cleanOutput=maybe(CLEAN_OUTPUT),
    repeatedItems=maybe(many(many(TEXT))),
    auditedSamples=maybe(many(SAMPLE)),
) | {
    "if": {"properties": {"status": {"const": "pass"}}},
    "then": {"properties": {"issues": {"maxItems": 0}}},
    "else": {"properties": {"issues": {"minItems": 1}}},
}

# The other answers, each under the key that only it has.
_OTHERS = {
    "error": closed(status=one_of("invalid"), error=TEXT),
    "part": closed(status=one_of("review"), issues=_ISSUES, part=TEXT),
    "plan": closed(
        status=one_of("pass"),
        plan=TEXT,
        planId=TEXT,
        **dict.fromkeys(
            ("formatVersion", "seed", "benchmarkItems", "freshItems", "shards", "shuffles"), COUNT
        ),
        orderWarnings=many(TEXT),
        issues=_ISSUES,
        notes=_NOTES,
    ),
}

# With anyOf, a validator could only say that no shape fits; this way it names the key at fault.
OUTPUT: Shape = {
    "type": "object",
    "dependentSchemas": _OTHERS,
    "if": {"anyOf": [{"required": [key]} for key in _OTHERS]},
    "else": _REPORT,
}
