"""The audit file's format, and the settings in it that options can override."""

import re
from datetime import date
from typing import Annotated, Any, TypedDict

from .shapes import Entries, Key, Rule, Share, as_id, keys_of, number, of_type

_WINNERS = {"a": 0.0, "b": 1.0, "tie": 0.5}
_FAILURES = ("", "error", "$error$", "failed", "null", "none", "nan", "n/a", "na")
_NUMBER = number()


def failure(value: object) -> str | None:
    """The label to count a failed verdict under, if this is one."""
    label = "null" if value is None else value.strip().lower() if isinstance(value, str) else None
    return (label or "blank") if label in _FAILURES else None


def _as_winner(value: object) -> float | str | None:
    """Candidate B's score, or the label of a failure."""
    label = value.strip().lower() if isinstance(value, str) else None
    return _WINNERS[label] if label in _WINNERS else failure(value)


def _as_date(value: Any) -> str | None:
    try:
        return value if date.fromisoformat(value).isoformat() == value else None
    except TypeError, ValueError:
        return None


WINNER = Rule(
    "A, B or tie (or null or error for a failed verdict)",
    _as_winner,
    type=["string", "null"],
    examples=["A", "B", "tie", "error"],
)
_GRADE = Rule(
    _NUMBER.expected,
    lambda value: failure(value) or _NUMBER.convert(value),
    anyOf=[_NUMBER.schema, {"enum": [None, *_FAILURES]}],
)
_TEXT = Rule(
    "non-empty text",
    lambda value: value if type(value) is str and value.strip() else None,
    type="string",
    pattern=r"\S",
)
_ID = Rule("non-empty text or a whole number", as_id, type=["string", "integer"], pattern=r"\S")
_DATE = Rule("a date as YYYY-MM-DD", _as_date, type="string", format="date")
# These lists hold millions of values. The readers check them, a whole list at a time.
_PER_TOKEN = of_type("a list of numbers", list, type="array", items={"type": ["number", "null"]})
_PER_ORDER = of_type("a list of numbers", list, type="array", items={"type": "number"})

_Text = Annotated[str, _TEXT]
_Number = Annotated[float | None, _NUMBER]
_Tokens = Annotated[list[object] | None, _PER_TOKEN]
_Orders = Annotated[list[object], _PER_ORDER]
_Verdict = Annotated[float | str, WINNER]


class LeakSettings(TypedDict):
    evalSuite: Annotated[_Text | None, Key("the benchmark's name", required=True)]
    version: Annotated[_Text | None, Key("the benchmark's version", required=True, option="suite_version")]
    observedAt: Annotated[str | None, _DATE, Key("the day the evidence was gathered")]
    canaryGuid: Annotated[str | None, Key("the benchmark's canary string, to search for", option="canary")]
    ngramSize: Annotated[int, number(2, 100_000, whole=True), Key("words in an n-gram", 8)]
    maxAllowedContaminationRatio: Annotated[
        Share, Key("an item fails when its containment is above this", 0.15)
    ]
    exactOnly: Annotated[bool, Key("skip the search for near copies", False)]


class JudgeName(TypedDict):
    judgeModel: Annotated[_Text | None, Key("the judge's name, where a log gives none", required=True)]


class JudgeLimits(TypedDict):
    maxAllowedPositionInconsistency: Annotated[
        Share, Key("limit on the share of verdicts that change with the order", 0.15)
    ]
    maxAllowedVerbosityCorrelation: Annotated[Share, Key("limit on Pearson's r of length and score", 0.6)]
    maxAllowedLongerWinRate: Annotated[
        float, number(0.5, 1), Key("limit on the longer answer's win rate between equal models", 0.55)
    ]
    maxAllowedUnusableShare: Annotated[
        Share, Key("limit on a judge's failed verdicts, error answers or repeats", 0.1)
    ]
    biasAlpha: Annotated[float, number(1e-9, 0.5), Key("significance level for judge bias", 0.05)]


