"""The report, declared once. mypy, the check of a saved report and the JSON Schema all follow these types.

Every key is always written. An `int` is a count, and a dict with literal keys has them all.
"""

from typing import Annotated, Literal, TypedDict

from ...audit_file import Settings
from ...shapes import of_type
from .judge import JudgeAudit
from .leaks import LeakSections
from .model import ModelAudit, ScoreImpact

_Sha256 = Annotated[str, of_type("text", str, type="string", pattern="^[0-9a-f]{64}$")]


class Note(TypedDict):
    code: str
    message: str
    ids: list[str]


class Issue(Note):
    kind: Literal["finding", "gap"]
    remedy: str


class ReportedSettings(Settings):
    verbatimRunLimit: int
    corpusFields: list[str] | None


class Provenance(TypedDict):
    programVersion: str
    normaliser: str
    auditFileSha256: _Sha256 | None
    benchmarkSha256: _Sha256 | None
    settings: ReportedSettings
    ignoredKeys: list[str]


class Report(LeakSections):
    status: Literal["pass", "review"]
    formatVersion: Literal[1]
    evalSuite: str
    version: str | None
    observedAt: str | None
    scope: str
    issues: list[Issue]
    notes: list[Note]
    provenance: Provenance
    canaryProvided: bool
    canaryProtectionVerified: None
    scoreImpact: ScoreImpact | None
    judgeAudit: JudgeAudit | None
    modelAudit: ModelAudit | None


class SavedShard(TypedDict):
    status: Literal["review"]
    issues: list[Issue]
    part: str


class PlanHeader(TypedDict):
    formatVersion: int
    planId: str
    seed: int
    benchmarkItems: int
    freshItems: int
    shards: int
    shuffles: int
    estimatedTokens: int
    orderWarnings: list[str]


class SavedPlan(PlanHeader):
    status: Literal["pass"]
    plan: str
    issues: list[Issue]
    notes: list[Note]


class Refusal(TypedDict):
    status: Literal["invalid"]
    error: str
