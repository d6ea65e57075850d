"""Every run of words that a text shares with an item, in time linear in both."""

from collections.abc import Sequence
from typing import NamedTuple


class Run(NamedTuple):
    """The item's words `start` to `end`, which begin at word `found_at` of the text."""

    start: int
    end: int
    found_at: int


class Automaton:
    """The suffix automaton of an item's words."""

    def __init__(self, words: Sequence[bytes]) -> None:
        moves: list[dict[bytes, int]] = [{}]
        link, length = [-1], [0]
        self.prefix_states: list[int] = []
        # For each word, the longest run ending there that the item also has earlier.
        self.repeated: list[int] = []
        last = 0
        for word in words:
            state, new = last, len(moves)
            moves.append({})
            link.append(0)
            length.append(length[last] + 1)
            while state >= 0 and word not in moves[state]:
                moves[state][word] = new
                state = link[state]
            if state >= 0:
                reached = link[new] = moves[state][word]
                if length[reached] != length[state] + 1:
                    clone = len(moves)
                    moves.append(moves[reached].copy())
                    link.append(link[reached])
                    length.append(length[state] + 1)
                    while state >= 0 and moves[state].get(word) == reached:
                        moves[state][word] = clone
                        state = link[state]
                    link[reached] = link[new] = clone
            self.prefix_states.append(new)
            self.repeated.append(length[link[new]])
            last = new
        self.moves, self.link, self.length = moves, link, length
        self.shortest_first = sorted(range(1, len(moves)), key=length.__getitem__)

    def shared_runs(self, text: Sequence[bytes]) -> list[Run]:
        """The runs that no other shared run contains, in the item's order."""
        moves, link, length = self.moves, self.link, self.length
        longest, ends_at = [0] * len(moves), [0] * len(moves)
        state = matched = 0
        for at, word in enumerate(text, 1):
            while state and word not in moves[state]:
                state = link[state]
                matched = length[state]
            state = moves[state].get(word, 0)
            if state:
                matched += 1
                if matched > longest[state]:
                    longest[state], ends_at[state] = matched, at
        # A run that was found brings all its suffixes with it, wherever else in the item they stand.
        for state in reversed(self.shortest_first):
            suffix = link[state]
            if longest[state] and longest[suffix] < length[suffix]:
                longest[suffix], ends_at[suffix] = length[suffix], ends_at[state]
        for state in self.shortest_first:
            if not longest[state]:
                longest[state], ends_at[state] = longest[link[state]], ends_at[link[state]]
        sizes = [longest[state] for state in self.prefix_states]
        return [
            Run(end - size, end, ends_at[state] - size)
            for end, (state, size, following) in enumerate(zip(self.prefix_states, sizes, [*sizes[1:], 0]), 1)
            if size and following <= size
        ]
