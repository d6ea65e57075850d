"""The manual's commands run, and its links lead somewhere. A block marked `shell` is not run."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from typing import get_args

import pytest

from eval_audit.audit_file import AuditFile, Sample
from eval_audit.report.types import Report
from eval_audit.report.types.leaks import LeakCode
from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "SKILL.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

# Installing and testing have tests of their own, and here they would need a network or recurse.
_SKIPPED = re.compile(r"\b(pip3?|pipx|pytest|venv|uv|uvx|npx|git clone)\b|\.ci/run")
# A pipe or a loop would hide an exit code, so python3 is a script that notes each failure.
_PYTHON = """#!/bin/sh
{python} "$@"
code=$?
[ $code -le 1 ] || echo "exit $code: $*" >> {log}
exit $code
"""


def commands(page):
    blocks = re.findall(r"^ *```sh\n(.*?)^ *```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return "\n".join(line for line in lines if not _SKIPPED.search(line))


@each_page
def test_commands_run(page, tmp_path):
    copy, log, python = tmp_path / "copy", tmp_path / "failures", tmp_path / "bin" / "python3"
    for folder in ("scripts", "examples", "schema", "tests"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    log.touch()
    python.parent.mkdir()
    python.write_text(_PYTHON.format(python=shlex.quote(sys.executable), log=shlex.quote(str(log))))
    python.chmod(0o755)
    done = subprocess.run(
        ["bash", "-c", "trap 'code=$?; [ $code -le 1 ] || exit $code' ERR\n" + commands(page)],
        cwd=copy,
        env=os.environ | {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"},
        input="",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=300,
    )
    assert log.read_text() == "", done.stdout[-1000:] + done.stderr
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr


def test_the_first_command_is_run():
    assert "python3 scripts/check.py examples/synthetic.json" in commands(ROOT / "README.md")


def unfenced(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", unfenced(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"`[^`\n]*`", "", unfenced(page))
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / (file or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_overview_knows_every_code_about_leaks():
    table = (ROOT / "docs" / "json-report.md").read_text(encoding="utf-8")
    documented = re.findall(r"^\| `(\w+)` \| (?:finding|gap) \|", table, re.MULTILINE)
    assert set(documented) == {*get_args(LeakCode), "shard_only"}


def test_every_key_is_documented():
    for name, keys in {
        "audit-file.md": [*AuditFile.__annotations__, *Sample.__annotations__],
        "json-report.md": Report.__annotations__,
    }.items():
        text = (ROOT / "docs" / name).read_text(encoding="utf-8")
        assert [key for key in keys if f"`{key}`" not in text] == []
