"""Per-item scores of how familiar a text is to a model. Higher always means more likely seen."""

import math
import zlib
from collections.abc import Sequence

from ...evidence.model import Column, Results, Tokens, has_values

Scores = dict[str, Column]

SHOWN_FRACTIONS = (0.1, 0.2, 0.3)


def min_k_name(fraction: float) -> str:
    return f"minK@{fraction}"


def item_scores(sets: Sequence[Results], fraction: float) -> list[Scores]:
    """Each set's scores by name. A score that no item of the set has is left out."""
    # A log-likelihood that is given may be a sum, so it is never mixed with means over tokens.
    given = any(has_values(results.log_likelihood) for results in sets)
    scored = []
    for results in sets:
        columns = _token_scores(results, fraction) if has_values(results.tokens) else {}
        likelihood = results.log_likelihood if given or not columns else columns["meanTokenLogprob"]
        columns |= {"score": results.score, "logLikelihood": likelihood}
        if has_values(results.reference):
            columns["referenceAdjusted"] = _less(likelihood, results.reference)
        if has_values(results.control):
            columns["controlAdjusted"] = _less(results.score, results.control)
        # A harness's likelihood is that of the answer, and not of the text.
        if has_values(results.text) and not results.from_harness:
            columns["zlibRatio"] = list(map(_zlib_ratio, likelihood, results.text))
        scored.append({name: column for name, column in columns.items() if has_values(column)})
    return scored


def _less(values: Column, others: Column) -> Column:
    return [None if own is None or other is None else own - other for own, other in zip(values, others)]


def _lowest_means(values: Sequence[float], fractions: Sequence[float]) -> Sequence[float | None]:
    """Min-K% Prob (Shi et al. 2023): the mean of the lowest share of values, and of at least one."""
    ascending = sorted(values)
    if not ascending:
        return [None] * len(fractions)
    means = []
    for fraction in fractions:
        count = int(len(ascending) * fraction + 1e-9) or 1  # 100 * 0.29 is just under 29
        means.append(math.fsum(ascending[:count]) / count)
    return means


def _token_scores(results: Results, fraction: float) -> Scores:
    fractions = list({fraction, *SHOWN_FRACTIONS, 1})
    per_item = [_lowest_means(tokens.logprobs if tokens else [], fractions) for tokens in results.tokens]
    by_fraction = {k: [means[at] for means in per_item] for at, k in enumerate(fractions)}
    return {
        "minK": by_fraction[fraction],
        "minKPlusPlus": [_min_k_plus_plus(t, fraction) if t and t.means else None for t in results.tokens],
        "meanTokenLogprob": by_fraction[1],
        **{min_k_name(k): by_fraction[k] for k in SHOWN_FRACTIONS},
    }


def _min_k_plus_plus(tokens: Tokens, fraction: float) -> float | None:
    """Min-K%++ (Zhang et al. 2024): Min-K% of log-probabilities standardised by the model's own forecast."""
    standardised = [
        (logprob - mean) / deviation
        for logprob, mean, deviation in zip(tokens.logprobs, tokens.means, tokens.deviations)
        if deviation > 1e-50  # where the model was certain, there is no spread to measure by
    ]
    return _lowest_means(standardised, [fraction])[0]


def _zlib_ratio(log_likelihood: float | None, text: str | None) -> float | None:
    if log_likelihood is None or text is None:
        return None
    return log_likelihood / len(zlib.compress(text.encode(errors="replace")))
