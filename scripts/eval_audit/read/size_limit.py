"""How large the benchmarks of one run may be. Past that, a corpus has usually been given in their place."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice

from ..errors import InputError
from .records import Record

MOST_ITEMS = 1_000_000
MOST_BYTES = 2 * 2**30
_ADVICE = "Training data goes after --corpus; scan a larger suite in several runs."


class SizeLimit:
    def __init__(self) -> None:
        self.items = self.bytes = 0

    def add_files(self, paths: Iterable[str]) -> None:
        for path in filter(os.path.isfile, paths):
            self.bytes += os.path.getsize(path)
            if self.bytes > MOST_BYTES:
                raise _refusal(path, f"{MOST_BYTES >> 30} GiB of files")

    def within(self, records: Iterator[Record]) -> list[Record]:
        """Stops reading at the limit."""
        read = list(islice(records, MOST_ITEMS - self.items + 1))
        if read:
            self.check(read[0].file, len(read))
        return read

    def check(self, file: str, more: int) -> None:
        if self.items + more > MOST_ITEMS:
            raise _refusal(file, f"{MOST_ITEMS:,} items")


def _refusal(file: str, limit: str) -> InputError:
    return InputError(f"{file}: found more than {limit}, the limit for the benchmarks of a run. {_ADVICE}")
