"""The verdicts on the public data and the reported faults in ../shared, where that folder is present."""

import json

import pytest

from support import audit, shared

# By folder: the benchmark, the corpus, and the lines that leak each item.
FAULTS = {
    "short-code-prompts": ("test.jsonl", "train.jsonl", {"14": 3}),
    "stock-answer-clause": ("test.jsonl", "train.jsonl", {}),
    "counting-run": ("test.jsonl", "train.jsonl", {}),
    "stock-traceback": ("b_issue.jsonl", "traceback.jsonl", {}),
    "contest-io-boilerplate": ("test.jsonl", "train.jsonl", {"p4": 5}),
    "code-task-evolved": ("test.jsonl", "train.jsonl", {"T/0": 3, "T/1": 4, "T/2": 5}),
    "first-turn-only": ("test.jsonl", "train.jsonl", {"1": 3}),
    "system-prompt-in-item": ("test.json", "train.jsonl", {"b0": 3}),
    "question-in-many-languages": ("test.json", "train.jsonl", {"7": 3}),
    "short-with-answer": ("b_short.jsonl", "short_qa.jsonl", {"0": 1}),
    "twin-benchmarks": ("b_mmlu.jsonl", "mmlu_qa.jsonl", {"0": 1}),
    "three-wordings": ("b.jsonl", "lastword.jsonl", {"0": 1}),
}


@pytest.mark.parametrize("flags", [(), ("--exact-only",)], ids=["default", "exact"])
@pytest.mark.parametrize("name", FAULTS)
def test_reported_faults(tmp_path, name, flags):
    folder, (benchmark, corpus, leaks) = shared(f"cases/faults/{name}"), FAULTS[name]
    report = audit(
        "--benchmark", folder / benchmark, "--corpus", folder / corpus, "--clean-output", tmp_path, *flags
    )
    flagged = [sample for sample in report["auditedSamples"] if sample["state"] in ("leaked", "suspect")]
    assert {sample["id"]: sample["matches"][0]["line"] for sample in flagged} == leaks
    assert (report["summary"]["leaked"], report["cleanOutput"]["removed"]) == (len(leaks), len(leaks))
    assert report["status"] == ("review" if leaks else "pass")


@pytest.mark.parametrize(("corpus", "state"), [("lastword.jsonl", "leaked"), ("reworded.jsonl", "suspect")])
def test_three_wordings_apart_and_in_one_file(tmp_path, corpus, state):
    folder = shared("cases/faults/three-wordings")
    paths = sorted(folder.glob("b*.jsonl"))
    (joined := tmp_path / "all.jsonl").write_bytes(b"".join(path.read_bytes() for path in paths))
    for benchmarks in (paths[:1], paths, [joined]):
        assert (
            audit("--benchmark", *benchmarks, "--corpus", folder / corpus)["auditedSamples"][0]["state"]
            == state
        )


def test_a_twin_benchmark_hides_no_leak():
    folder = shared("cases/faults/twin-benchmarks")
    report = audit(
        "--benchmark", folder / "b_pro.jsonl", folder / "b_mmlu.jsonl", "--corpus", folder / "mmlu_qa.jsonl"
    )
    assert report["auditedSamples"][1]["state"] == "leaked"


def counts(*names):
    """Over some pairs: the copies, those leaked, those flagged, and the other items leaked and suspect."""
    copies, others = [], []
    for name in names:
        pair = shared(f"data/ground/{name}")
        truth = json.loads((pair / "truth.json").read_bytes())
        report = audit("--benchmark", pair / "benchmark.jsonl.gz", "--corpus", pair / "corpus.jsonl.gz")
        for sample in report["auditedSamples"]:
            if sample["id"] not in truth["unsure"]:
                (copies if sample["id"] in truth["copied"] else others).append(sample["state"])
    leaked = copies.count("leaked")
    return (
        len(copies),
        leaked,
        leaked + copies.count("suspect"),
        others.count("leaked"),
        others.count("suspect"),
    )


def test_text_on_the_same_subject_is_seldom_flagged():
    *_, leaked, suspect = counts("apart-leetcode", "apart-math", "apart-mbpp", "apart-mmlu-textbooks")
    assert leaked <= 2 and suspect <= 32


def test_copies_and_solutions_are_leaks():
    copies, leaked, found, *_ = counts("exact-trivia", "exact-mmlu-open", "exact-mbpp")
    assert found >= 0.998 * copies and leaked >= 0.98 * copies
    copies, leaked, *_ = counts("solution-humaneval", "solution-math")
    assert leaked >= 0.95 * copies


def test_most_rewritten_code_is_found():
    copies, _, found, *_ = counts("deep-humaneval-c", "deep-humaneval-js", "deep-humaneval-python")
    assert found >= 0.6 * copies
