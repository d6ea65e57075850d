"""No flag is ignored in silence, and no run overwrites its own evidence."""

import json
import shlex
import shutil

import pytest

from support import ROOT, UNRELATED, Q, audit, audit_file, codes, refusal, run, run_process, write_jsonl

SCAN = "--benchmark benchmark.jsonl --corpus corpus"
PLAN = "--benchmark benchmark.jsonl --write-plan plan.jsonl"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ROOT / "examples", tmp_path / "examples")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


REFUSED = {
    "": "nothing to audit",
    "synthetic.json findings.json": "unrecognized arguments: findings.json",
    "synthetic.json --ngram 4": "unrecognized arguments: --ngram",
    "synthetic.json --format yaml": "--format",
    "synthetic.json --ngram-size 0": "--ngram-size: found 0",
    "synthetic.json --alpha nan": "--alpha: found nan",
    "--benchmark benchmark.jsonl --corpus corpus --workers 0": "--workers: found '0'",
    "synthetic.json --canary a --canary b": "--canary was given twice",
    "synthetic.json --canary ''": "--canary: found an empty argument",
    "synthetic.json --scores ''": "--scores: found an empty argument",
    "--corpus corpus": "--corpus needs --benchmark or --suite or an audit file",
    "--judge-log judge_rows.csv --canary abc": "--canary needs --benchmark or --suite or an audit file",
    "synthetic.json --clean-output clean": "--clean-output needs --corpus",
    "synthetic.json --corpus-field text": "--corpus-field needs --corpus",
    "synthetic.json --question-field text": "--question-field needs --benchmark",
    "synthetic.json --winners-are-positions": "--winners-are-positions needs --judge-log",
    "synthetic.json --filter strict": "--filter needs --scores",
    "synthetic.json --write-item-scores out.jsonl": "--write-item-scores needs a model's results",
    "synthetic.json --fresh-benchmark benchmark.jsonl": "--fresh-benchmark needs --write-plan",
    "synthetic.json --plan-shards 0": "--plan-shards needs --write-plan",
    "synthetic.json --plan-shuffles 9": "--plan-shuffles needs --write-plan",
    "--report report.json --seed 0": "--report cannot go with --seed",
    "- --corpus -": "standard input (-) can be read only once",
    f"{SCAN} --score-field acc": "--score-field needs a model's results",
    f"{SCAN} --remove suspects": "--remove needs --clean-output",
    f"{SCAN} --shard 1/2": "--shard needs --output",
    f"{SCAN} --shard 1/2 --output part --scores scores.csv": "--shard cannot go with --scores",
    f"{SCAN} --merge part": "--merge cannot go with --corpus",
    f"{PLAN} --scores scores.csv": "--write-plan cannot go with --scores",
    f"{PLAN} --write-item-scores out.jsonl": "--write-plan cannot go with --write-item-scores",
    "synthetic.json --output synthetic.json": "would be overwritten",
    f"{SCAN} --output corpus/web.jsonl": "is inside --corpus",
    "--scores model_scores.csv --write-item-scores model_scores.csv": "would be overwritten",
    "synthetic.json --fresh-benchmark benchmark.jsonl --write-plan benchmark.jsonl": "would be overwritten",
    "model_audit.json --output a --write-item-scores ./a": "would both write",
    "synthetic.json --output absent/report.json": "a folder that exists",
    "synthetic.json --output corpus": "a folder that exists",
    "synthetic.json --benchmark benchmark.jsonl": "ids that --benchmark has too",
    # A cleaned corpus would show that the scan had run first.
    f"{SCAN} --clean-output clean --scores absent.csv": "absent.csv: cannot be opened",
    f"{SCAN} --clean-output clean --scores model_scores.csv": "ids that do not join",
    f"{SCAN} --clean-output clean --judge-log absent.csv": "absent.csv: cannot be opened",
}


@pytest.mark.parametrize("line", REFUSED)
def test_refused_before_anything_is_written(folder, line):
    before = contents(folder)
    assert REFUSED[line] in refusal(*shlex.split(line), cwd=folder)
    assert contents(folder) == before


def test_piped_scores_are_read_once(folder):
    report = audit(*SCAN.split(), "--scores", "-", stdin=(folder / "scores.csv").read_bytes(), cwd=folder)
    assert report["scoreImpact"]["score"] == 0.6


def test_item_scores_are_written_beside_a_scan(folder):
    audit(*SCAN.split(), "--scores", "scores.csv", "--write-item-scores", "out.jsonl", cwd=folder)
    rows = [json.loads(line) for line in (folder / "out.jsonl").read_text().splitlines()]
    assert (len(rows), rows[0]["id"]) == (10, "ferry")


@pytest.mark.parametrize(
    "arguments",
    [
        "audit.json --bias-alpha 0.01",
        "audit.json --seed 0",
        "audit.json --workers 2",
        "--benchmark b.jsonl --exact-only",
        "--judge-log log.jsonl --ngram-size 6",
        "--benchmark b.jsonl --corpus c.txt --filter none",
        "--benchmark b.jsonl --corpus c.txt --corpus-field text",
        "--benchmark b.jsonl --corpus c.txt --shard 1/2 --output part.json --format html",
        "--benchmark b.jsonl --corpus c.txt --shard 1/2 --output part.json --alpha 0.01",
        "--benchmark b.jsonl --write-plan plan.jsonl --ngram-size 6",
    ],
)
def test_a_flag_that_would_have_no_effect_is_refused(tmp_path, arguments):
    audit_file(tmp_path)
    write_jsonl(tmp_path / "b.jsonl", [{"question": Q}])
    write_jsonl(tmp_path / "log.jsonl", [{"promptId": 1, "standardWinner": "A", "swappedWinner": "A"}])
    (tmp_path / "c.txt").write_text(UNRELATED)
    flag = [word for word in arguments.split() if word.startswith("--")][-1]
    assert refusal(*arguments.split(), cwd=tmp_path).startswith(flag)


def test_a_flag_of_zero_overrides_the_file(tmp_path):
    excerpt = " ".join(Q.split()[:8]) + " " + UNRELATED
    samples = [{"id": "q", "evalText": Q, "referenceCorpusExcerpt": excerpt}]
    path = audit_file(tmp_path, samples=samples, maxAllowedContaminationRatio=0.5, exactOnly=True)
    assert codes(audit(path)) == set()
    assert codes(audit(path, "--max-allowed-contamination-ratio", 0)) == {"leak"}


def test_exact_only_narrows_the_search_and_says_so(folder):
    report = audit(*SCAN.split(), "--exact-only", cwd=folder)
    assert codes(report) == {"leak"}
    assert "near copies" not in report["scope"]


def test_output_saves_the_json_whatever_the_format(folder):
    shown = run("findings.json", "--format", "markdown", "--output", "saved.json", cwd=folder)
    assert shown.code == 1 and shown.stdout.startswith("#")
    assert (folder / "saved.json").read_bytes().decode() == run("findings.json", cwd=folder).stdout


def test_help_has_examples_and_exit_codes():
    done = run_process("--help")
    assert done.code == 0
    assert "examples/synthetic.json" in done.stdout and "2  invalid" in done.stdout