class ModelSettings(TypedDict):
    model: Annotated[_Text | None, Key("the model's name")]
    alpha: Annotated[float, number(1e-12, 0.5), Key("the false-alarm rate of the model tests", 0.05)]
    minKFraction: Annotated[
        float, number(1e-6, 1), Key("the share of an item's least likely tokens that Min-K averages", 0.2)
    ]
    seed: Annotated[int, number(0, 2**32, whole=True), Key("seeds shuffles and permutations", 0)]


class Settings(LeakSettings, JudgeName, JudgeLimits, ModelSettings):
    """Those of the audit file, or else their defaults, with options applied."""


class Sample(TypedDict):
    id: Annotated[str, _ID, Key("the item's unique name", required=True)]
    evalText: Annotated[_Text, Key("the item's text, with at least one word", required=True)]
    referenceCorpusExcerpt: Annotated[str | None, Key("training text to compare the item with")]


class PositionTest(TypedDict):
    promptId: Annotated[str, _ID, Key("the prompt's unique name", required=True)]
    standardWinner: Annotated[
        _Verdict, Key("the candidate (A, B or tie) that won with A shown first", required=True)
    ]
    swappedWinner: Annotated[
        _Verdict, Key("the candidate, not the position, that won with B first", required=True)
    ]


class VerbositySample(TypedDict):
    responseLengthTokens: Annotated[float, number(0), Key("the answer's length", required=True)]
    score: Annotated[
        float | str, _GRADE, Key("the judge's score; null or failed where it gave none", required=True)
    ]


class JudgeInput(JudgeName, JudgeLimits):
    pairwisePositionTests: Annotated[
        list[PositionTest] | None, Entries(unique="promptId"), Key("pairs judged in both orders")
    ]
    verbositySamples: Annotated[list[VerbositySample] | None, Key("answers with their length and score")]


class ItemInput(TypedDict):
    id: Annotated[str, _ID, Key("the item's unique name", required=True)]
    score: Annotated[_Number, Key("how well the model did, such as 1 for right and 0 for wrong")]
    logLikelihood: Annotated[_Number, Key("the model's log-likelihood of the item")]
    referenceLogLikelihood: Annotated[_Number, Key("the same from a model that cannot have seen it")]
    referenceScore: Annotated[_Number, Key("the score of a model that cannot have seen it")]
    tokenLogprobs: Annotated[_Tokens, Key("each token's log-probability")]
    tokenMeans: Annotated[_Tokens, Key("the expected log-probability at each token, for Min-K%++")]
    tokenDeviations: Annotated[_Tokens, Key("its standard deviation at each token, for Min-K%++")]
    text: Annotated[str | None, Key("the text that was scored, for the zlib ratio")]


class OrderingInput(TypedDict):
    canonicalLogprobs: Annotated[_Orders, Key("each shard's log-probability as published", required=True)]
    shuffledLogprobs: Annotated[list[_Orders], Key("for each shard, those of its shuffles", required=True)]


_Items = Annotated[list[ItemInput] | None, Entries(unique="id")]


class ModelInput(ModelSettings):
    benchmarkItems: Annotated[_Items, Key("the model's results on the benchmark")]
    freshItems: Annotated[_Items, Key("its results on like items that it cannot have seen")]
    ordering: Annotated[
        OrderingInput | None, Key("its log-probabilities of the published and of shuffled orders")
    ]
    controlOrdering: Annotated[
        OrderingInput | None, Key("the same from a model that cannot have seen the benchmark")
    ]


class AuditFile(LeakSettings):
    formatVersion: Annotated[int | None, number(1, 1, whole=True), Key("the version of this file's format")]
    samples: Annotated[
        list[Sample] | None,
        Entries(non_empty=True, unique="id"),
        Key("the benchmark's items; required unless --benchmark is given"),
    ]
    judgeAudit: Annotated[JudgeInput | None, Key("a judge's verdicts, to test for position and length bias")]
    modelAudit: Annotated[ModelInput | None, Key("a model's per-item results, to test for memorisation")]


SETTINGS = keys_of(Settings)
# By its key in the file, the name of each setting as an option.
OPTION_NAMES = {name: key.option or re.sub("(?=[A-Z])", "_", name).lower() for name, key in SETTINGS.items()}
