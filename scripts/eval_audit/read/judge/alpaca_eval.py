"""AlpacaEval's annotations. It shuffles each pair, and saves the winner but not the order."""

import re
from functools import lru_cache
from random import Random
from typing import Any
from zlib import crc32

from ...evidence.judge import TIE, Judged, Verdict
from ...shapes import mismatch
from .answers import lengths_of
from .entries import Entry, LogRow, failure_label

_CANDIDATES = {"output_1": 1, "output_2": 2}
# In a raw answer, the output that was shown first is m or model_1.
_RANKED_FIRST = re.compile(r"""["'](m|M|model_[12])["'],\s*["']rank["']:\s*1\b""").findall
_FEWEST_TO_CHECK, _MOST_TO_CHECK, _AGREEMENT = 10, 300, 0.95


def alpaca_eval(row: LogRow) -> Entry:
    preference, shown_first = row["preference"], None
    verdict: Verdict
    if preference is not None and type(preference) not in (int, float):
        raise mismatch("preference", preference, "a number from 1 to 2, 0 for a tie, or null")
    if preference is not None and 1 <= preference <= 2:
        verdict = preference - 1.0
        if "raw_completion" in row or "referenced_models" in row:
            shown_first = _shown_first(row, verdict)
    else:
        verdict = TIE if preference == 0 else failure_label(preference)
    lengths, has_error = lengths_of(row["output_1"], row["output_2"])
    names = row.get("annotator"), row.get("generator_1"), row.get("generator_2")
    instruction = row.get("instruction") if type(row.get("instruction")) is str else None
    judged = Judged(instruction, (verdict,), lengths, has_error, shown_first)
    return names, judged


def _shown_first(row: LogRow, verdict: float) -> int | None:
    try:
        if references := row.get("referenced_models"):
            return _CANDIDATES[references["m"]]
        first_won = _first_won(row["raw_completion"])
    except LookupError, TypeError, AttributeError:
        return None
    return None if verdict == TIE or first_won is None else 2 if first_won == (verdict > TIE) else 1


def _first_won(completion: Any) -> bool | None:
    """A judge that reasons first gives its verdict last."""
    if type(completion) is dict and "logprobs" in completion:
        # The emitted token was sampled; the preference follows the likelier one.
        first = second = float("-inf")
        for choice in completion["logprobs"]["content"][-1]["top_logprobs"]:
            if choice["token"] == "m":
                first = choice["logprob"]
            elif choice["token"] == "M":
                second = choice["logprob"]
        return None if first == second else first > second
    winners = _RANKED_FIRST(text := f"{completion}") or text.split()[-1:]
    return (
        {"m": True, "model_1": True, "M": False, "model_2": False}.get(winners[0])
        if len(winners) == 1
        else None
    )


def with_orders(records: list[Judged]) -> list[Judged]:
    """Finishes one judge's records of two models, whose ids are still their whole instructions.

    The default seed's order stands in where a record shows none, if those that do bear it out.
    """
    shown = [record for record in records if record.shown_first and record.id][:_MOST_TO_CHECK]
    agreeing = sum(record.shown_first == _seeded_order(record.id) for record in shown if record.id)
    is_seeded = len(shown) >= _FEWEST_TO_CHECK and agreeing >= _AGREEMENT * len(shown)
    return [
        Judged(
            _short_id(name),
            verdicts,
            lengths,
            error,
            first or (_seeded_order(name) if is_seeded and name else None),
        )
        for name, verdicts, lengths, error, first, _, _ in records
    ]


@lru_cache(maxsize=4096)
def _seeded_order(instruction: str) -> int:
    seed = f"is_switched_outputs{instruction}0".encode(errors="replace")
    return Random(seed).choices([1, 2])[0]


def _short_id(instruction: str | None) -> str | None:
    """A long instruction is cut, with a checksum to keep it apart from its twins."""
    if instruction is None or len(instruction) <= 60:
        return instruction
    return f"{instruction[:50]}… {crc32(instruction.encode(errors='replace')):08x}"
