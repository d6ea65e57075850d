"""Reading the audit file: its settings with options applied, and its items with those of the benchmark."""

import hashlib
import json
import os
import re
from typing import NamedTuple, cast

from ..audit_file import SETTINGS, AuditFile, JudgeInput, ModelInput, Sample, Settings
from ..errors import InputError, listed
from ..evidence import Benchmark, Item, canary_of
from ..evidence.judge import GroupKey, Judged, Judgements
from ..files import display_name, open_binary
from ..options import Options
from ..shapes import Pairs, mismatch, parser
from ..words.normaliser import normalised, words_of
lazy from ..report.types.leaks import ItemSource
lazy from .suite import read_suite

SIZE_LIMIT = 256 * 2**20


class AuditInput(NamedTuple):
    """Without a file, there are only `settings`."""

    settings: Settings
    name: str
    sha256: str | None
    ignored_keys: list[str]
    samples: list[Sample]
    judge: JudgeInput | None
    model: ModelInput | None


def read_audit_file(options: Options) -> AuditInput:
    name, digest, ignored = display_name(options.audit_file or ""), None, list[str]()
    samples, judge, model, stated = list[Sample](), None, None, {}
    if options.audit_file:
        data = _read(options.audit_file)
        try:
            file: AuditFile = parser(AuditFile)(_decode(data), "", ignored)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        samples, judge, model = file["samples"] or [], file["judgeAudit"], file["modelAudit"]
        if not (samples or options.benchmark or options.suite):
            raise InputError(f"{name}: samples: found nothing, expected a non-empty list or --benchmark")
        digest, stated = hashlib.sha256(data).hexdigest(), {**file, **(judge or {}), **(model or {})}
    stated |= options.settings
    settings = cast(Settings, {name: stated.get(name, key.default) for name, key in SETTINGS.items()})
    once_per_list = dict.fromkeys(re.sub(r"\[\d+\]", "[]", key) for key in ignored)
    return AuditInput(settings, name, digest, list(once_per_list), samples, judge, model)


def read_items(audit: AuditInput, options: Options) -> Benchmark:
    """The audit file's samples, and then the items of each benchmark file."""
    name, title = audit.name, audit.settings["evalSuite"] or ""
    items = [
        Item(
            row["id"],
            name,
            row["evalText"],
            excerpt=row["referenceCorpusExcerpt"],
            benchmark=title,
            own_id=row["id"],
        )
        for row in audit.samples
    ]
    for at, (item, words) in enumerate(zip(items, normalised(item.question for item in items))):
        if not words.strip():
            raise mismatch(f"{name}: samples[{at}].evalText", item.question, "text with at least one word")
    canary = (audit.settings["canaryGuid"] or "").strip()
    if canary and not words_of(canary):
        place = "--canary" if "canaryGuid" in options.settings else f"{name}: canaryGuid"
        raise mismatch(place, canary, "text with letters or digits")
    files: list[ItemSource] = (
        [{"file": name, "benchmark": title, "fields": None, "unusedFields": [], "filter": None}]
        if items
        else []
    )
    read = Benchmark([], [], [])
    if options.benchmark or options.suite:
        read = read_suite(options.benchmark or [], options, options.suite)
    if clashes := sorted({item.id for item in items}.intersection(item.id for item in read.items)):
        raise InputError(f"{name}: samples: found ids that --benchmark has too: {listed(clashes)}")
    files += read.files
    canaries = [canary_of(canary, files[0])] if canary else []
    items += read.items
    content = [[item.id, item.passage, item.question, item.choices, item.answer] for item in items]
    digest = hashlib.sha256(json.dumps(content).encode()).hexdigest() if items else None
    return Benchmark(items, files, canaries + read.canaries, read.logs, digest)


def is_searched(benchmark: Benchmark, options: Options) -> bool:
    """Whether any item has training text to be compared with."""
    return bool(options.corpus or options.merge or any(item.excerpt for item in benchmark.items))


def audit_file_judgements(audit: AuditInput) -> Judgements:
    name, judge = audit.settings["judgeModel"], audit.judge
    if not judge:
        return {}
    return {
        GroupKey(name, "audit_file", True, ()): [
            Judged(test["promptId"], (test["standardWinner"], test["swappedWinner"]))
            for test in judge["pairwisePositionTests"] or ()
        ],
        GroupKey(name, "audit_file", False, ()): [
            Judged(None, (sample["score"],), (sample["responseLengthTokens"],))
            for sample in judge["verbositySamples"] or ()
        ],
    }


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
        is_lines = error.lineno > 1 and error.colno == 1 and error.doc.startswith("{", error.pos)
        hint = " A benchmark in JSONL goes after --benchmark." if is_lines else ""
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
