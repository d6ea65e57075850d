"""Finding the judged answers inside a judge's prompt, and telling an answer from an error message."""

import re
from typing import Any, NamedTuple

_LONGEST_ERROR = 400
_ERROR = re.compile(
    r"\s*(?:\Z|\W*(?:api[ _])?error\W*\Z|\W*(?:[\w.]*|api )(?:error|exception)(?: code)?[\"*\]]*\s*[:$]"
    r"|traceback \(most recent|(?:\d{3} )?internal server error|rate limit (?:reached|exceeded)"
    r"|request timed out|[\[<]error[\]>])",
    re.IGNORECASE,
).match


class Markers(NamedTuple):
    """What a prompt template puts around an answer. With a `heading`, the answer follows its second use."""

    start: str
    end: str
    heading: str = ""


def answer_markers(opening: str, closing: str, *speakers: str) -> tuple[Markers, ...]:
    return tuple(
        Markers(
            f"{opening}The Start of {speaker}'s Answer{closing}\n",
            f"\n{opening}The End of {speaker}'s Answer{closing}",
        )
        for speaker in speakers
    )


def conversation_markers(*speakers: str) -> tuple[Markers, ...]:
    return tuple(
        Markers(
            f"<|The Start of {speaker}'s Conversation with User|>",
            f"\n\n<|The End of {speaker}'s Conversation with User|>",
            f"\n\n### {speaker}:\n",
        )
        for speaker in speakers
    )


AnswerLengths = tuple[tuple[int, ...] | None, bool]


def lengths_in(prompt: Any, markers: tuple[Markers, ...]) -> AnswerLengths:
    """As `lengths_of`, for the answers in a prompt. They are sought from its end, where they stand."""
    if type(prompt) is not str:
        return None, False
    lengths: tuple[int, ...] = ()
    start, has_error = len(prompt), False
    for opening, closing, heading in markers[::-1]:
        end = prompt.rfind(closing, 0, start)
        start = prompt.rfind(opening, 0, end)
        if end < 0 or start < 0:
            return None, False
        begins = start + len(opening)
        if heading:
            found = prompt.find(heading, prompt.find(heading, begins, end) + 1 or end, end)
            if found < 0:
                return None, False
            begins = found + len(heading)
        lengths = (end - begins, *lengths)
        if end - begins <= _LONGEST_ERROR and _ERROR(prompt, begins, end):
            has_error = True
    return lengths, has_error


def lengths_of(first: Any, second: Any) -> AnswerLengths:
    """The answers' lengths in code points, if known, and whether one is empty or an error message."""
    if type(first) is not str or type(second) is not str:
        return None, False
    one, two = len(first), len(second)
    is_error = (one <= _LONGEST_ERROR and _ERROR(first)) or (two <= _LONGEST_ERROR and _ERROR(second))
    return (one, two), bool(is_error)
