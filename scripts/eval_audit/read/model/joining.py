"""Which item each row of a model's results is about: by its text where it has one, else by its id."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ...errors import InputError, counted, listed, shown
from ...evidence.model import Logged, Results
from ...files import stem
from ...report.types.leaks import ItemSource
from ...shapes import plain_name
from ...words.normaliser import normalised, words_of
from ...words.text_keys import KeySearch, key_of, size_of_key
from ..json_rows import leaves_of

_SHORT = 8  # words


class Joinable(NamedTuple):
    """An item. A report of the first release has no `key`, and a `quote` only for items with a match."""

    benchmark: str
    id: str
    key: str | None
    quote: str | None = None


class Joiner:
    def __init__(self, items: Sequence[Joinable], files: Sequence[ItemSource]) -> None:
        self.items, self.files = items, files
        self.by_id: dict[str, dict[str, int]] = defaultdict(dict)
        for at, item in enumerate(items):
            self.by_id[item.benchmark][item.id] = at
        # Where ids only count rows, an equal id says nothing.
        self.counted = {
            file.get("benchmark", "")
            for file in files
            if file["fields"] and file["fields"]["id"] in ([], ["doc_id"])
        }
        self.taken: set[int] = set()

    def join(self, results: Results) -> list[int]:
        """The item of each row of one file. Raises InputError if there is a row that has none."""
        if results.logged and all(item.key for item in self.items):
            return self._by_text(results, results.logged)
        found = self._by_ids(results, results.ids)
        if results.logged:
            self._check_quotes(results, results.logged, found)
        return found

    @cached_property
    def _prefixed(self) -> dict[str, int]:
        """A benchmark's name, or that of its file, may stand before an id."""
        prefixes = {(name, name) for name in self.by_id}
        for file in self.files:
            prefixes |= {
                (name, file.get("benchmark", "")) for name in (file["file"], os.path.basename(file["file"]))
            }
        return {
            f"{prefix}:{name}": at
            for prefix, own in sorted(prefixes)
            for name, at in self.by_id.get(own, {}).items()
        }

    def _by_ids(self, results: Results, ids: list[str]) -> list[int]:
        file, wanted = results.source["file"], set(ids)
        fitting = [name for name, own in self.by_id.items() if own.keys() >= wanted]
        whole = [name for name in fitting if len(self.by_id[name]) == len(wanted)]
        named = [name for name in fitting if plain_name(name) in plain_name(stem(file))]
        chosen = next((names for names in (named, whole, fitting) if len(names) == 1), fitting)
        if not results.has_ids and (len(chosen) != 1 or chosen[0] not in whole):
            raise InputError(
                f"{file}: found {len(ids):,} rows with no id, expected an 'id' column to join them to the "
                f"{len(self.items):,} items of the benchmark ({listed([item.id for item in self.items], 3)})"
            )
        if len(chosen) > 1:
            raise InputError(
                f"{file}: found ids that fit each of {listed(chosen)}; name the file after its benchmark, "
                "or write each id as BENCHMARK:ID"
            )
        if chosen:
            return list(map(self.by_id[chosen[0]].__getitem__, ids))
        uses = Counter(item.id for item in self.items)
        known = self._prefixed | {item.id: at for at, item in enumerate(self.items) if uses[item.id] == 1}
        if strays := [name for name in ids if name not in known]:
            raise InputError(
                f"{file}: found ids that do not join, expected those of items such as "
                f"{listed([item.id for item in self.items], 3)} (not in the benchmark: {listed(strays)})"
            )
        return list(map(known.__getitem__, ids))

    @cached_property
    def _asking(self) -> dict[str, list[int]]:
        """The items, by the key of their question."""
        asking = defaultdict(list)
        for at, item in enumerate(self.items):
            asking[(item.key or "").partition(" ")[0]].append(at)
        return dict(asking)

    @cached_property
    def _search(self) -> KeySearch:
        return KeySearch(key for item in self.items for key in (item.key or "").split())

    def _by_text(self, results: Results, attempts: list[Logged]) -> list[int]:
        logged = dict(zip(results.ids, attempts))
        asked = (key_of(text.split()) for text in normalised(row.question for row in logged.values()))
        options = list(map(self._options, asked, logged.values()))
        # An item that two benchmarks have belongs to the one that has most of this file's.
        votes = Counter(name for own in options for name in {self.items[at].benchmark for at in own})
        found = [self._chosen(own, votes, (name, logged[name].own_id)) for name, own in zip(logged, options)]
        if None in found:
            found = self._by_own_ids(list(logged.values()), found)
        item_of = {name: at for name, at in zip(logged, found) if at is not None}
        if strays := [name for name in logged if name not in item_of]:
            raise InputError(
                f"{results.source['file']}: found {len(strays):,} of {counted(len(logged), 'question')} "
                f"that the benchmark lacks, such as {strays[0]} ({shown(logged[strays[0]].question)}); "
                "is it another split or version? The log itself can be the --benchmark"
            )
        return list(map(item_of.__getitem__, results.ids))

    def _chosen(self, options: Sequence[int], votes: Counter[str], ids: tuple[str, str | None]) -> int | None:
        def merit(at: int) -> tuple[int, bool, bool]:
            return votes[self.items[at].benchmark], at not in self.taken, self.items[at].id in ids

        if not options:
            return None
        self.taken.add(best := max(options, key=merit) if options[1:] else options[0])
        return best

    def _options(self, key: str, row: Logged) -> tuple[int, ...]:
        """The items whose question it is or holds, and of those the ones with most of their details there."""
        if len(askers := self._asking.get(key, [])) == 1:
            return (askers[0],)
        text = "\n".join(leaf for leaf in leaves_of(row.row) if type(leaf) is str)
        there = set(self._search.found_in(words_of(text)))
        if not askers:
            # Any text may hold a few words by chance, so a short question must end a line.
            lines = (line.split() for line in normalised(text.split("\n")))
            ends = {key_of(words[-size:]) for words in lines if words for size in range(1, _SHORT)}
            asked = (one for one in there if size_of_key(one) >= _SHORT or one in ends)
            askers = [at for one in asked for at in self._asking.get(one, ())]
        sizes = {
            at: sum(map(size_of_key, there.intersection((self.items[at].key or "").split())))
            for at in sorted(askers)
        }
        most = max(sizes.values(), default=0)
        return tuple(at for at in sizes if sizes[at] == most)

    def _by_own_ids(self, logged: list[Logged], found: list[int | None]) -> list[int | None]:
        """Versions of a benchmark reword a few items. Their ids count if the texts bear out most others."""
        agreeing = Counter(
            self.items[at].benchmark
            for row, at in zip(logged, found)
            if at is not None and self.items[at].id == row.own_id
        )
        for name, rows in agreeing.most_common(1):
            if 2 * rows > len(logged) and name not in self.counted:
                return [
                    self.by_id[name].get(row.own_id or "") if at is None else at
                    for row, at in zip(logged, found)
                ]
        return found

    def _check_quotes(self, results: Results, logged: list[Logged], found: list[int]) -> None:
        """Ids alone may only count rows. So every item must be there, and each with a match be the same."""

        def differs(row: Logged, quote: str) -> bool:
            own = set(words_of(row.question))
            return 2 * len(own.intersection(words_of(quote))) < min(len(own), len(set(words_of(quote))))

        quotes = [(row, self.items[at].quote) for row, at in zip(logged, found)]
        is_part = self.counted and len(set(found)) < len(self.items)
        if is_part or any(quote and differs(row, quote) for row, quote in quotes):
            raise InputError(
                f"{results.source['file']}: found other items than the report's, or only some. It was saved "
                "without the keys that join by text; scan again"
            )
