"""The audit file: its fields, how it is read, and how flags override its settings."""

import hashlib
import json
import os
import re
from argparse import Namespace
from collections.abc import Iterator
from typing import NamedTuple

from .errors import InputError
from .files import display_name, open_binary
from .measure.judge.spec import JUDGE_AUDIT
from .measure.model.spec import MODEL_AUDIT
from .shapes import ANY_TEXT, DATE, ID, SHARE, SWITCH, TEXT, Field, Json, Kind, Pairs, list_of, number, record

SIZE_LIMIT = 256 * 2**20

SAMPLE = record(
    Field("id", ID, "the item's unique name", required=True),
    Field("evalText", TEXT, "the item's text, with at least one word", required=True),
    Field("referenceCorpusExcerpt", ANY_TEXT, "training text to compare the item with"),
)

AUDIT = record(
    Field("formatVersion", number(1, 1, whole=True), "the version of this file's format"),
    Field("evalSuite", TEXT, "the benchmark's name", required=True, flag="--eval-suite"),
    Field("version", TEXT, "the benchmark's version", required=True, flag="--suite-version"),
    Field("observedAt", DATE, "the day the evidence was gathered", flag="--observed-at"),
    Field("canaryGuid", ANY_TEXT, "the benchmark's canary string, to search for", flag="--canary"),
    Field("ngramSize", number(2, 100_000, whole=True), "words in an n-gram", default=8, flag="--ngram-size"),
    Field(
        "maxAllowedContaminationRatio",
        SHARE,
        "an item fails when its containment is above this",
        default=0.15,
        flag="--max-allowed-contamination-ratio",
    ),
    Field("exactOnly", SWITCH, "skip the search for near copies", default=False, flag="--exact-only"),
    Field(
        "samples",
        list_of(SAMPLE, non_empty=True, unique="id"),
        "the benchmark's items; required unless --benchmark is given",
    ),
    Field("judgeAudit", JUDGE_AUDIT, "a judge's verdicts, to test for position and length bias"),
    Field("modelAudit", MODEL_AUDIT, "a model's per-item results, to test for memorisation"),
)


class Audit(NamedTuple):
    """The audit file with defaults filled in and flags applied. Without a file, just defaults and flags.

    `values["judgeAudit"]` and `values["modelAudit"]` are always objects; `sections` says which the file had.
    """

    values: Json
    sections: frozenset[str]
    name: str | None
    sha256: str | None
    ignored_keys: list[str]

    def settings(self) -> Json:
        return {
            field.key: (self.values[section] if section else self.values)[field.key]
            for section, field in settings()
        }


def settings() -> Iterator[tuple[str | None, Field]]:
    """Each field that has a flag, with the key of the section it is in."""
    for field in AUDIT.fields:
        if field.flag:
            yield None, field
        yield from ((field.key, inner) for inner in field.kind.fields if inner.flag)


def load_audit(flags: Namespace) -> Audit:
    values, name, digest = _defaults(AUDIT), None, None
    ignored: list[str] = []
    if flags.audit is not None:
        name = display_name(flags.audit)
        data = _read(flags.audit)
        digest = hashlib.sha256(data).hexdigest()
        try:
            values = AUDIT.parse(_decode(data), "", ignored)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        if values["samples"] is None and not flags.benchmark:
            raise InputError(f"{name}: samples: found nothing, expected a non-empty list or --benchmark")
    sections = [field for field in AUDIT.fields if field.kind.fields]
    given = frozenset(field.key for field in sections if values[field.key] is not None)
    values |= {field.key: _defaults(field.kind) for field in sections if field.key not in given}
    for section, field in settings():
        override = getattr(flags, field.key)
        if override is not None:
            (values[section] if section else values)[field.key] = field.kind.parse(
                override, field.flag or "", []
            )
    once_per_list = dict.fromkeys(re.sub(r"\[\d+\]", "[]", key) for key in ignored)
    return Audit(values, given, name, digest, list(once_per_list))


def _defaults(kind: Kind) -> Json:
    return {field.key: field.default for field in kind.fields}


def _read(path: str) -> bytes:
    # /dev/stdin and <(...) are links that the shell made, not ones that came with a stranger's files.
    if os.path.islink(path) and not re.fullmatch(r"/dev/(stdin|fd/\d+)|/proc/self/fd/\d+", path):
        raise InputError(f"{path}: found a symbolic link, expected the audit file itself")
    with open_binary(path) as stream:
        fits = os.fstat(stream.fileno()).st_size <= SIZE_LIMIT
        data = stream.read(SIZE_LIMIT + 1) if fits else b""
    if not fits or len(data) > SIZE_LIMIT:
        raise InputError(
            f"{display_name(path)}: found more than {SIZE_LIMIT >> 20} MiB, the limit for an audit file. "
            "Give large evidence with --benchmark, --corpus, --scores or --judge-log."
        )
    return data


def _decode(data: bytes) -> object:
    try:
        return json.loads(data, object_pairs_hook=Pairs, parse_int=_integer)
    except json.JSONDecodeError as error:
        hint = " A benchmark in JSONL goes after --benchmark." if error.msg == "Extra data" else ""
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg}), expected one JSON object.{hint}") from None
    except UnicodeDecodeError as error:
        raise InputError(
            f"byte {error.start}: found bytes that are not text, expected UTF-8 or UTF-16"
        ) from None
    except RecursionError:
        raise InputError("found JSON nested too deeply, expected an audit file's few levels") from None


def _integer(digits: str) -> float:
    # int() refuses thousands of digits without saying where; infinity is refused by the field that holds it.
    return int(digits) if len(digits) < 400 else float(digits)
