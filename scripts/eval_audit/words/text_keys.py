"""Short keys by which a saved report knows its items in another file's text, without quoting them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

from .normaliser import normalised

_OPENING = 3  # words
_PASSAGE = 30


def key_of(words: list[bytes]) -> str:
    """In hexadecimal: checksums of the opening and of all, and the number of words."""
    return f"{crc32(b' '.join(words[:_OPENING])):08x}{crc32(b' '.join(words)):08x}{len(words):x}"


def text_keys(items: Sequence[tuple[str, str, Sequence[str]]]) -> list[str]:
    """For each question, with its passage and choices. Those count only where several items ask it."""
    keys = [key_of(text.split()) for text in normalised(question for question, _, _ in items)]
    uses = Counter(keys)
    for at, (_, passage, choices) in enumerate(items):
        if uses[keys[at]] > 1:
            details = (text.split()[:_PASSAGE] for text in normalised([passage, *choices]))
            keys[at] = " ".join([keys[at], *map(key_of, filter(None, details))])
    return keys


class KeySearch:
    def __init__(self, keys: Iterable[str]) -> None:
        self.keys, self.sizes = set(keys), defaultdict[int, set[int]](set)
        for key in self.keys:
            self.sizes[int(key[:8], 16)].add(size_of_key(key))
        self.openings = {min(_OPENING, size) for sizes in self.sizes.values() for size in sizes} - {0}

    def found_in(self, words: list[bytes]) -> Iterator[str]:
        for size in self.openings:
            openings = map(crc32, map(b" ".join, zip(*(words[at:] for at in range(size)))))
            for at, sizes in enumerate(map(self.sizes.get, openings)):
                if sizes:
                    fitting = (size for size in sizes if at + size <= len(words))
                    yield from self.keys.intersection(key_of(words[at : at + size]) for size in fitting)


def size_of_key(key: str) -> int:
    return int(key[16:], 16)
