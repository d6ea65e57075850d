"""A model's results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

lazy from ..report.types.model import ResultSource, Role, SetSource

# A value for each item of a set. None is one that the item lacks.
Column = list[float | None]


def has_values(column: Sequence[object]) -> bool:
    return any(value is not None for value in column)


class Tokens(NamedTuple):
    """An item's usable tokens. `means` and `deviations` line up with `logprobs`, or are empty."""

    logprobs: list[float]
    means: list[float]
    deviations: list[float]
    skipped: int


class Logged(NamedTuple):
    """An item as a harness's log has it. `own_id` is None where the log only counts its rows."""

    question: str
    own_id: str | None
    row: Any


class Results(NamedTuple):
    """One set's results, a list for each field."""

    ids: list[str]
    has_ids: bool
    score: Column
    log_likelihood: Column
    reference: Column
    tokens: list[Tokens | None]
    text: list[str | None]
    source: ResultSource
    control: Column  # the scores of a model that cannot have seen the items
    logged: list[Logged] | None = None
    from_harness: bool = False
    model: str | None = None


class ScoredShard(NamedTuple):
    canonical: float
    shuffled: list[float]


class Ordering(NamedTuple):
    """The shards of one benchmark file."""

    name: str
    shards: list[ScoredShard]


PLAN_VERSION = 1


class ItemScores(NamedTuple):
    """The mean score of each item that has one, by its number. `averaged` have results in several files."""

    by_item: dict[int, float]
    averaged: int
    sources: list[ResultSource]


class ModelEvidence(NamedTuple):
    model: str | None
    sets: dict[Role, Results]
    sources: list[SetSource]
    orderings: list[Ordering]
    control: list[Ordering]
    order_warnings: list[str]
    join_problem: str | None  # why the results are not those of the items that were searched for
    item_of: list[int]  # for each of the benchmark's results, where they were joined
    item_scores: ItemScores | None
    unscored_logs: list[str]
    is_tested: bool  # for memorisation
    lacks_fresh_set: bool
