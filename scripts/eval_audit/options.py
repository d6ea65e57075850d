"""What a run is asked to do, checked before any work is done. Options are named as their flags are."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated

from .audit_file import OPTION_NAMES, Settings
from .errors import InputError, listed
from .files import is_within
from .shapes import Entries, Rule, Strictness, members_of, mismatch, misspelt, number, parser


def _as_workers(value: object) -> int | None:
    return int(f"{value}") if f"{value}".isdecimal() and 1 <= float(f"{value}") <= 1024 else None


def _as_shard(value: object) -> tuple[int, int] | None:
    found = re.fullmatch(r"(\d{1,6})/(\d{1,6})", f"{value}")
    return (int(found[1]), int(found[2])) if found and 1 <= int(found[1]) <= int(found[2]) else None


Names = Annotated[list[str] | None, Entries(non_empty=True)]
_PlanSize = Annotated[int | None, number(1, 10_000, whole=True)]

_SCORE_FILES = ("scores", "fresh_scores", "reference_scores", "fresh_reference_scores")
MODEL_FILES = (*_SCORE_FILES, "ordering", "control_ordering", "scored_plan", "control_plan")
ITEM_FIELDS = ("question_field", "choices_field", "answer_field", "passage_field", "id_field")
# All that decides what a search finds in a text.
SEARCH_OPTIONS = (
    *("benchmark", "suite", *ITEM_FIELDS, "filter", "corpus_field", "canary", "decisions"),
    *("ngram_size", "max_allowed_contamination_ratio", "exact_only"),
)
_INPUTS = (
    "audit_file",
    "benchmark",
    "suite",
    "fresh_benchmark",
    "corpus",
    "merge",
    "judge_log",
    "report",
    "decisions",
)
_OUTPUTS = ("output", "write_item_scores", "write_plan", "write_review")

# The options on the left each need one of those on the right.
_NEEDS = (
    (["shard", "workers", "cache"], ["corpus"]),
    (["write_review"], ["corpus", "merge", "report"]),
    (["remove"], ["clean_output"]),
    (["shard"], ["output"]),
    (["corpus_field", "fail_on", "clean_output", "decisions"], ["corpus", "merge"]),
    (["corpus", "merge", "canary"], ["benchmark", "suite", "audit_file"]),
    (ITEM_FIELDS, ["benchmark", "fresh_benchmark"]),
    (["filter", "score_field"], ["scores", "fresh_scores", "benchmark", "suite"]),
    (["winners_are_positions", "judge_winner", "judge_score"], ["judge_log"]),
    (["judge_answers", "judge_lengths", "judge_id"], ["judge_winner", "judge_score"]),
    (["judge_order"], ["judge_winner"]),
    (["fresh_benchmark", "plan_shards", "plan_shuffles"], ["write_plan"]),
)
_OTHER_AUDITS = ("judge_log", *MODEL_FILES, "write_item_scores")
_WITH_A_REPORT = ("report", "output", "write_review", "scores", "score_field", "filter")
_EXCLUDES = {
    "judge_answers": ["judge_lengths"],
    "judge_winner": ["judge_score"],
    "merge": ["corpus", "shard"],
    "shard": ["fail_on", "write_review", *_OTHER_AUDITS],
    "write_plan": ["corpus", "merge", "output", *_OTHER_AUDITS],
}


class Options:
    """`settings` holds those that override the audit file, by its keys."""

    audit_file: str | None = None
    benchmark: Names = None
    suite: str | None = None
    corpus: Names = None
    question_field: Names = None
    choices_field: Names = None
    answer_field: Names = None
    passage_field: Names = None
    id_field: Names = None
    corpus_field: Names = None
    filter: str | None = None
    clean_output: str | None = None
    remove: Strictness = "leaks"
    fail_on: Strictness = "suspects"
    decisions: Names = None
    write_review: str | None = None
    cache: str | None = None
    workers: Annotated[int | None, Rule("a whole number from 1 to 1024", _as_workers)] = None
    shard: Annotated[tuple[int, int], Rule("I/N with I from 1 to N, such as 3/8", _as_shard)] = 1, 1
    merge: Names = None
    judge_log: Names = None
    judge_answers: Names = None
    judge_lengths: Names = None
    judge_winner: Names = None
    judge_score: str | None = None
    judge_order: str | None = None
    judge_id: str | None = None
    winners_are_positions: bool = False
    scores: Names = None
    fresh_scores: Names = None
    ordering: Names = None
    control_ordering: Names = None
    reference_scores: Names = None
    fresh_reference_scores: Names = None
    score_field: str | None = None
    write_item_scores: str | None = None
    write_plan: str | None = None
    fresh_benchmark: str | None = None
    plan_shards: _PlanSize = None
    plan_shuffles: _PlanSize = None
    scored_plan: str | None = None
    control_plan: str | None = None
    report: str | None = None
    output: str | None = None

    def __init__(self, asked: Mapping[str, object], known: Collection[str] = ()) -> None:
        """`known` narrows the options that may be asked for."""
        known = known or _SHAPES
        for name in asked:
            if name not in known:
                expected = repr(meant) if (meant := misspelt(name, known)) else listed(known, 60)
                raise InputError(f"{name}: found an unknown option, expected {expected}")
        values = {name: _plain(value, _SHAPES[name]) for name, value in asked.items() if value is not None}
        self.given = sorted(name for name, value in values.items() if value is not False)
        _check_combination(self.given, values, known)
        values = {name: parser(_SHAPES[name])(value, flag_of(name), []) for name, value in values.items()}
        _check_paths(values)
        self.settings = {key: values.pop(name) for key, name in OPTION_NAMES.items() if name in values}
        vars(self).update(values)

    def outputs(self) -> list[str]:
        return list(filter(None, map(vars(self).get, _OUTPUTS)))


_SHAPES = Options.__annotations__ | {OPTION_NAMES[key]: kind for key, kind in members_of(Settings).items()}


def flag_of(name: str) -> str:
    return "an audit file" if name == "audit_file" else "--" + name.replace("_", "-")


def _plain(value: object, shape: object = None) -> object:
    """Paths as text. Where a list is wanted, any iterable or a lone value will do."""
    if shape is not Names:
        return os.fspath(value) if isinstance(value, os.PathLike) else value
    values = value if isinstance(value, Iterable) and not isinstance(value, (str, bytes)) else [value]
    return list(map(_plain, values))


def _texts(value: object) -> list[str]:
    return [value] if isinstance(value, str) else value if isinstance(value, list) else []


def _check_combination(given: list[str], values: Mapping[str, object], known: Collection[str]) -> None:
    excludes = _EXCLUDES | {"report": [name for name in given if name not in _WITH_A_REPORT]}
    for name in given:
        # An unset shell variable must not switch a check off.
        if "" in _texts(values[name]):
            raise InputError(f"{flag_of(name)}: found an empty argument, expected a value")
        for other in excludes.get(name, ()):
            if other in given:
                raise InputError(f"{flag_of(name)} cannot go with {flag_of(other)}")
    for names, needed in _NEEDS:
        for name in names:
            if name in given and set(needed).isdisjoint(given) and set(needed).intersection(known):
                raise InputError(f"{flag_of(name)} needs {' or '.join(map(flag_of, needed))}")


def _check_paths(values: Mapping[str, object]) -> None:
    for name in (*_INPUTS, *MODEL_FILES, *_OUTPUTS, "clean_output", "cache"):
        if any("\0" in path for path in _texts(values.get(name))):
            raise mismatch(flag_of(name), values[name], "a path")
    inputs = [path for name in _INPUTS + MODEL_FILES for path in _texts(values.get(name))]
    if inputs.count("-") > 1:
        raise InputError("standard input (-) can be read only once")
    for folder in _texts(values.get("cache")):
        check_outside_corpus("--cache", folder, values)
    writers: dict[str, str] = {}
    for name in _OUTPUTS:
        for target in _texts(values.get(name)):
            flag, real = flag_of(name), os.path.realpath(target)
            check_outside_corpus(flag, target, values)
            if target == "-" or os.path.isdir(real) or not os.path.isdir(os.path.dirname(real)):
                raise InputError(f"{flag}: found {target}, expected a file's name in a folder that exists")
            if os.path.isfile(real) and any(is_within(real, path) for path in inputs):
                raise InputError(f"{flag}: {target} is an input of this run, and would be overwritten")
            if (first := writers.setdefault(real, flag)) != flag:
                raise InputError(f"{first} and {flag} would both write {target}")


def check_outside_corpus(what: str, path: str, values: Mapping[str, object]) -> None:
    """What this program writes quotes the benchmark, and would be trained on."""
    for name in ("corpus", "clean_output"):
        for folder in _texts(values.get(name)):
            if not os.path.isfile(folder) and is_within(path, folder):
                raise InputError(
                    f"{what}: {path} is inside {flag_of(name)} {folder}, expected a place outside it"
                )
