"""Running audits, in this process unless the process is the subject, and writing the files that it reads."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pytest

import eval_audit
from eval_audit import cli
from eval_audit.cli.arguments import parse_arguments
from eval_audit.report.types import Report
from eval_audit.shapes import parser

ROOT = Path(__file__).resolve().parent.parent
CHECK = ROOT / "scripts" / "check.py"
SHARED = ROOT.parent / "shared"

Q = (
    "A ferry leaves Orsk harbour with 48 crates of plums and unloads a third of them at each of "
    "two islands. How many crates remain aboard?"
)
UNRELATED = "Graph coloring assigns colors to vertices such that no two adjacent vertices share a color"

_check_types = parser(Report, saved=True)


class Run(NamedTuple):
    code: int
    stdout: str
    stderr: str


def run_process(*arguments, stdin=b"", cwd=None):
    done = subprocess.run(
        [sys.executable, CHECK, *map(str, arguments)], input=stdin, capture_output=True, cwd=cwd, timeout=300
    )
    return Run(done.returncode, done.stdout.decode(), done.stderr.decode())


@contextmanager
def inside(folder):
    before = os.getcwd()
    os.chdir(folder or before)
    try:
        yield
    finally:
        os.chdir(before)


def run(*arguments, stdin=None, cwd=None):
    if stdin is not None:
        return run_process(*arguments, stdin=stdin, cwd=cwd)
    with inside(cwd):
        status, text = cli.run(list(map(str, arguments)))
    return Run(cli.EXIT_CODES[status], text.encode(errors="backslashreplace").decode(), "")


def call_audit(*arguments, cwd=None):
    """`audit()` with the options that these flags stand for."""
    options = parse_arguments(list(map(str, arguments)))
    del options["format"]
    with inside(cwd):
        return eval_audit.audit(**options)


def audit(*arguments, stdin=None, cwd=None):
    """The report of a run that must give one, checked against the rules that hold for every report."""
    if stdin is None:
        report = call_audit(*arguments, cwd=cwd)
        assert json.loads(json.dumps(report, allow_nan=False)) == report
    else:
        done = run_process(*arguments, stdin=stdin, cwd=cwd)
        report = json.loads(done.stdout)
        assert (done.code, done.stderr) == (("pass", "review").index(report["status"]), "")
    assert bool(report["issues"]) == (report["status"] == "review")
    _check_types(report, "", [])
    check_schema(report)
    return report


def refusal(*arguments, **options):
    """The error of a run that must be refused as bad input."""
    done = run(*arguments, **options)
    assert (done.code, done.stderr) == (2, ""), done.stdout[:2000]
    answer = json.loads(done.stdout)
    assert answer.keys() == {"status", "error"}
    assert answer["status"] == "invalid"
    assert not answer["error"].startswith("the program failed"), answer["error"]
    check_schema(answer)
    return answer["error"]


@cache
def validator(name):
    from jsonschema import Draft202012Validator

    return Draft202012Validator(json.loads((ROOT / "schema" / f"{name}.schema.json").read_bytes()))


def check_schema(report):
    if find_spec("jsonschema"):
        faults = validator("report").iter_errors(_thinned(report))
        assert [f"{fault.json_path}: {fault.message[:300]}" for fault in faults] == []


def _thinned(value):
    """Validation is slow, so only an even spread of each long list is kept."""
    if isinstance(value, dict):
        return {key: _thinned(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [_thinned(entry) for entry in value[:: 1 + len(value) // 30]]
    return value


def codes(report):
    return {issue["code"] for issue in report["issues"]}


def write_json(path, value):
    path.write_text(json.dumps(value), encoding="utf-8")
    return path


def write_jsonl(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def audit_file(folder, **keys):
    """An audit file that passes, but for what `keys` adds or replaces."""
    sample = {"id": "q", "evalText": Q, "referenceCorpusExcerpt": UNRELATED}
    return write_json(
        folder / "audit.json", {"evalSuite": "suite", "version": "1", "samples": [sample]} | keys
    )


def shared(relative):
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is absent")
    return path
