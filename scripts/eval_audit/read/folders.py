"""The files of a benchmark or of results that some paths name, and the records of each."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from ..errors import InputError
from ..files import stem, suffix
from .corpus.listing import list_corpus
from .file_kinds import is_about_the_data, is_data, is_source
from .logs.inspect_ai import unzipped
from .records import Record, read_records

# Files that are read as one: a single file, or the two of a HELM run.
FileGroup = tuple[str, ...]

_HELM_FILES = ("scenario_state", "per_instance_stats")
# What harnesses write beside their logs.
_SUMMARY = re.compile(r"(?:results_\d{4}-.*|logs|listing|eval-set)\.json").fullmatch


def data_files(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    listing = list_corpus([path])
    for name, reason in listing.skipped:
        raise InputError(f"{name}: {reason}")
    names = [file.name for file in listing.files]
    runs = {os.path.dirname(name) for name in names if stem(name) in _HELM_FILES}
    return [
        name
        for name in names
        if is_data(name)
        and not (is_source(name) or is_about_the_data(name) or _SUMMARY(os.path.basename(name)))
        if not runs or stem(name) in _HELM_FILES
    ]


def grouped(files: Iterable[str]) -> list[FileGroup]:
    groups: dict[str, FileGroup] = {}
    for file in dict.fromkeys(files):
        key = os.path.dirname(file) if stem(file) in _HELM_FILES else file
        groups[key] = (*groups.get(key, ()), file)
    return list(groups.values())


def records_of(
    files: FileGroup, columns: Collection[str], preamble: list[str] | None = None, may_be_lines: bool = False
) -> Iterator[Record]:
    if suffix(files[0]) == "eval":
        return iter([unzipped(files[0])])
    return chain.from_iterable(read_records(file, columns, preamble, may_be_lines) for file in files)
