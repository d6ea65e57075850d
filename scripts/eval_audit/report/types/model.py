"""The report's `modelAudit` and `scoreImpact`."""

from typing import Annotated, Literal, TypedDict, final, get_args

from ...shapes import Added, Interval, Share
from .judge import PValues
from .leaks import State

Outcome = Literal["evidence", "not_detected"] | None
DecidingScore = Literal[
    "score", "controlAdjusted", "logLikelihood", "referenceAdjusted", "minK", "minKPlusPlus"
]
ScoreName = Literal[DecidingScore, "meanTokenLogprob", "zlibRatio"]
TestName = Literal[DecidingScore, "ordering"]
Role = Literal["benchmark", "fresh"]
ScoreGroup = Literal["all", "clean", "leaked", "suspect", "unassessed"]

DECIDING: tuple[DecidingScore, ...] = get_args(DecidingScore)
SCORE_NAMES: tuple[ScoreName, ...] = get_args(ScoreName)
TEST_NAMES: dict[TestName, str] = {
    "score": "score",
    "controlAdjusted": "score less the control model's",
    "logLikelihood": "log-likelihood",
    "referenceAdjusted": "gain over the reference model",
    "minK": "Min-K%",
    "minKPlusPlus": "Min-K%++",
    "ordering": "ordering",
}


class ResultSource(TypedDict):
    file: str
    rows: int
    columns: dict[str, str]
    ignoredColumns: list[str]
    filter: str | None


class SetSource(ResultSource):
    role: str


class TestResult(PValues):
    test: TestName
    outcome: Outcome
    reason: str | None


class GapFigures(TypedDict):
    gap: float
    gapInterval: Interval
    t: float
    degreesOfFreedom: float
    pValue: Share
    method: Literal["welch", "permutation"]
    minimumDetectableGap: float
    auc: Share
    tprAt5PercentFpr: Share | None
    tprReason: str | None
    benchmarkMean: float
    freshMean: float
    benchmarkCount: int
    freshCount: int


class Roc(TypedDict):
    fpr: list[Share]
    tpr: list[Share]


class Histogram(TypedDict):
    edges: list[float]
    benchmark: list[int]
    fresh: list[int]


@final
class ChartedGap(GapFigures):
    roc: Roc
    histogram: Histogram


class FractionGap(GapFigures):
    fraction: Share


class Gaps(TypedDict):
    score: ChartedGap | None
    controlAdjusted: Annotated[ChartedGap | None, Added()]
    logLikelihood: ChartedGap | None
    referenceAdjusted: ChartedGap | None
    minK: ChartedGap | None
    minKPlusPlus: ChartedGap | None
    meanTokenLogprob: ChartedGap | None
    zlibRatio: ChartedGap | None


class TextDifference(TypedDict):
    """`feature` is what differs most, and the shares are of the texts that have it."""

    pValue: Share
    differs: bool
    feature: str
    benchmarkShare: Share
    freshShare: Share


class FreshSet(Gaps):
    outcome: Outcome
    assumption: str
    benchmarkCount: int
    freshCount: int
    referenceGapPValue: Share | None
    textDifference: Annotated[TextDifference | None, Added()]
    reasons: dict[str, str]
    inOneSetOnly: list[DecidingScore]
    minKByFraction: list[FractionGap]
    notFreshIds: list[str]
    leftOutIds: dict[Role, list[str]]


class OrderGap(TypedDict):
    gap: float
    minimumDetectableGap: float | None


class OrderFigures(OrderGap):
    shardCount: int
    pValue: Share | None
    t: float | None
    tTestPValue: Share | None


class OrderedFile(OrderFigures, PValues):
    name: str


class Control(TypedDict):
    pValue: Share | None
    prefersPublishedOrder: bool | None


@final
class OrderingResult(OrderFigures):
    outcome: Outcome
    reason: str | None
    assumption: str
    tReason: str | None
    fewestShuffles: int
    control: Control | None
    orderWarnings: list[str]
    files: list[OrderedFile]
    shardDifferences: list[float]


class ScoredItem(TypedDict):
    id: str
    score: float | None
    controlAdjusted: Annotated[float | None, Added()]
    logLikelihood: float | None
    referenceAdjusted: float | None
    minK: float | None
    minKPlusPlus: float | None
    meanTokenLogprob: float | None
    zlibRatio: float | None
    minKByFraction: dict[str, float | None]


class FamiliarItem(TypedDict):
    id: str
    value: float
    scanStatus: State


class Ranking(TypedDict):
    count: int
    rankedBy: DecidingScore | None
    unassessedCount: int
    omittedCount: int
    highestNotFoundByScan: list[FamiliarItem] | None
    items: list[ScoredItem]


class ModelAudit(TypedDict):
    model: str | None
    outcome: Outcome
    unassessedReason: str | None
    alpha: Share
    correctedAlpha: Share
    minKFraction: Share
    tests: list[TestResult]
    skippedTokenCount: int
    joinProblem: str | None
    sources: list[SetSource]
    freshSet: FreshSet | None
    ordering: OrderingResult | None
    itemScores: Ranking | None


class MeanScore(TypedDict):
    count: int
    score: float | None
    interval: Interval | None


class ImpactFigures(TypedDict):
    score: float | None
    cleanScore: float | None
    leakedScore: float | None
    inflation: float | None
    inflationInterval: Interval | None
    reason: str | None
    intervalMethod: Literal["wilson", "t"]
    groups: dict[ScoreGroup, MeanScore]
    backgroundCountedAsClean: int
    unscoredItems: Annotated[int, Added()]


class BenchmarkImpact(ImpactFigures):
    name: str


class ScoreImpact(ImpactFigures):
    """`source` is the first of `sources`."""

    benchmarks: Annotated[list[BenchmarkImpact], Added()]
    itemsInSeveralFiles: Annotated[int, Added()]
    source: ResultSource
    sources: Annotated[list[ResultSource], Added()]


def figures_of(model: ModelAudit, test: TestResult) -> ChartedGap | OrderingResult | None:
    name, fresh_set = test["test"], model["freshSet"]
    return model["ordering"] if name == "ordering" else fresh_set.get(name) if fresh_set else None
