"""Inspect's logs: one JSON object, or a zip of a header and a member for each sample."""

import json
from contextlib import suppress
from typing import Any
lazy import zipfile

from ...errors import Unreadable
from ...files import open_binary
from ...shapes import as_id
from ..records import Record
from .log import Attempt, HarnessLog, place_of

_VALUES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0, "yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_KEPT = ("id", "input", "choices", "target", "scores")


def is_inspect_log(value: dict[str, Any]) -> bool:
    return type(value.get("eval")) is dict and "task" in value["eval"] and "version" in value


def unzipped(path: str) -> Record:
    """The log as its JSON form has it, without the transcripts."""
    with open_binary(path) as file:
        try:
            archive = zipfile.ZipFile(file)
            names = dict.fromkeys(archive.namelist())
            # A run that was stopped has no header yet.
            log = json.loads(archive.read("header.json" if "header.json" in names else "_journal/start.json"))
            samples = (json.loads(archive.read(name)) for name in names if name.startswith("samples/"))
            log["samples"] = [{key: sample.get(key) for key in _KEPT} for sample in samples]
            log["samples"].sort(key=lambda sample: (len(f"{sample['id']}"), f"{sample['id']}"))
        except Exception as error:  # each decompressor has an exception type of its own
            raise Unreadable(path, f"cut off or damaged, or not a log of Inspect ({error})") from None
    return Record(path, 1, log)


def inspect_log(records: list[Record], _: object) -> HarnessLog:
    attempts = []
    for record in records:
        order = (record.value["eval"].get("dataset") or {}).get("sample_ids") or ()
        places = {as_id(name): at for at, name in enumerate(order)}
        for sample in record.value.get("samples") or ():
            name = as_id(sample["id"]) or ""
            row = {"input": sample["input"], "target": sample.get("target")}
            row |= {"choices": sample["choices"]} if sample.get("choices") else {}
            metrics = _metrics(sample.get("scores") or {})
            attempts.append(
                Attempt(
                    record, name, row, metrics, place_of(name) if name.isdecimal() else places.get(name, 0)
                )
            )
    usual = list(dict.fromkeys(name for attempt in attempts for name in attempt.metrics))
    return HarnessLog(
        records[0].file, attempts, "id", usual, model=as_id(records[0].value["eval"].get("model"))
    )


def _metrics(scores: dict[str, Any]) -> dict[str, Any]:
    """A scorer that gives several values has a metric for each."""
    metrics: dict[str, Any] = {}
    for scorer, score in scores.items():
        value = score["value"]
        values = {f"{scorer}.{key}": value[key] for key in value} if type(value) is dict else {scorer: value}
        metrics |= {name: _number(one) if type(one) is str else one for name, one in values.items()}
    return metrics


def _number(value: str) -> float | None:
    with suppress(ValueError):
        return float(value)
    return _VALUES.get(value, _VALUES.get(value.lower()))
