"""The parts of an item's text: what it asks, what it quotes, and the matter around its task."""

import re
from functools import partial, reduce
from itertools import accumulate, chain, pairwise
from operator import or_
from typing import NamedTuple

from ...words.normaliser import normalised
from .comparison import mask_of
from .sightings import Span
from .targets import Target

_COMMANDS = """
calculate choose compare complete compute convert create define describe design determine develop discuss
draft estimate evaluate explain express find generate give help identify implement list make name prove
provide return rewrite select show simplify solve state suggest summarise summarize tell translate write
"""
# Without a question mark, a command may follow a clause, and a question word opens a line with no full stop.
ASKS = re.compile(
    r"(?im)[?？؟]|___|\\_\\_|^question:|^\W{0,6}(?:wh(?:at|ich|o|y|en|ere)|how)\b[^.\n]*$"
    r"|(?:^|[.:,;!\]][^\w\s]{0,3}\s|\\\])[^\w\n]{0,6}(?:please |then )?"
    rf"(?:what|how m(?:any|uch)|{'|'.join(_COMMANDS.split())})\b"
)
# Each pattern starts with a character or a small set, which the engine finds quickly.
_MATTER = [
    re.compile(pattern)
    for pattern in (
        r"(?s)\[asy\].*?\[/asy\]",
        r"(?s)Traceback \(most recent call last\).*?(?:\n\s*\n|\Z)",
        r"\n[ \t]+at [\w.$<>]+ ?\(.*",  # a line of a stack trace
        r"\n(?is:[\W_]{0,12}(?:constraints?\b|(?:sample )?(?:input|output)(?: format)?[^\w\n]{0,6}\n).*)",
        r"[EGLPRSW](?:xpress|ive|eave|ut|ound|tate|rite) (?:your|all|the final)\b[^.?\n]{0,20}"
        r"(?:answer|solution|value)[^.?\n]*",
        r" be (?:written|expressed|put|represented) (?:as|in)\b[^?\n]{0,80}? where\b.{0,250}\s*\Z",
        r"Enter(?<![a-z,] Enter) [^.?\n]*",
        r"\((?<![\w,] \()[A-Z][a-z]+[ :].{20,300}?\.\$?\)",  # a remark that is a sentence of its own
    )
]
_EXAMPLES = re.compile(r"\n(?is:[\W_]{0,12}examples?(?: 1)?[^\w\n]{0,6}\n.*)")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」|\n> .*')
_SOURCES = "passage|excerpt|quote|quotation|poem|speech|article|paragraph"
_CITES = re.compile(rf"(?:he|his|ollowing|bove) (?:{_SOURCES})\b|\A(?i:{_SOURCES}|context):")
SENTENCES = re.compile(r"[^\n]+?(?:[.?!][\"”$]?\s|:\s+(?=[A-Z][^\n]{200})|\n|\Z)")
_SHORTEST_QUOTATION = 60  # characters


class TextParts(NamedTuple):
    """Masks of words. `matter` is in many tasks, `examples` may be left out, `quoted` is another's."""

    matter: int = 0
    examples: int = 0
    quoted: int = 0


def parts_of(target: Target) -> TextParts:
    text = target.written
    if len(text) < _SHORTEST_QUOTATION:
        return TextParts()
    matter = [[part.span() for part in rule.finditer(text)] for rule in _MATTER]
    examples = [part.span() for part in _EXAMPLES.finditer(text)]
    masks = (
        reduce(or_, map(partial(_words_in, text), matter)),
        _words_in(text, examples),
        _words_in(text, _quotations(target)),
    )
    return TextParts(*(mask << target.passage_size for mask in masks))


def without_matter(text: str) -> str:
    for rule in _MATTER:
        text = rule.sub("\n", text)
    return text


def asking_spans(text: str) -> list[Span]:
    return [sentence.span() for sentence in SENTENCES.finditer(text) if ASKS.search(sentence[0])]


def asking_words(target: Target) -> int:
    """The mask of the words in sentences that ask something."""
    return _words_in(target.written, asking_spans(target.written)) << target.passage_size


def _quotations(target: Target) -> list[Span]:
    """Words that are not the asker's: in marks, in other speakers' turns, or in a passage that is cited."""
    text = target.written
    if target.role == "item" and target.item.wordings:
        return _between([(at := text.find(turn), at + len(turn)) for turn in target.item.wordings], text)
    if '"""' in text:
        return []
    if len(text) > 2 * _SHORTEST_QUOTATION and _CITES.search(text) and (asking := asking_spans(text)):
        return _between(asking, text)
    sizes = range(_SHORTEST_QUOTATION, len(text.strip()) - 10)
    return [found.span() for found in _QUOTED.finditer(text) if len(found[0]) in sizes]


def _between(spans: list[Span], text: str) -> list[Span]:
    ends = list(accumulate([0, *chain(*sorted(spans)), len(text)], max))
    return list(zip(ends[::2], ends[1::2]))


def _words_in(text: str, spans: list[Span]) -> int:
    """The mask of the words in these spans of characters."""
    if not spans:
        return 0
    pieces = normalised(text[start:end] for start, end in pairwise([0, *chain(*spans)]))
    ends = list(accumulate(len(piece.split()) for piece in pieces))
    return mask_of(zip(ends[::2], ends[1::2]), ends[-1])
