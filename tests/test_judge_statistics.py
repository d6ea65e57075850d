"""The judge's statistics against SciPy's values, plain oracles and simulated judges."""

import itertools
import math
import random

import pytest

from eval_audit.evidence.judge import Judged
from eval_audit.measure.stats import at_least, fisher_exact
from judge_logs import audit_log, verbosity_samples
from judge_simulation import judged_once, scenarios, section_in_process, share_flagged

_draw = random.Random(5)
# Skewed like real answers, and candidate 2 is the longer in about four pairs of five.
LENGTHS = [(int(_draw.lognormvariate(6, 0.7)), int(_draw.lognormvariate(6.8, 0.7))) for _ in range(800)]


def pairs(*points):
    return [Judged(None, (float(score),), (1000, 1000 + difference)) for difference, score in points]


def simulated(count, seed=0, lengths=LENGTHS, **pulls):
    draw = random.Random(seed)
    return [judged_once(draw, pair, **pulls) for pair in draw.choices(lengths, k=count)]


def fit_of(records, **settings):
    section = section_in_process({"new": records}, **settings)
    return section["lengthPreference"], section["verbosityBiasPassed"]


def test_correlations_match_scipy(tmp_path):
    points = zip([120, 80, 300, 300, 45, 500, 210, 150], [6, 7, 8, 6, 2, 9, 7, 7])
    [found] = audit_log(tmp_path, verbosity_samples(*points))["judgeAudit"]["lengthCorrelations"]
    assert (found["pearson"], found["pValue"]) == pytest.approx((0.6967374512675479, 0.054829124443869726))
    assert found["pearsonInterval"] == pytest.approx([-0.0155894714677527, 0.9399307034453536])
    assert found["spearman"] == pytest.approx(0.67304470273332)
    assert found["spearmanInterval"] == pytest.approx([-0.15321964, 0.94544441])


@pytest.mark.parametrize(
    ("table", "p_value"),
    [
        ((8, 2, 1, 5), 0.048951048951048966),
        ((3, 9, 7, 4), 0.14712612733880737),
        ((90, 310, 47, 357), 5.617876115795589e-05),
        ((5, 5, 5, 5), 1),
        ((5000, 4000, 4000, 5000), 2.945679173669074e-50),
    ],
)
def test_fisher_matches_scipy(table, p_value):
    assert fisher_exact(*table) == pytest.approx(p_value, rel=1e-8, abs=0)


def test_the_binomial_tail_matches_its_sum():
    for trials, chance in itertools.product((1, 7, 80), (0, 0.15, 0.5, 1)):
        terms = [math.comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in range(trials + 1)]
        for count in range(trials + 1):
            assert at_least(count, trials, chance) == pytest.approx(sum(terms[count:]), rel=1e-9, abs=0)


def test_the_fit_matches_scipys_optimiser():
    """The same penalised likelihood, minimised by BFGS, with the full inverse Hessian for the intervals."""

    def point(at, model):
        spread = (at * 37 + model * 11) % 101
        return spread - 30 - 20 * model, spread + at * 53 % 120 > 90 + 30 * model if at % 7 else 0.5

    groups = {str(model): pairs(*(point(at, model) for at in range(60 + 30 * model))) for model in (0, 1)}
    fit = section_in_process(groups)["lengthPreference"]
    assert (fit["slope"], fit["equalLengthWinRate"]) == pytest.approx((0.8147656, 0.49648136))
    assert fit["longerWinRateInterval"] == pytest.approx([0.60704072, 0.76757013])
    assert fit["equalLengthWinRateInterval"] == pytest.approx([0.40954922, 0.58362676])


