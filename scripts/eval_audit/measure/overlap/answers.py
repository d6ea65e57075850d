"""Whether a document that holds an item's question gives its answer too."""

from collections.abc import Sequence
from functools import cached_property

from ...evidence import Item
from ...words.normaliser import normalised, words_of

_LONG = 8  # words; a shorter answer must be there whole
_DIRECTLY = 6  # words that may stand between, as in "The answer is"
NEARBY = 400  # words after the question in which a short answer counts


class Answers:
    """All that are accepted for one item, and its choices."""

    def __init__(self, item: Item) -> None:
        self.accepted = [_Answer(item, text) for text in item.answers or [""]]
        self.choices, self.position = self.accepted[0].choices, self.accepted[0].position
        self.size = max(len(answer.words) for answer in self.accepted)

    def find(self, words: list[bytes], start: int, end: int, stated: Sequence[str]) -> tuple[int, int] | None:
        """The words that give one, for a question at `start` to `end` and what its row `stated`."""
        return next(filter(None, (answer.find(words, start, end, stated) for answer in self.accepted)), None)

    def follows(self, words: list[bytes], end: int, within: int, stated: Sequence[str]) -> list[bytes]:
        """The words of one that is just after a question, or that its row gives."""
        after, given = (
            _phrase(words[end : end + within + self.size]),
            [_phrase(words_of(text)) for text in stated],
        )
        there = (
            one.words for one in self.accepted if one.words and (one.final in after or one.final in given)
        )
        return next(there, [])

    def end_after(self, words: list[bytes], end: int) -> int:
        """Where the choices and the answer end, as far as they directly follow a question that ends there."""
        letter = "" if self.position is None else chr(ord("a") + self.position)
        marks = [f" answer {link}{letter} ".encode() for link in ("", "is ") if letter]
        answers = (phrase for one in self.accepted for phrase in (_phrase(one.words), one.final))
        pending = [phrase for phrase in (*self.choices, *answers, *marks) if phrase.strip()]
        while pending:
            after = _phrase(words[end : end + _DIRECTLY + max(phrase.count(b" ") for phrase in pending)])
            places = [(after.find(phrase), -len(phrase), phrase) for phrase in pending if phrase in after]
            at, _, phrase = min(places, default=(len(after), 0, b""))
            if not phrase or after.count(b" ", 0, at) > _DIRECTLY:
                break
            pending.remove(phrase)
            if not letter:
                pending.clear()
            end += after.count(b" ", 0, at + len(phrase)) - 1
        return end

    def are_choices_beside(self, words: list[bytes], start: int, end: int) -> bool:
        """Whether a list there has them, in any order. One in four may be missing."""
        choices = {choice for choice in self.choices if choice.strip()}
        room = sum(choice.count(b" ") + 2 for choice in choices) + 4
        near = _phrase([*words[max(0, start - room) : start], b".", *words[end : end + 3 * room]])
        return (
            len(choices) > 1 and sum(choice in near for choice in choices) >= len(choices) - len(choices) // 4
        )


class _Answer:
    def __init__(self, item: Item, text: str) -> None:
        # GSM8K's solutions end in "#### 18", and copies often keep only that.
        texts = normalised([text, text.rpartition("####")[2], *item.choices])
        self.words, final, *choices = map(bytes.split, texts)
        self.final = _phrase(final)
        self.choices = sorted(map(_phrase, choices), key=len, reverse=True)
        self.others = [_phrase(words) for own, words in zip(item.choices, choices) if own != text and words]
        self.position = item.choices.index(text) if text in item.choices else None

    @cached_property
    def triples(self) -> set[tuple[bytes, bytes, bytes]]:
        return set(zip(self.words, self.words[1:], self.words[2:]))

    def find(self, words: list[bytes], start: int, end: int, stated: Sequence[str]) -> tuple[int, int] | None:
        if not self.words:
            return None
        reach = NEARBY + 2 * len(self.words)
        if self.position is not None:
            marked = self._choice_mark(words, start, end, reach, stated)
            return None if marked is None else (start, max(end, marked))
        if len(self.words) >= _LONG:
            first = max(0, start - reach)
            near = words[first : end + reach]
            triples = list(zip(near, near[1:], near[2:]))
            if 2 * len(self.triples.intersection(triples)) >= len(self.triples):
                places = [at for at, triple in enumerate(triples, first) if triple in self.triples]
                return places[0], places[-1] + 3
        after = _phrase(words[end : end + reach])
        if (at := after.find(self.final)) >= 0:
            return start, end + after.count(b" ", 0, at) + len(self.final.split())
        return (start, end) if self.final in (_phrase(words_of(text)) for text in stated) else None

    def _choice_mark(
        self, words: list[bytes], start: int, end: int, reach: int, stated: Sequence[str]
    ) -> int | None:
        """The word at which the right choice has been given away. A list of the choices does not do so."""
        assert self.position is not None
        letter = chr(ord("a") + self.position)
        # The run that was found may itself lie in the list, so the list is looked for before it too.
        room = sum(choice.count(b" ") + 1 for choice in self.choices)
        for first in (end, max(0, start - room), end):
            text = _phrase(words[first : end + reach + room])
            if listed := all(other in text for other in self.others):
                break
        past_list = self._list_end(text) if any(other in text for other in self.others) else 0
        marks = [(f" answer {link}{letter} ".encode(), 0) for link in ("", "is ")] + [(self.final, past_list)]
        labels = [letter, str(self.position)]
        if listed and past_list:
            marks.append((f" {letter} ".encode(), max(past_list, len(text) - 3)))
            # The list may have labels of its own, such as "option2".
            label = text[: max(0, text.find(self.final))].rpartition(b" ")[2]
            if label and not any(_phrase([label]) in choice for choice in self.choices):
                labels.append(label.decode(errors="replace"))
                marks.append((b" answer is %s " % label, past_list))
        for mark, since in marks:
            if (at := text.find(mark, since)) >= 0:
                return first + text.count(b" ", 0, at + len(mark)) - 1
        return end if any(value.lower() in labels for value in stated) else None

    def _list_end(self, text: bytes) -> int:
        """Where each choice has been seen once. Longer ones go first, since they may hold shorter ones."""
        last = 0
        for choice in self.choices:
            if (at := text.find(choice)) >= 0:
                text = text.replace(choice, b" " + b"_" * (len(choice) - 2) + b" ", 1)
                last = max(last, at + len(choice) - 1)
        return last


def _phrase(words: list[bytes]) -> bytes:
    return b" " + b" ".join(words) + b" "
