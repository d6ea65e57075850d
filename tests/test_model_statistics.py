"""The model tests' statistics against SciPy 1.18's values, plain oracles and simulation."""

import itertools
import math
import random
import statistics

import pytest

from eval_audit.evidence.model import ScoredShard
from eval_audit.measure.model.shard_tests import exact_test, fisher
from eval_audit.measure.model.two_sample import gap_test
from eval_audit.measure.stats import t_upper_tail
from model_cases import false_alarms, normal, rows, section


@pytest.mark.parametrize(
    ("t", "degrees", "tail"),
    [
        (8, 49, 9.552719776477738e-11),
        (15, 49, 3.016196461214945e-20),
        (40, 49, 2.2273281630139934e-39),
        (7000000.0, 49, 5.670174066751035e-296),
        (2.5, 1, 0.12111894159084341),
        (1e150, 1, 3.183098861837907e-151),
        (3, 2.5, 0.036288047774515914),
        (37, 1000000.0, 9.149865430900699e-300),
        (1.8, 200000.0, 0.03593107229778212),
        (2, 10000000.0, 0.02275014544592148),
        (-1.5, 7, 0.911350756505015),
    ],
)
def test_t_tail_matches_scipy(t, degrees, tail):
    assert t_upper_tail(t, degrees) == pytest.approx(tail, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("p_values", "combined"),
    [
        ([0.01, 0.2, 0.5], 0.03176629677613493),
        ([1e-160, 1e-144, 0.3], 7.3960735936234e-300),
        ([0.5] * 57, 0.9948039136668074),
        ([1e-5] * 57, 8.753721013410792e-203),
    ],
)
def test_fisher_matches_scipy(p_values, combined):
    assert fisher(p_values) == pytest.approx(combined, rel=1e-9, abs=0)


def plain_t(first, second):
    square = statistics.variance(first) / len(first) + statistics.variance(second) / len(second)
    gap = statistics.mean(first) - statistics.mean(second)
    return gap / math.sqrt(square) if square else math.copysign(math.inf, gap)


@pytest.mark.parametrize("seed", range(8))
def test_permuted_t_counts_every_split(seed):
    rng = random.Random(seed)
    size = 3 + seed % 4
    pool = [rng.choice((-0.1, -0.2, -0.3, -0.7, -4.1)) for _ in range(9)]
    first, second = sorted(pool[:size]), sorted(pool[size:])
    splits = [
        plain_t([pool[at] for at in places], [pool[at] for at in range(9) if at not in places])
        for places in itertools.combinations(range(9), size)
    ]
    test = gap_test(first, second, 0)
    assert test.p_value == sum(t >= plain_t(first, second) - 1e-9 for t in splits) / len(splits)
    assert test.floor == pytest.approx(sum(t >= max(splits) - 1e-9 for t in splits) / len(splits))


def test_sampled_permutations_agree_with_the_hypergeometric_tail():
    right = sum(math.comb(41, k) * math.comb(39, 30 - k) for k in range(19, 31)) / math.comb(80, 30)
    test = gap_test([0.0] * 11 + [1.0] * 19, [0.0] * 28 + [1.0] * 22, 0)
    assert test.p_value == pytest.approx(right, abs=0.01)


@pytest.mark.parametrize("seed", range(8))
def test_exact_ordering_test_counts_every_draw(seed):
    rng = random.Random(seed)
    tenths = [[rng.randrange(-9000 * shard - 6, -9000 * shard) for _ in range(5)] for shard in range(4)]
    sums = [sum(draw) for draw in itertools.product(*tenths)]
    shards = [ScoredShard(pool[0] / 10, [score / 10 for score in pool[1:]]) for pool in tenths]
    p_value, floor = exact_test(shards, rng)
    assert p_value == pytest.approx(sum(total >= sums[0] for total in sums) / len(sums))
    assert floor == pytest.approx(sums.count(max(sums)) / len(sums))


def coin_shards(wins, count):
    """One shuffle a shard makes the test a sign test, whose tail is binomial."""
    shards = [ScoredShard(-10.0, [-11.0 if at < wins else -9.0]) for at in range(count)]
    return shards, sum(math.comb(count, k) for k in range(wins, count + 1)) / 2**count


def test_sampled_ordering_test_agrees_with_the_binomial_tail():
    shards, tail = coin_shards(24, 40)
    assert exact_test(shards, random.Random(0))[0] == pytest.approx(tail, abs=0.012)


@pytest.mark.parametrize("wins", [85, 95, 100])
def test_a_tail_too_thin_to_sample_is_bounded_from_above(wins):
    shards, tail = coin_shards(wins, 100)
    assert tail * (1 - 1e-9) <= exact_test(shards, random.Random(0))[0] <= 20 * tail


@pytest.mark.parametrize(
    "case",
    [
        ("skewed left", (100, 400), 0, 0, 0.97),
        ("skewed right", (4, 8), 3, 9),
        ("tied", (5, 6), 3, 9),
        ("skewed right", None, 4, 9),
    ],
)
def test_false_alarms_stay_within_sampling_error(case):
    runs = 300
    assert 0 < false_alarms(runs, *case) <= 0.05 + 2.5 * math.sqrt(0.05 * 0.95 / runs)


def test_the_detectable_gap_is_found_four_times_in_five():
    def compare(seed, gap):
        return section(
            benchmarkItems=rows("b", logLikelihood=normal(seed, 100, gap - 5)),
            freshItems=rows("f", logLikelihood=normal(seed + 1000, 100)),
        )

    gap = statistics.mean(
        compare(seed, 0)["freshSet"]["logLikelihood"]["minimumDetectableGap"] for seed in range(20)
    )
    assert 0.73 < sum(compare(seed, gap)["outcome"] == "evidence" for seed in range(300)) / 300 < 0.87
