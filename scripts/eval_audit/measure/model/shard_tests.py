"""Does a model prefer the published order of one file to shuffles of it? (Oren et al. 2023)"""

import math
from collections.abc import Sequence
from operator import mul
from random import Random
from typing import NamedTuple

from ...evidence.model import ScoredShard
from .two_sample import DRAWS, TINIEST, mean_and_variance, upper_tail


class ShardTest(NamedTuple):
    """`chance_variance` is that of the summed differences where the order makes no difference."""

    differences: list[float]
    t: float | None
    t_p_value: float | None
    p_value: float
    floor: float
    chance_variance: float


def shard_test(shards: Sequence[ScoredShard], rng: Random) -> ShardTest:
    moments = [mean_and_variance(shard.shuffled) for shard in shards]
    differences = [shard.canonical - mean for shard, (mean, _) in zip(shards, moments)]
    mean, variance = mean_and_variance(differences)
    t = mean / math.sqrt(variance) * math.sqrt(len(shards)) if variance else None
    # A lone shuffle has no variance of its own; the difference then stands in for it.
    chance_variance = math.fsum(
        spread * (1 + 1 / len(shard.shuffled)) if len(shard.shuffled) > 1 else difference**2
        for shard, (_, spread), difference in zip(shards, moments, differences)
    )
    p_value, floor = exact_test(shards, rng)
    t_p_value = None if t is None else upper_tail(t, len(shards) - 1)
    return ShardTest(differences, t, t_p_value, p_value, floor, chance_variance)


def exact_test(shards: Sequence[ScoredShard], rng: Random) -> tuple[float, float]:
    """The chance that one order drawn from each shard's scores does as well as the published ones.

    Returns it with the least that it could be. For one shard it is (1 + shuffles as high) / (1 + shuffles).
    """
    # Measured from the published order, the question is whether the sum of the draws reaches 0.
    pools = [[0.0, *(score - shard.canonical for score in shard.shuffled)] for shard in shards]
    pools = [sorted(pool) for pool in pools if any(pool)]
    floor = max(TINIEST, math.prod(pool.count(pool[-1]) / len(pool) for pool in pools))
    # Ties count against the finding, however the sums round.
    bar = -1e-13 * math.fsum(abs(shard.canonical) for shard in shards)
    if len(pools) == 1 or math.prod(map(len, pools)) <= 10 * DRAWS:
        sums = [0.0]
        for pool in pools:
            sums = [so_far + score for so_far in sums for score in pool]
        return sum(total >= bar for total in sums) / len(sums), floor
    sums = [0.0] * DRAWS
    for start in range(0, len(pools), 64):
        sums = list(map(sum, zip(sums, *(rng.choices(pool, k=DRAWS) for pool in pools[start : start + 64]))))
    reached = sum(total >= bar for total in sums)
    p_value = (1 + reached) / (1 + DRAWS)
    return max(floor, p_value if reached else min(p_value, _chernoff_bound(pools))), floor


def _chernoff_bound(pools: Sequence[Sequence[float]]) -> float:
    """An upper bound on the chance that the draws sum to 0 or more, for tails too thin to sample.

    Any tilt gives a true bound. The best makes the tilted draws sum to 0 on average.
    """
    scale = max(pool[-1] - pool[0] for pool in pools)
    below_top = [[(score - pool[-1]) / scale for score in pool] for pool in pools]
    top = math.fsum(pool[-1] for pool in pools) / scale
    low, high, best = -10.0, 20.0, 0.0
    for _ in range(14):
        middle = (low + high) / 2
        tilt = 2**middle
        log_bound, expected = tilt * top, top
        for pool in below_top:
            weights = [math.exp(tilt * score) for score in pool]
            total = math.fsum(weights)
            log_bound += math.log(total / len(pool))
            expected += math.fsum(map(mul, weights, pool)) / total
        best = min(best, log_bound)
        low, high = (middle, high) if expected < 0 else (low, middle)
    return math.exp(best)


def fisher(p_values: Sequence[float]) -> float:
    """Fisher's method for independent p-values: the chi-squared tail, which is a finite sum here."""
    half = -math.fsum(map(math.log, p_values))
    if len(p_values) == 1 or not half:
        return p_values[0]
    terms = [k * math.log(half) - math.lgamma(k + 1) - half for k in range(len(p_values))]
    top = max(terms)
    return min(1.0, max(TINIEST, math.exp(top + math.log(math.fsum(math.exp(term - top) for term in terms)))))
