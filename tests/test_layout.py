"""The folders follow the data, as docs/code.md says."""

import ast
import doctest
from collections import Counter
from graphlib import TopologicalSorter
from importlib import import_module
from importlib.util import resolve_name

import pytest

from support import ROOT

SCRIPTS = ROOT / "scripts"
# What each part may import besides itself, and besides the plain modules at the bottom.
BOTTOM = {"errors", "version", "shapes", "words", "audit_file", "suite_file", "naming", "report.types"}
MAY_IMPORT = {
    **{name: set() for name in BOTTOM},
    "files": set(),
    "evidence": set(),
    "options": {"files"},
    "read": {"files", "evidence", "options"},
    "measure.stats": set(),
    **{f"measure.{family}": {"evidence", "measure.stats"} for family in ("overlap", "model", "judge")},
    "measure": set(),
    "matcher": {"files", "evidence", "options", "read", "measure.overlap"},
    "scan": {"files", "evidence", "options", "read", "measure.overlap", "matcher"},
    "findings": {"measure.stats", "measure.judge"},
    "report": {"files", "evidence", "options", "read", "measure.overlap", "findings"},
    "render": set(),
    "effects": {"evidence", "options", "read"},
    "auditing": {
        *(
            "effects",
            "files",
            "evidence",
            "options",
            "read",
            "measure.overlap",
            "measure.model",
            "measure.judge",
        ),
        *("matcher", "scan", "findings", "report", "render"),
    },
    "cli": {"files", "options", "read", "report", "render", "auditing"},
    "": {"auditing", "matcher"},
}


def module_name(path):
    return ".".join(path.relative_to(SCRIPTS).with_suffix("").parts).removesuffix(".__init__")


PATHS = {module_name(path): path for path in sorted((SCRIPTS / "eval_audit").rglob("*.py"))}
NODES = {name: list(ast.walk(ast.parse(path.read_bytes()))) for name, path in PATHS.items()}


def imports(name):
    """Every one: lazy imports and those for type checking too."""
    package = name if PATHS[name].name == "__init__.py" else name.rpartition(".")[0]
    for node in NODES[name]:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            inner = (f"{source}.{alias.name}" for alias in node.names)
            yield from (module if module in PATHS else source for module in inner)


def part_of(name):
    inner = f"{name}.".removeprefix("eval_audit.")
    return max((part for part in MAY_IMPORT if inner.startswith(f"{part}.") or part == inner), key=len)


def test_imports_go_one_way():
    wrong = [
        (name, other)
        for name in PATHS
        for other in imports(name)
        if other in PATHS and part_of(other) not in {part_of(name), *BOTTOM, *MAY_IMPORT[part_of(name)]}
    ]
    assert wrong == []


def test_there_is_no_cycle():
    graph = {name: PATHS.keys() & imports(name) for name in PATHS}
    # A cycle raises, and names its modules.
    assert set(TopologicalSorter(graph).static_order()) == PATHS.keys()


def test_only_cli_knows_the_command_line():
    knowing = {
        part_of(name)
        for name in PATHS
        if "argparse" in imports(name) or any(getattr(node, "attr", "") == "argv" for node in NODES[name])
    }
    assert knowing == {"cli"}


def test_measures_findings_and_renderers_do_no_io():
    for name in PATHS:
        if part_of(name).startswith(("measure", "findings", "render")):
            assert {"os", "io", "pathlib", "shutil"}.isdisjoint(imports(name)), name
            assert {"open", "print"}.isdisjoint(getattr(node, "id", "") for node in NODES[name]), name


def test_a_class_name_means_one_thing():
    names = Counter(node.name for nodes in NODES.values() for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, uses in names.items() if uses > 1] == []


@pytest.mark.parametrize("name", [name for name, path in PATHS.items() if b" >>> " in path.read_bytes()])
def test_worked_examples_are_right(name):
    failed, attempted = doctest.testmod(import_module(name))
    assert attempted and not failed
