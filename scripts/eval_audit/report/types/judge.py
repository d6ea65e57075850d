"""The report's `judgeAudit`."""

from typing import Annotated, Literal, TypedDict

from ...audit_file import JudgeLimits
from ...shapes import Entries, Interval, Share

LogFormat = Literal[
    "audit_file",
    "rows",
    "mtbench_pair",
    "mtbench_single",
    "alpaca_eval",
    "arena_hard_v01",
    "arena_hard_v2",
    "judgebench",
    "wildbench_pair",
    "wildbench_score",
    "arena_battles",
    "answer_columns",
    "length_columns",
]
LengthUnit = Literal["tokens", "characters", "the log's unit"]
Basis = Literal["length", "difference", "candidateLength"]
LeanEvidence = Literal["wonBoth", "allFlips", "judgedOnce"]
FailedCheck = Literal["lean", "inconsistency", "preference", "correlation"]
Cause = Literal["unparsed", "errorAnswers", "repeats", "unknownLengths", "ties", "oneVerdict"]
PassedKey = Literal["positionBiasPassed", "verbosityBiasPassed"]
ReasonKey = Literal["positionReason", "verbosityReason"]


class Rate(TypedDict):
    share: Share
    interval: Interval
    won: float
    of: int


class PValues(TypedDict):
    pValue: Share | None
    adjustedPValue: Share | None


class Correlation(PValues):
    basis: Basis
    lengthUnit: LengthUnit
    count: int
    pearson: float | None
    pearsonInterval: Interval | None
    spearman: float | None
    spearmanInterval: Interval | None
    reason: str | None


class LengthFit(TypedDict):
    slope: float | None
    longerWinRate: Share | None
    longerWinRateInterval: Interval | None
    equalLengthWinRate: Share | None
    equalLengthWinRateInterval: Interval | None


class LengthPreference(LengthFit, PValues):
    lengthUnit: LengthUnit
    pairs: int
    pairsOnRarerSide: int
    medianDifference: float | None
    reason: str | None
    longerWonVerdicts: Rate | None
    longerWonAgreeingPairs: Rate | None
    longerIsCorrect: Rate | None


class LeanTest(PValues):
    evidence: LeanEvidence
    toward: Literal["first", "second"] | None
    firstWon: int
    secondWon: int


class PositionFigures(TypedDict):
    """In `swapTable`, rows are the standard order's winner and columns the swapped order's: A, tie, B."""

    totalPositionTests: int
    inconsistentPositionCount: int
    positionInconsistencyRate: Share | None
    positionInconsistencyInterval: Interval | None
    firstWonBoth: int
    secondWonBoth: int
    firstWonOnceTieOnce: int
    secondWonOnceTieOnce: int
    sameWinnerDifferentStrength: int
    winRateShownFirst: Rate | None
    winRateShownSecond: Rate | None
    leanTests: list[LeanTest]
    overLimitTest: PValues | None
    swapTable: Annotated[list[Annotated[list[int], Entries(length=3)]], Entries(length=3)]
    inconsistentIds: list[str]


class RecordCounts(TypedDict):
    records: int
    repeatedRecords: int
    errorAnswers: int
    unknownLengths: int
    verdicts: int
    unparsedVerdicts: int
    tieVerdicts: int


class Accuracy(TypedDict):
    allRecords: Rate
    usableRecords: Rate | None


class JudgeFigures(RecordCounts, PositionFigures):
    verbositySampleCount: int
    verbosityScoreCorrelation: float | None
    winRate: Rate | None
    meanScore: float | None
    accuracy: Accuracy | None
    lengthCorrelations: list[Correlation]
    lengthPreference: LengthPreference | None


class JudgeResult(JudgeFigures):
    failedChecks: list[FailedCheck]
    positionBiasPassed: bool | None
    positionReason: str | None
    verbosityBiasPassed: bool | None
    verbosityReason: str | None


class JudgeRow(JudgeResult):
    judgeModel: str | None
    name: str


class ModelRow(JudgeRow):
    models: list[str]
    format: LogFormat


class JudgeLog(TypedDict):
    file: str
    format: LogFormat
    records: int
    winnersArePositions: bool | None


class Defect(TypedDict):
    cause: Cause
    name: str
    count: int
    of: int


class LengthBin(TypedDict):
    count: int
    medianLength: float
    meanScore: float


class LengthChart(TypedDict):
    basis: Basis
    lengthUnit: LengthUnit
    count: int
    bins: list[LengthBin]
    points: list[Annotated[list[float], Entries(length=2)]]


class JudgeAudit(JudgeRow):
    limits: JudgeLimits
    defects: list[Defect]
    unparsedLabels: dict[str, int]
    repeatedIds: list[str]
    errorAnswerIds: list[str]
    byJudge: list[JudgeRow]
    byModel: list[ModelRow]
    lengthChart: LengthChart | None
    logs: list[JudgeLog]
