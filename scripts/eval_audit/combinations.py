"""Flags that cannot go together, or that would have no effect, refused before any work is done."""

import os
from argparse import Namespace

from .audit_file import settings
from .errors import InputError
from .measure.model.spec import EVIDENCE_FLAGS

_INPUTS = ("audit", "benchmark", "fresh_benchmark", "corpus", "merge", "judge_log", "report", *EVIDENCE_FLAGS)
_OUTPUTS = ("output", "write_item_scores", "write_plan")
_ITEM_FIELDS = ("question_field", "choices_field", "answer_field", "passage_field", "id_field")

# The flags on the left each need one of those on the right.
_NEEDS = (
    (["clean_output", "shard"], ["corpus"]),
    (["remove"], ["clean_output"]),
    (["shard"], ["output"]),
    (["corpus_field"], ["corpus", "merge"]),
    (["corpus", "merge", "canaryGuid"], ["benchmark", "audit"]),
    (_ITEM_FIELDS, ["benchmark", "fresh_benchmark"]),
    (["filter", "score_field"], ["scores", "fresh_scores", "benchmark"]),
    (["winners_are_positions"], ["judge_log"]),
    (["fresh_benchmark", "plan_shards", "plan_shuffles"], ["write_plan"]),
)
_OTHER_AUDITS = ("judge_log", *EVIDENCE_FLAGS, "write_item_scores")
_EXCLUDES = {
    "merge": ["corpus", "shard"],
    "shard": ["clean_output", *_OTHER_AUDITS],
    "write_plan": ["corpus", "merge", "output", *_OTHER_AUDITS],
}


def check_combination(flags: Namespace) -> None:
    given = sorted(name for name, value in vars(flags).items() if value is not None and value is not False)
    excludes = _EXCLUDES | {"report": [name for name in given if name not in ("report", "format", "output")]}
    for name in given:
        # An unset shell variable must not switch a check off.
        if "" in _texts(flags, name):
            raise InputError(f"{_flag(name)}: found an empty argument, expected a value")
        for other in excludes.get(name, ()):
            if other in given:
                raise InputError(f"{_flag(name)} cannot go with {_flag(other)}")
    for names, needed in _NEEDS:
        for name in names:
            if name in given and set(needed).isdisjoint(given):
                raise InputError(f"{_flag(name)} needs {' or '.join(map(_flag, needed))}")
    inputs = paths_in(flags, _INPUTS)
    if inputs.count("-") > 1:
        raise InputError("standard input (-) can be read only once")
    writers: dict[str, str] = {}
    for name in _OUTPUTS:
        for target in _texts(flags, name):
            _check_target(_flag(name), target, inputs)
            if (first := writers.setdefault(os.path.realpath(target), name)) != name:
                raise InputError(f"{_flag(first)} and {_flag(name)} would both write {target}")


def paths_in(flags: Namespace, names: tuple[str, ...]) -> list[str]:
    return [path for name in names for path in _texts(flags, name)]


def _check_target(flag: str, target: str, inputs: list[str]) -> None:
    real = os.path.realpath(target)
    if target == "-" or os.path.isdir(real) or not os.path.isdir(os.path.dirname(real)):
        raise InputError(f"{flag}: found {target}, expected a file's name in a folder that exists")
    for path in inputs if os.path.isfile(real) else ():
        if (real + os.sep).startswith(os.path.join(os.path.realpath(path), "")):
            raise InputError(f"{flag}: {target} is an input of this run, and would be overwritten")


def _texts(flags: Namespace, name: str) -> list[str]:
    value = getattr(flags, name)
    return [value] if isinstance(value, str) else value if isinstance(value, list) else []


def _flag(name: str) -> str:
    spelt = {field.key: field.flag for _, field in settings()} | {"audit": "an audit file"}
    return spelt.get(name) or "--" + name.replace("_", "-")
