"""Writes the JSON Schema files from the declared types. Run: PYTHONPATH=scripts python3 schema/build.py"""

import json
from pathlib import Path
from typing import Any, get_args, get_origin

from eval_audit.audit_file import AuditFile
from eval_audit.report.types import Refusal, Report, SavedPlan, SavedShard
from eval_audit.shapes import Added, Entries, Key, Rule, members_of, unpacked
from eval_audit.suite_file import SuiteFile

FOLDER = Path(__file__).resolve().parent
_WIDTH = 110

Schema = dict[str, Any]


def schema_of(shape: Any, saved: bool) -> Schema:
    """`saved` objects are closed and have every key, so that drift shows."""
    core, notes, nullable = unpacked(shape)
    key = notes.get(Key)
    if Rule in notes:
        schema = dict(notes[Rule].schema)
    elif get_origin(core) is list:
        entries = notes.get(Entries) or Entries()
        schema = {"type": "array", "items": schema_of(get_args(core)[0], saved)}
        schema |= {"minItems": entries.length, "maxItems": entries.length} if entries.length else {}
        schema |= {"minItems": 1} if entries.non_empty else {}
    elif members := members_of(core):
        schema = {
            "type": "object",
            **({"additionalProperties": False} if saved else {}),
            "required": [name for name, kind in members.items() if _is_required(kind, saved)],
            "properties": {name: schema_of(kind, saved) for name, kind in members.items()},
        }
        schema |= {"description": core.__doc__} if not get_origin(core) and vars(core).get("__doc__") else {}
    else:
        schema = {"type": "object", "additionalProperties": schema_of(get_args(core)[1], saved)}
    if saved:
        return _or_null(schema) if nullable else schema
    if not key:
        return schema
    default = {} if key.default is None else {"default": key.default}
    return {"description": key.help} | (schema if key.required else _or_null(schema)) | default


def _is_required(shape: Any, saved: bool) -> bool:
    notes = unpacked(shape)[1]
    return Added not in notes if saved else bool(notes[Key].required)


def _or_null(schema: Schema) -> Schema:
    if "type" in schema:
        types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        return schema | {"type": [*types, "null"]}
    return {"anyOf": [schema, {"type": "null"}]}


def output_schema() -> Schema:
    report = schema_of(Report, True) | {
        "if": {"properties": {"status": {"const": "pass"}}},
        "then": {"properties": {"issues": {"maxItems": 0}}},
        "else": {"properties": {"issues": {"minItems": 1}}},
    }
    # The other answers, each under the key that only it has.
    others = {"error": Refusal, "part": SavedShard, "plan": SavedPlan}
    # With anyOf, a validator could only say that no shape fits; this way it names the key at fault.
    return {
        "type": "object",
        "dependentSchemas": {key: schema_of(shape, True) for key, shape in others.items()},
        "if": {"anyOf": [{"required": [key]} for key in others]},
        "else": report,
    }


def schema_texts() -> dict[str, str]:
    """Each file's name and content."""
    answers = "A report, an error, or the summary of a shard or a plan"
    return {
        "audit.schema.json": _document("An audit file", schema_of(AuditFile, False)),
        "suite.schema.json": _document("A suite file", schema_of(SuiteFile, False)),
        "report.schema.json": _document(answers, output_schema()),
    }


def _document(title: str, schema: Schema) -> str:
    head = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": "Written by schema/build.py.",
        "title": title,
    }
    return _laid_out(head | schema, "") + "\n"


def _laid_out(value: object, indent: str) -> str:
    """Only long values are broken over lines, so that most keys take one."""
    flat, inner = json.dumps(value), indent + "  "
    if not isinstance(value, (dict, list)) or len(indent + flat) <= _WIDTH:
        return flat
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _laid_out(entry, inner) for entry in value) + f"\n{indent}]"
    lines = (f"{inner}{json.dumps(key)}: {_laid_out(entry, inner)}" for key, entry in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


if __name__ == "__main__":
    for name, text in schema_texts().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
