"""The audit file's `judgeAudit`."""

from ...shapes import ID, SHARE, TEXT, Field, Kind, list_of, mismatch, number, record

_WINNERS = {"a": 0.0, "b": 1.0, "tie": 0.5}
FAILURES = ("", "error", "$error$", "failed", "null", "none", "nan", "n/a", "na")
_SCORE = number()


def failure(value: object) -> str | None:
    """The label to count a failed verdict under, if this is one."""
    label = "null" if value is None else value.strip().lower() if isinstance(value, str) else None
    return (label or "blank") if label in FAILURES else None


def winner(value: object, path: str, _: object = None) -> float | str:
    """Candidate B's score, or the label of a failure."""
    if isinstance(value, str) and (label := value.strip().lower()) in _WINNERS:
        return _WINNERS[label]
    if failed := failure(value):
        return failed
    raise mismatch(path, value, "A, B or tie (or null or error for a failed verdict)")


WINNER = Kind(winner, {"type": ["string", "null"], "examples": ["A", "B", "tie", "error"]})
SCORE = Kind(
    lambda value, path, ignored: failure(value) or _SCORE.parse(value, path, ignored),
    {"anyOf": [_SCORE.schema, {"enum": [None, *FAILURES]}]},
)

POSITION_TEST = record(
    Field("promptId", ID, "the prompt's unique name", required=True),
    Field("standardWinner", WINNER, "the candidate (A, B or tie) that won with A shown first", required=True),
    Field("swappedWinner", WINNER, "the candidate, not the position, that won with B first", required=True),
)
VERBOSITY_SAMPLE = record(
    Field("responseLengthTokens", number(0), "the answer's length", required=True),
    Field("score", SCORE, "the judge's score; null or failed where it gave none", required=True),
)

JUDGE_AUDIT = record(
    Field(
        "judgeModel", TEXT, "the judge's name, where a log gives none", required=True, flag="--judge-model"
    ),
    Field(
        "maxAllowedPositionInconsistency",
        SHARE,
        "limit on the share of verdicts that change with the order",
        default=0.15,
        flag="--max-allowed-position-inconsistency",
    ),
    Field(
        "maxAllowedVerbosityCorrelation",
        SHARE,
        "limit on Pearson's r of length and score",
        default=0.6,
        flag="--max-allowed-verbosity-correlation",
    ),
    Field(
        "maxAllowedLongerWinRate",
        number(0.5, 1),
        "limit on the longer answer's win rate between equal models",
        default=0.55,
        flag="--max-allowed-longer-win-rate",
    ),
    Field(
        "maxAllowedUnusableShare",
        SHARE,
        "limit on a judge's failed verdicts, error answers or repeats",
        default=0.1,
        flag="--max-allowed-unusable-share",
    ),
    Field(
        "biasAlpha", number(1e-9, 0.5), "significance level for judge bias", default=0.05, flag="--bias-alpha"
    ),
    Field("pairwisePositionTests", list_of(POSITION_TEST, unique="promptId"), "pairs judged in both orders"),
    Field("verbositySamples", list_of(VERBOSITY_SAMPLE), "answers with their length and score"),
)
