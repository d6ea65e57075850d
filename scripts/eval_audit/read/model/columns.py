"""Finding the fields of a model's results under the names that people give them."""

from collections.abc import Mapping, Sequence
from itertools import chain

from ...errors import InputError, listed, shown
from ...shapes import misspelt, plain_name
from ..records import Record, check_is_no_summary

Names = Mapping[str, tuple[str, ...]]


class Member(Record):
    """An object that was read as part of a larger file. `file` is the path to it."""

    def error(self, message: str) -> InputError:
        return InputError(f"{self.file}.{message}")


class ListEntry(Record):
    """The same for an entry of a list: `file` is the path to the list, and `line` the entry's index."""

    def error(self, message: str) -> InputError:
        return InputError(f"{self.file}[{self.line}].{message}")


def every_name(names: Names) -> list[str]:
    return [name for field, others in names.items() for name in (field, *others)]


def find_columns(records: Sequence[Record], names: Names) -> tuple[dict[str, str], list[str]]:
    """The key that holds each field, and the keys left over. `names` gives other names, best first."""
    for record in records:
        if type(record.value) is not dict:
            raise record.error(
                f"found {shown(record.value)}, expected named fields such as {listed(names, 4)}"
            )
    if records[-1].delimiter:
        check_is_no_summary(records[-1], "id")
    keys: list[str] = list(dict.fromkeys(chain.from_iterable(record.value for record in records)))
    columns = {}
    for field, others in names.items():
        for name in (field, *others):
            spellings = [key for key in keys if plain_name(key) == plain_name(name)]
            if len(spellings) > 1:
                raise _first_with(records, spellings[1]).error(
                    f"found both {listed(spellings)}, expected one spelling"
                )
            if spellings:
                columns[field] = spellings[0]
                break
    unused = [key for key in keys if key not in columns.values()]
    absent = tuple(field for field in names if field not in columns)
    for key in unused:
        if meant := misspelt(key, absent):
            raise _first_with(records, key).error(f"{key[:100]}: found an unknown key, expected {meant!r}")
    return columns, unused


def _first_with(records: Sequence[Record], key: str) -> Record:
    return next(record for record in records if key in record.value)
