"""One adapter for each harness's log. Each turns a record into verdicts about candidates, not positions."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ...evidence.judge import TIE, Judged, Verdict
from ...shapes import LARGEST_NUMBER, as_id, mismatch
from ..item_values import text_of
from .alpaca_eval import alpaca_eval
from .answers import AnswerLengths, answer_markers, conversation_markers, lengths_in, lengths_of
from .entries import Entry, LogRow, failure_label
lazy from ...report.types.judge import LogFormat

_MT_WINNERS = {"model_1": 0.0, "model_2": 1.0, "tie": TIE}
_BATTLE_WINNERS = {"model_a": 0.0, "model_b": 1.0, **dict.fromkeys(("tie", "tie (bothbad)", "both_bad"), TIE)}
_GRADE = re.compile(r"\s*\d{1,3}(?:\.\d+)?\s*").fullmatch
_TURN_2 = (2, "2")
_MT_PAIR = answer_markers("[", "]", "Assistant A", "Assistant B")
_MT_PAIR_TURN_2 = conversation_markers("Assistant A", "Assistant B")
_MT_SINGLE = answer_markers("[", "]", "Assistant")
_MT_SINGLE_TURN_2 = conversation_markers("Assistant A")
_ARENA = answer_markers("<|", "|>", "Assistant A", "Assistant B")

# The score of whichever answer was shown second.
_SCREEN_LABELS = {
    **dict.fromkeys(("A>>B", "A>B", "B<<A", "B<A"), 0.0),
    **dict.fromkeys(("A=B", "B=A"), TIE),
    **dict.fromkeys(("B>>A", "B>A", "A<<B", "A<B"), 1.0),
}
_SWAPPED_LABELS = {label: 1 - score for label, score in _SCREEN_LABELS.items()}
_STRONG_LABELS = ("A>>B", "B>>A", "A<<B", "B<<A")


def mtbench_pair(row: LogRow) -> Entry:
    games = 1 if "m1_score" in row else 2
    verdicts = (_verdict(row["g1_winner"], _MT_WINNERS), _verdict(row["g2_winner"], _MT_WINNERS))[:games]
    if games == 1:  # two separate gradings, whose one winner is written to both games
        first, second = _graded_answer(row, "g1_user_prompt"), _graded_answer(row, "g2_user_prompt")
        answers = first[0] and second[0] and first[0] + second[0], first[1] or second[1]
    else:
        markers = _MT_PAIR_TURN_2 if row.get("turn") in _TURN_2 else _MT_PAIR
        answers = lengths_in(row.get("g1_user_prompt"), markers)
    return (_mt_judge(row), row.get("model_1"), row.get("model_2")), Judged(_mt_id(row), verdicts, *answers)


def mtbench_single(row: LogRow) -> Entry:
    score = row["score"]
    if score is not None and (type(score) not in (int, float) or abs(score) > LARGEST_NUMBER):
        raise mismatch("score", score, "a number from 1 to 10, or -1 for a failure")
    verdict = float(score) if score is not None and score >= 0 else failure_label(score)
    answers = _graded_answer(row, "user_prompt")
    return (_mt_judge(row), row["model"]), Judged(_mt_id(row), (verdict,), *answers)


def _graded_answer(row: LogRow, key: str) -> AnswerLengths:
    return lengths_in(row.get(key), _MT_SINGLE_TURN_2 if row.get("turn") in _TURN_2 else _MT_SINGLE)


def _mt_judge(row: LogRow) -> Any:
    judge = row.get("judge")  # the model, then the prompt, which differs by question and turn
    return judge[0] if type(judge) is list and judge else judge


def _mt_id(row: LogRow) -> str | None:
    question, turn = as_id(row["question_id"]), row.get("turn", 1)
    return question and (question if turn in (1, "1", None) else f"{question} turn {turn}")


def arena_hard_v01(row: LogRow) -> Entry:
    games = _games(row, "games")
    return _arena_hard(row, row["question_id"], games, games[0].get("user_prompt"))


def arena_hard_v2(row: LogRow) -> Entry:
    games = _games(row, "games")
    messages = games[0].get("prompt")
    last = messages[-1] if type(messages) is list and messages else None
    return _arena_hard(row, row["uid"], games, last.get("content") if type(last) is dict else None)


def _arena_hard(row: LogRow, question: Any, games: list[LogRow], prompt: Any) -> Entry:
    first, second = games[0].get("score"), games[-1].get("score")
    lengths, has_error = lengths_in(prompt, _ARENA)
    strength_differs = (first in _STRONG_LABELS) != (second in _STRONG_LABELS)
    verdicts = _remapped(first, second)[: len(games)]
    judged = Judged(as_id(question), verdicts, lengths, has_error, None, strength_differs)
    return (row.get("judge"), row.get("baseline", "baseline"), row["model"]), judged


def judgebench(row: LogRow) -> Entry:
    games = _games(row, "judgments")
    judge = row.get("judge_name") if any(games) else None  # only a call that succeeded names the model
    labels = []
    for game in games:
        details = game.get("judgment")
        details = details if type(details) is dict else {}
        if details.get("judge_model"):
            judge = f"{details['judge_model']} ({row.get('judge_name')})"
        scores = details.get("scores", game.get("scores"))
        # A reward model's equal scores are written B>A in both games, which would look like a lean.
        is_tie = type(scores) is list and len(scores) == 2 and scores[0] == scores[1] is not None
        labels.append("A=B" if is_tie else game.get("decision"))
    label = row.get("label")
    if label not in ("A>B", "B>A", None):
        raise mismatch("label", label, "A>B or B>A")
    answers = lengths_of(row["response_A"], row["response_B"])
    verdicts, truth = _remapped(labels[0], labels[-1])[: len(games)], _SCREEN_LABELS.get(label or "")
    judged = Judged(as_id(row.get("pair_id")), verdicts, *answers, truth=truth)
    return (judge, row.get("response_model")), judged


def wildbench_score(row: LogRow) -> Entry:
    score, answer = row["score"], row.get("model_output")
    verdict = float(score) if _GRADE(f"{score}") else failure_label(score)
    lengths, has_error = lengths_of(answer, answer)
    return (None, row["model_test"]), Judged(
        as_id(row["session_id"]), (verdict,), lengths and lengths[:1], has_error
    )


def wildbench_pair(row: LogRow) -> Entry:
    first, second, outputs = row["model_A"], row["model_B"], row.get("model_outputs")
    if type(first) is not str or type(second) is not str:
        raise mismatch("model_A and model_B", [first, second], "names")
    verdict = _verdict(row["winner"], {first: 0.0, second: 1.0, "tie": TIE})
    answers = lengths_of(outputs.get(first), outputs.get(second)) if type(outputs) is dict else (None, False)
    return (None, first, second), Judged(as_id(row["session_id"]), (verdict,), *answers, 1)


def arena_battle(row: LogRow) -> Entry:
    """Its `judge` is one voter among thousands, and only tells votes on one question apart."""
    question = as_id(row.get("question_id", row.get("id")))
    name = question and f"{question} turn {row.get('turn')} by {row.get('judge')}"
    answers = lengths_of(_replies(row.get("conversation_a")), _replies(row.get("conversation_b")))
    judged = Judged(name, (_verdict(row["winner"], _BATTLE_WINNERS),), *answers, 1)
    return (None, row["model_a"], row["model_b"]), judged


def _replies(conversation: Any) -> str | None:
    if type(conversation) is not list:
        return None
    turns = (turn for turn in conversation if type(turn) is dict and turn.get("role") == "assistant")
    return "".join([text_of(turn.get("content")) for turn in turns])


def _games(row: LogRow, key: str) -> list[LogRow]:
    """A failed call leaves null for the whole game."""
    games = row[key]
    if type(games) is list and 1 <= len(games) <= 2:
        if type(games[0]) is type(games[-1]) is dict:
            return games
        if all(game is None or type(game) is dict for game in games):
            return [game or {} for game in games]
    raise mismatch(key, games, "a list of one or two objects")


def _remapped(first: Any, second: Any) -> tuple[Verdict, Verdict]:
    """The second game shows candidate 2 first, so its label means the opposite."""
    return _verdict(first, _SCREEN_LABELS), _verdict(second, _SWAPPED_LABELS)


def _verdict(label: Any, known: dict[str, float]) -> Verdict:
    return known[label] if type(label) is str and label in known else failure_label(label)


class Harness(NamedTuple):
    """A log is this harness's when its first record has all of `keys`."""

    name: LogFormat
    title: str
    keys: tuple[str, ...]
    read: Callable[[LogRow], Entry]
    pairwise: bool = True


HARNESSES = (
    Harness("mtbench_pair", "MT-Bench pairwise", ("question_id", "g1_winner", "g2_winner"), mtbench_pair),
    Harness("alpaca_eval", "AlpacaEval 1 and 2", ("output_1", "output_2", "preference"), alpaca_eval),
    Harness("arena_hard_v01", "Arena-Hard v0.1", ("question_id", "model", "games"), arena_hard_v01),
    Harness("arena_hard_v2", "Arena-Hard v2", ("uid", "model", "games"), arena_hard_v2),
    Harness("judgebench", "JudgeBench", ("response_A", "response_B", "judgments"), judgebench),
    Harness("wildbench_pair", "WildBench pairwise", ("session_id", "model_A", "model_B"), wildbench_pair),
    Harness(
        "wildbench_score", "WildBench score", ("session_id", "model_test", "score"), wildbench_score, False
    ),
    Harness("arena_battles", "arena battles", ("model_a", "model_b", "winner"), arena_battle),
    Harness("mtbench_single", "MT-Bench single", ("question_id", "model", "score"), mtbench_single, False),
)
