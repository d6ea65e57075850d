"""Which benchmarks a run has, and the files of each."""

import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple, cast

from ..errors import InputError, shown
from ..evidence import Benchmark
from ..files import display_name, short_names, stem
from ..options import ITEM_FIELDS, Options
from ..shapes import Pairs, parser
from ..suite_file import SuiteFile
from .benchmark import read_benchmark_file
from .folders import data_files, grouped
from .item_fields import Wanted
from .size_limit import SizeLimit
from .streams import open_stream

_ROLES = [name.removesuffix("_field") for name in ITEM_FIELDS]
_TRAINING_SPLIT = re.compile(r"(?i)(?<![a-z])train(?![a-z])").search


class _Named(NamedTuple):
    """A benchmark. `prefix` sets its ids apart from those of others in the run."""

    name: str
    prefix: str
    paths: list[str]
    wanted: Wanted
    filter: str | None


def read_suite(paths: Sequence[str], options: Options, suite: str | None = None) -> Benchmark:
    """Those of the suite file, and then one for each path."""
    if len(set(map(os.path.normpath, paths))) < len(paths):
        raise InputError(
            f"--benchmark: found {shown(Counter(map(os.path.normpath, paths)).most_common(1)[0][0])} twice"
        )
    wanted = {role: getattr(options, f"{role}_field") for role in _ROLES}
    shown_as = list(map(display_name, paths))
    prefixes = short_names(shown_as, os.path.basename)
    names = short_names(shown_as, lambda path: os.path.basename(path) if os.path.isdir(path) else stem(path))
    named = _in_suite_file(suite) if suite else []
    named += [
        _Named(name, prefix, [path], wanted, options.filter)
        for name, prefix, path in zip(names, prefixes, paths)
    ]
    if len({one.name for one in named}) < len(named):
        raise InputError(f"{suite}: found a name that --benchmark gives too, expected each once")
    limit = SizeLimit()
    parts = [_read_one(one, options, limit) for one in named]
    return _joined(parts, [one.prefix for one in named])


def _in_suite_file(path: str) -> list[_Named]:
    ignored: list[str] = []
    with open_stream(path) as stream:
        try:
            file: SuiteFile = parser(SuiteFile)(
                json.loads(b"".join(stream.chunks), object_pairs_hook=Pairs), "", ignored
            )
        except (InputError, ValueError, RecursionError) as error:
            raise InputError(f"{stream.name}: {error}") from None
    if misplaced := [key for key in ignored if key.lower().endswith("field")]:
        raise InputError(
            f"{stream.name}: {misplaced[0]}: found an unknown key, expected one such as questionField"
        )
    return [
        _Named(
            entry["name"],
            entry["name"],
            [os.path.join(os.path.dirname(path), name) for name in entry["files"]],
            {role: cast(Any, entry)[f"{role}Field"] for role in _ROLES},
            entry["filter"],
        )
        for entry in file["benchmarks"]
    ]


def _read_one(named: _Named, options: Options, limit: SizeLimit) -> Benchmark:
    paths = list(dict.fromkeys(chain.from_iterable(map(_files_of, named.paths))))
    for output in options.outputs():
        if os.path.realpath(output) in map(os.path.realpath, paths):
            raise InputError(f"{output} is an input of this run, and would be overwritten")
    limit.add_files(paths)
    groups = grouped(paths)
    parts = [read_benchmark_file(files, named.name, named.wanted, named.filter, limit) for files in groups]
    benchmark = _joined(parts, short_names([files[0] for files in groups], os.path.basename))
    # Only a plan looks at the rows again.
    items = [item._replace(own_id=item.id, row=options.write_plan and item.row) for item in benchmark.items]
    return benchmark._replace(items=items)


def _files_of(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    files = data_files(path)
    training = [name for name in files if _TRAINING_SPLIT(os.path.relpath(name, path))]
    if not files or 0 < len(training) < len(files):
        found = f"the training split {training[0]} beside other files" if files else "no file of items"
        raise InputError(
            f"{path}: found {found}; name the benchmark's own files, with --suite if they are several"
        )
    return files


def _joined(parts: list[Benchmark], prefixes: list[str]) -> Benchmark:
    """A row's number is no id among several parts, and neither is one that another part has."""
    items = [item for part in parts for item in part.items]
    if len(parts) > 1:
        clash = len({item.id for item in items}) < len(items)
        items = [
            item._replace(id=f"{prefix}:{item.id}") if clash or not has_ids else item
            for prefix, part in zip(prefixes, parts)
            for has_ids in [all(file["fields"] and file["fields"]["id"] for file in part.files)]
            for item in part.items
        ]
    canaries = {canary.id: canary for part in parts for canary in part.canaries}
    files = [file for part in parts for file in part.files]
    return Benchmark(items, files, list(canaries.values()), [log for part in parts for log in part.logs])
