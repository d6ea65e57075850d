"""Which fields of a benchmark's rows hold the question, passage, choices, answer and id.

Names decide where they are known, and the data decides the rest.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple, cast

from ..errors import listed, shown
from ..shapes import plain_name
from .item_values import ANSWERS, text_of
from .records import Record
lazy from ..report.types.leaks import ItemFields

# In each tier of question names, two that are both present and differ leave it unclear which is meant.
_QUESTION_TIERS = (
    ("question", "problem", "evalText", "question_stem", "question_content", "turns", "ctx", "goal"),
    ("prompt", "input", "query", "instruction", "sentence"),
    ("text", "problem_statement", "inputs"),
)
_PASSAGES = ("passage", "context", "article", "paragraph", "story")
_CHOICES = ("choices", "options", "endings", "target_scores", "mc1_targets", "multiple_choice_targets")
_IDS = ("id", "instance_id", "task_id", "question_id", "query_id", "unique_id", "Record ID", "uid", "ind")
_CHOICE_COLUMN = re.compile(
    r"[a-j]|(?:choice|option|ending|sol|answer)(?:[a-j]|\d)|correctanswer|incorrectanswer\d"
).fullmatch
# These match plain names.
_LIKE_A_QUESTION = re.compile("question|prompt|problem|quer[yi]|task|instruct").search
_LIKE_AN_ANSWER = re.compile(
    r"(?!.*(?:incorrect|wrong|type|index|test|^is))(?:.*(?:answer|solution|truth)s?|ideal|targets|completion|patch|reftext|result)"
).fullmatch
_AROUND_AN_ITEM = re.compile(
    "answer|solution|expla|rational|reason|cot|hint|test|patch|output|response|completion|target|label|option|choice"
    "|url|source|canary|comment|note|meta|kwargs|function|tool|fail|pass$"
).search
_DESCRIBES_AN_ITEM = re.compile(
    r"categ|subj|topic|type|level|cluster|src|dataset|key|id|title|lang|split|diffic|date|repo|name|year"
).search
_UNCLEAR = "\0"  # stands for several fields that may each be the question
_SAMPLE = 500  # rows by which a field is judged
_PROSE = 4  # words, on average
_SHORT_QUESTION = 16

QUESTIONS = tuple(name for tier in _QUESTION_TIERS for name in tier)
COLUMNS = (*QUESTIONS, *_PASSAGES, *_CHOICES, *ANSWERS, *_IDS)

# By role, the names that options gave.
Wanted = Mapping[str, list[str] | None]


class Roles(NamedTuple):
    """`wordings` put the question in other words. `unused` are long, differ by row, and have no role."""

    fields: ItemFields
    wordings: list[str]
    unused: list[str]


class _Columns:
    def __init__(self, rows: list[dict[str, Any]]) -> None:
        self.rows, self.names = rows, list(dict.fromkeys(chain.from_iterable(rows)))
        self._by_plain_name = {plain_name(name): name for name in reversed(self.names)}
        sample = rows[:: 1 + len(rows) // _SAMPLE]
        self.texts = cache(lambda name: [text_of(row.get(name)) for row in sample])

    def present(self, names: Iterable[str]) -> list[str]:
        return list(filter(None, map(self._by_plain_name.get, map(plain_name, names))))

    def words(self, name: str) -> float:
        """A character of a script without spaces is about half a word."""
        return len(
            re.findall(r"[A-Za-z\u00c0-\u0dff]{2,}|[^\0-\u0dff]{2}", "\n".join(self.texts(name)))
        ) / len(self.texts(name))

    def varies(self, name: str) -> bool:
        first = self.rows[0].get(name)
        return len(self.rows) == 1 or any(row.get(name) != first for row in self.rows)

    def is_long(self, name: str) -> bool:
        return (
            self.varies(name)
            and self.words(name) >= _PROSE
            and len(set(self.texts(name))) > len(self.texts(name)) // 30
        )


def choose_roles(first: Record, rows: list[dict[str, Any]], wanted: Wanted) -> Roles:
    columns = _Columns(rows)
    for role, names in wanted.items():
        if names and len(columns.present(names)) < len(names):
            raise first.error(
                f"--{role}-field: found {listed(names)}, expected one of {listed(columns.names, 30)}"
            )
    named = {role: columns.present(names) for role, names in wanted.items() if names}
    taken = set(chain(*named.values()))
    chosen = {
        role: [name for name in names if name not in taken] for role, names in _by_name(columns).items()
    } | named
    wordings = [] if "question" in named else _settle_question(columns, chosen, taken)
    if not chosen["question"]:
        raise first.error(
            f"cannot tell which field holds the question; name it with --question-field. "
            f"The first row is {shown(first.value)} and the fields are {listed(columns.names, 30)}"
        )
    if "answer" not in named:
        chosen["answer"] += _further_answers(columns, chosen, _left(columns, chosen, wordings))
    asked = ["\n".join(texts) for texts in zip(*map(columns.texts, chosen["passage"] + chosen["question"]))]
    unused = [
        name
        for name in _left(columns, chosen, wordings)
        if columns.is_long(name) and not all(map(str.__contains__, asked, columns.texts(name)))
    ]
    return Roles(cast("ItemFields", chosen), wordings, unused)


def fields_by_name(rows: list[dict[str, Any]]) -> dict[str, list[str]]:
    """As far as names alone can tell. A role that they leave open has no field."""
    return {role: [] if _UNCLEAR in names else names for role, names in _by_name(_Columns(rows)).items()}


def _by_name(columns: _Columns) -> dict[str, list[str]]:
    present = columns.present
    tiers = list(filter(None, map(present, _QUESTION_TIERS)))
    # A field that is the same in every row is an instruction, unless the rows are all the same.
    has_other_text = any(map(columns.is_long, columns.names))
    question = next((tier for tier in tiers if any(map(columns.varies, tier)) or not has_other_text), [])
    if len(present(("premise", "choice1"))) == 2:  # COPA's `question` is only "cause" or "effect"
        question = present(("premise",))
    elif question == present(("input", "instruction")):
        question.reverse()
    elif len(question) > 1 and len({tuple(columns.texts(name)) for name in question}) == 1:
        question = question[:1]
    elif len(question) > 1:
        varying = list(filter(columns.varies, question))
        question = varying if len(varying) == 1 else [_UNCLEAR]
    spread = [name for name in columns.names if _CHOICE_COLUMN(plain_name(name))]
    is_a_models = present(("generator", "model"))  # then `output` is no reference
    return {
        "question": question,
        "passage": present(_PASSAGES)[:1],
        "choices": present(_CHOICES)[:1] or (spread if len(spread) > 1 else []),
        "answer": [name for name in present(ANSWERS) if not (is_a_models and plain_name(name) == "output")][
            :1
        ],
        "id": present(_IDS)[:1],
    }


def _left(columns: _Columns, chosen: dict[str, list[str]], wordings: Sequence[str] = ()) -> list[str]:
    return [name for name in columns.names if name not in chain(wordings, *chosen.values())]


def _settle_question(columns: _Columns, chosen: dict[str, list[str]], taken: set[str]) -> list[str]:
    """Finds a question that no name gave, or what a slight one is about. Returns its other wordings."""
    question = chosen["question"]
    if _UNCLEAR in question:
        chosen["question"] = []
        return []
    long = [
        name
        for name in _left(columns, chosen)
        if not _AROUND_AN_ITEM(plain_name(name)) and columns.is_long(name)
    ]
    if not question:
        likely = [name for name in long if _LIKE_A_QUESTION(plain_name(name))]
        if not (likely or long) and taken.isdisjoint(chosen["passage"]):
            long, chosen["passage"] = chosen["passage"], []
        chosen["question"] = likely[:1] or (long if len(long) == 1 else [])
        return likely[1:]
    size = sum(map(columns.words, question))
    longest = max(long, key=columns.words, default=None)
    if longest and size < _SHORT_QUESTION and columns.words(longest) > size and not chosen["passage"]:
        # A question of no words, such as a function's input, is only a detail of the longer field.
        is_wording = all(map(str.__contains__, columns.texts(longest), columns.texts(question[0])))
        if size < _PROSE / 2:
            chosen["question"] = [longest]
        elif not is_wording:
            chosen["passage"] = [longest]
    return []


def _further_answers(columns: _Columns, chosen: dict[str, list[str]], left: list[str]) -> list[str]:
    """A final answer beside a solution; or, where there is none by name, the one field that could be it."""
    named = [name for name in left if _LIKE_AN_ANSWER(plain_name(name))]
    if chosen["choices"]:
        return [] if chosen["answer"] else named[:1]
    if named or chosen["answer"]:
        return named
    plain = [
        name
        for name in left
        if not any(rule(plain_name(name)) for rule in (_DESCRIBES_AN_ITEM, _AROUND_AN_ITEM))
    ]
    possible = [name for name in plain if columns.varies(name) and any(columns.texts(name))]
    # A long one would be searched for as a solution, and it may be a source that any corpus has.
    return possible if len(possible) == 1 and columns.words(possible[0]) < 3 * _PROSE else []
