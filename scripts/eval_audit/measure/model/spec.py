"""The audit file's `modelAudit`."""

from ...shapes import ANY_TEXT, ID, TEXT, Field, list_of, number, record, scalar

EVIDENCE_FLAGS = (
    "scores",
    "fresh_scores",
    "reference_scores",
    "fresh_reference_scores",
    "ordering",
    "control_ordering",
    "scored_plan",
    "control_plan",
)

# These lists hold millions of values. The readers check them, a whole list at a time.
_PER_TOKEN = scalar(
    "a list of numbers",
    {"type": "array", "items": {"type": ["number", "null"]}},
    lambda value: value if type(value) is list else None,
)
_PER_ORDER = _PER_TOKEN._replace(schema={"type": "array", "items": {"type": "number"}})

_ITEMS = list_of(
    record(
        Field("id", ID, "the item's unique name", required=True),
        Field("score", number(), "how well the model did, such as 1 for right and 0 for wrong"),
        Field("logLikelihood", number(), "the model's log-likelihood of the item"),
        Field("referenceLogLikelihood", number(), "the same from a model that cannot have seen it"),
        Field("tokenLogprobs", _PER_TOKEN, "each token's log-probability"),
        Field("tokenMeans", _PER_TOKEN, "the expected log-probability at each token, for Min-K%++"),
        Field("tokenDeviations", _PER_TOKEN, "its standard deviation at each token, for Min-K%++"),
        Field("text", ANY_TEXT, "the text that was scored, for the zlib ratio"),
    ),
    unique="id",
)
_ORDERING = record(
    Field("canonicalLogprobs", _PER_ORDER, "each shard's log-probability as published", required=True),
    Field("shuffledLogprobs", list_of(_PER_ORDER), "for each shard, those of its shuffles", required=True),
)

MODEL_AUDIT = record(
    Field("model", TEXT, "the model's name", flag="--model"),
    Field(
        "alpha", number(1e-12, 0.5), "the false-alarm rate of the model tests", default=0.05, flag="--alpha"
    ),
    Field(
        "minKFraction",
        number(1e-6, 1),
        "the share of an item's least likely tokens that Min-K averages",
        default=0.2,
        flag="--min-k-fraction",
    ),
    Field("seed", number(0, 2**32, whole=True), "seeds shuffles and permutations", default=0, flag="--seed"),
    Field("benchmarkItems", _ITEMS, "the model's results on the benchmark"),
    Field("freshItems", _ITEMS, "its results on like items that it cannot have seen"),
    Field("ordering", _ORDERING, "its log-probabilities of the published and of shuffled orders"),
    Field("controlOrdering", _ORDERING, "the same from a model that cannot have seen the benchmark"),
)