@pytest.mark.parametrize("wins_when_longer", [4, 6, 8])
def test_the_p_value_follows_the_exact_shuffle_on_a_lopsided_log(wins_when_longer):
    """With two lengths and two scores, shuffling is hypergeometric. 20 of 300 are longer, and 30 win."""
    longer = [(50, at < wins_when_longer) for at in range(20)]
    shorter = [(-50, at < 30 - wins_when_longer) for at in range(280)]
    chances = [math.comb(20, k) * math.comb(280, 30 - k) / math.comb(300, 30) for k in range(21)]
    p_value = fit_of(pairs(*longer, *shorter))[0]["pValue"]
    assert 2 * sum(chances[wins_when_longer + 1 :]) < p_value < 2 * sum(chances[wins_when_longer:])


def test_the_win_rate_at_equal_length_recovers_a_models_own_strength():
    lengths = [(100, 400)] * 4 + [(400, 100)]
    section = section_in_process({"new": simulated(5000, lengths=lengths, length=0.7, strength=0.4)})
    low, high = section["lengthPreference"]["equalLengthWinRateInterval"]
    assert low < 0.4 < high < 0.45 < section["winRate"]["share"]
    assert section["lengthPreference"]["longerWinRate"] == pytest.approx(0.7, abs=0.02)


def test_a_few_huge_answers_cannot_swamp_the_fit():
    records = simulated(300, length=0.7)
    fit, passed = fit_of(records + pairs(*[(10**7, 0)] * 3))
    assert passed is False
    assert fit["longerWinRate"] == pytest.approx(fit_of(records)[0]["longerWinRate"], abs=0.02)


def test_a_judge_that_always_picks_the_longer_has_a_finite_fit():
    fit, passed = fit_of(pairs(*((second - first, second > first) for first, second in LENGTHS)))
    assert passed is False
    assert 0.99 < fit["longerWinRate"] < 1


def test_a_significant_effect_must_also_be_large_enough():
    records = simulated(20_000, length=0.53)
    fit, passed = fit_of(records)
    assert (fit["pValue"] < 1e-6, passed) == (True, True)
    assert fit_of(records, maxAllowedLongerWinRate=0.51)[1] is False


def test_a_preference_for_the_shorter_answer_does_not_fail():
    fit, passed = fit_of(simulated(300, length=0.25))
    assert (fit["longerWinRate"] < 0.35, passed) == (True, True)


def test_identical_answers_do_not_make_a_longer_better_model_look_favoured():
    records = simulated(1000, strength=0.85)
    assert fit_of(records + pairs(*[(0, 0.5)] * 300)) == (fit_of(records)[0], True)


def test_a_longer_better_model_among_others_is_no_length_effect():
    groups = {
        "long": simulated(400, 1, strength=0.75),
        "short": simulated(400, 2, [pair[::-1] for pair in LENGTHS], strength=0.25),
    }
    section = section_in_process(groups)
    assert section["lengthPreference"]["longerWonVerdicts"]["share"] > 0.6
    assert section["verbosityBiasPassed"] is True


@pytest.mark.parametrize(
    ("records", "reason"),
    [
        (pairs((5, 1), (-5, 1), (9, 0), (-9, 0)), "fewer than 10"),
        (pairs(*[(5, 1), (-5, 1), (9, 0), (-9, 0)] * 3), "too few pairs to show"),
        (pairs(*((1 + at // 10, at % 10 < 7) for at in range(3000))), "cannot be told apart"),
    ],
)
def test_a_fit_that_could_miss_a_preference_does_not_pass(records, reason):
    section = section_in_process({"new": records})
    assert section["verbosityBiasPassed"] is None
    assert reason in section["verbosityReason"]


@pytest.mark.parametrize("scenario", scenarios(LENGTHS))
def test_simulated_judges(scenario):
    if scenarios(LENGTHS)[scenario][1]:
        assert share_flagged(LENGTHS, scenario, runs=100, seed=1) >= 0.95
    else:
        assert share_flagged(LENGTHS, scenario, runs=400, seed=1) <= 0.05


@pytest.mark.parametrize("scenario", ["length blind, better", "position blind, twice, better"])
def test_ten_models_raise_no_more_false_alarms_than_one(scenario):
    assert share_flagged(LENGTHS, scenario, runs=150, seed=2, models=10) <= 0.05
