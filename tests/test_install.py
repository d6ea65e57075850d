"""The skill's folder, a package and a single file each run anywhere, on the standard library alone."""

import ast
import json
import os
import shutil
import subprocess
import sys
from glob import glob
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import CHECK, ROOT, UNRELATED, Q, write_jsonl

EXAMPLES = ROOT / "examples"
EVERYTHING = [
    *("--benchmark", EXAMPLES / "benchmark.jsonl"),
    *("--corpus", EXAMPLES / "corpus"),
    *("--scores", EXAMPLES / "scores.csv"),
    *("--judge-log", EXAMPLES / "judge_mtbench_pair.jsonl"),
]


def call(*command, cwd=None):
    unset = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300)


def must(*command, cwd=None):
    done = call(*command, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr


def assert_audits(*command, cwd):
    done = call(*command, *EVERYTHING, cwd=cwd)
    assert (done.returncode, done.stderr) == (1, ""), done.stdout
    report = json.loads(done.stdout)
    assert (report["summary"]["leaked"], report["summary"]["suspect"]) == (1, 2)
    assert report["scoreImpact"]["score"] == 0.6


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    shutil.copytree(ROOT / "scripts", folder / "scripts", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


def test_it_needs_no_site_packages_and_writes_nothing(checkout):
    before = set(checkout.rglob("*"))
    assert_audits(sys.executable, "-S", "scripts/check.py", cwd=checkout)
    assert set(checkout.rglob("*")) == before


def test_only_the_standard_library_is_imported():
    imported = set()
    for path in (ROOT / "scripts").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    assert imported - sys.stdlib_module_names == {"eval_audit"}
    assert imported.isdisjoint({"socket", "urllib", "http", "subprocess"})


@pytest.mark.parametrize(
    ("arguments", "needed", "unneeded"),
    [
        ([EXAMPLES / "synthetic.json"], "measure.overlap.results", ["scan", "measure.model"]),
        (EVERYTHING[:4], "scan.run", ["measure.judge", "measure.model", "scan.pool"]),
        (EVERYTHING[6:], "measure.judge.section", ["scan", "measure.model"]),
    ],
)
def test_a_run_loads_only_what_it_needs(arguments, needed, unneeded):
    done = call(sys.executable, "-X", "importtime", CHECK, *arguments)
    loaded = {line.split()[-1].removeprefix("eval_audit.") for line in done.stderr.splitlines()}
    assert needed in loaded
    assert loaded.isdisjoint([*unneeded, "report.types", "render.page"])


def test_check_py_without_its_package_is_invalid(tmp_path):
    done = call(sys.executable, "-S", shutil.copy(CHECK, tmp_path), EXAMPLES / "synthetic.json")
    assert (done.returncode, done.stderr) == (2, "")
    assert "eval_audit folder" in json.loads(done.stdout)["error"]


def test_an_old_version_number_is_refused():
    script = "import runpy, sys; sys.version_info = (3, 14, 0); runpy.run_path(sys.argv[1], None, '__main__')"
    done = call(sys.executable, "-c", script, CHECK)
    assert done.returncode == 2
    assert json.loads(done.stdout)["error"] == "Python 3.15 or newer is needed; this is 3.14."


@pytest.mark.parametrize("version", ["2.7", "3.6", "3.10", "3.14"])
def test_an_old_python_gets_a_clear_message(version):
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    found = [*glob(f"{pyenv}/versions/{version}.*/bin/python"), shutil.which(f"python{version}")]
    working = [python for python in found if python and call(python, "-V").returncode == 0]
    if not working:
        pytest.skip(f"Python {version} is absent")
    done = call(working[0], CHECK, EXAMPLES / "synthetic.json")
    assert (done.returncode, done.stderr) == (2, "")
    assert json.loads(done.stdout)["error"].endswith(f"3.15 or newer is needed; this is {version}.")


def test_the_single_file(checkout, tmp_path):
    single = tmp_path / "check.py"
    must(sys.executable, "-m", "zipapp", "scripts", "-m", "check:main", "-o", single, cwd=checkout)
    shutil.rmtree(checkout)
    assert_audits(sys.executable, "-S", single, cwd=tmp_path)

    # Large enough for worker processes to start.
    corpus = write_jsonl(tmp_path / "train.jsonl", [{"text": UNRELATED * 10}] * 6000 + [{"text": Q}])
    benchmark = write_jsonl(tmp_path / "test.jsonl", [{"question": Q}])
    done = call(sys.executable, single, "--benchmark", benchmark, "--corpus", corpus, "--workers", "2")
    assert json.loads(done.stdout)["auditedSamples"][0]["matches"][0]["line"] == 6001


@pytest.fixture(scope="module")
def pip():
    """pip, and the options that let it build without a network."""
    if not (find_spec("pip") and find_spec("setuptools")):
        pytest.skip("pip or setuptools is absent")
    if int(metadata.version("setuptools").partition(".")[0]) < 77:
        pytest.skip("building needs setuptools 77")
    options = ("--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check")
    return lambda verb, *rest: must(sys.executable, "-m", "pip", verb, *options, *rest)


@pytest.mark.parametrize("source", ["folder", "wheel", "git"])
def test_an_installed_command(pip, checkout, tmp_path, source):
    wanted = checkout
    if source == "wheel":
        pip("wheel", "--wheel-dir", tmp_path, checkout)
        [wanted] = tmp_path.glob("*.whl")
    elif source == "git":
        if not shutil.which("git"):
            pytest.skip("git is absent")
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
        for step in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
            must("git", *step, cwd=checkout)
        wanted = f"git+{checkout.as_uri()}"
    target = tmp_path / "installed"
    pip("install", "--target", target, wanted)
    shutil.rmtree(checkout)
    assert (target / "eval_audit" / "py.typed").exists()
    assert_audits("env", f"PYTHONPATH={target}", target / "bin" / "eval-audit", cwd=tmp_path)
