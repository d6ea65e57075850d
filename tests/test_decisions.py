"""--write-review and --decisions."""

import hashlib
import json
import pickle
import random
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from corpus_cases import GUID, OTHER, benchmark, filler, first, jsonl, put, sentence
from eval_audit import Matcher
from support import ROOT, UNRELATED, Q, audit, codes, refusal, run, write_jsonl
from test_shards import save_parts

NEAR = Q.replace("48", "96").replace("plums", "pears")
KEYS = ["pair", "benchmark", "id", "itemText", "file", "line", "text", "similarity", "verdict"]


def flags(folder, *texts):
    return ["--benchmark", benchmark(folder), "--corpus", put(folder / "c.jsonl", jsonl(*texts))]


def review(folder, *arguments):
    path = folder / "review.jsonl"
    audit(*arguments, "--write-review", path)
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def decided(folder, rows, verdict, name="decisions.jsonl", **more):
    kept = [{"pair": row["pair"], "verdict": verdict, **more} for row in rows]
    return ["--decisions", write_jsonl(folder / name, kept)]


def test_a_review_row_has_both_texts_and_its_place(tmp_path):
    (row,) = review(tmp_path, *flags(tmp_path, OTHER, f"Homework for Friday. {NEAR} Answer: 32"))
    assert list(row) == KEYS
    assert (row["benchmark"], row["id"], row["itemText"], row["line"]) == ("benchmark", "q", Q, 2)
    assert row["text"] == f"Homework for Friday. {NEAR} Answer: 32"
    assert row["verdict"] is None
    assert not any(word in row["pair"] for word in ("ferry", "pears"))


def test_a_copy_is_leaked_cleaned_and_out_of_the_clean_score(tmp_path):
    items = benchmark(tmp_path, [{"id": "q", "question": Q}, {"id": "o", "question": OTHER}])
    common = ["--benchmark", items, "--corpus", put(tmp_path / "c.jsonl", jsonl(UNRELATED, NEAR))]
    scores = write_jsonl(tmp_path / "s.jsonl", [{"id": "q", "score": 1}, {"id": "o", "score": 0}])
    verdicts = decided(tmp_path, review(tmp_path, *common), "copy")
    report = audit(*common, *verdicts, "--scores", scores, "--clean-output", tmp_path / "out")
    assert (first(report)["state"], first(report)["matchKind"]) == ("leaked", "decided")
    assert (tmp_path / "out" / "c.jsonl").read_text() == jsonl(UNRELATED)
    groups = report["scoreImpact"]["groups"]
    assert (groups["leaked"]["score"], groups["clean"]["score"]) == (1, 0)
    assert first(audit(*common, *verdicts, "--exact-only"))["state"] == "leaked"


def test_a_different_text_passes_and_stays(tmp_path):
    common = flags(tmp_path, UNRELATED, NEAR)
    verdicts = decided(tmp_path, review(tmp_path, *common), "different")
    report = audit(*common, *verdicts, "--clean-output", tmp_path / "out", "--remove", "suspects")
    assert report["status"] == "pass"
    assert (tmp_path / "out" / "c.jsonl").read_text() == jsonl(UNRELATED, NEAR)
    assert review(tmp_path, *common, *verdicts) == []


@pytest.mark.parametrize(("verdict", "documents"), [("copy", 4), ("different", 0)])
def test_a_decision_follows_its_passage_and_its_item(tmp_path, verdict, documents):
    verdicts = decided(tmp_path, review(tmp_path, *flags(tmp_path, NEAR)), verdict)
    put(tmp_path / "moved/a.jsonl", jsonl(OTHER, {"chat": [{"content": NEAR.upper()}]}, f"{OTHER} {NEAR}"))
    put(tmp_path / "moved/b.txt", f"{filler(3000)}\n{NEAR}\n{UNRELATED}\n")
    put(tmp_path / "moved/c.txt", f"{filler(3_000_000)}.\n{NEAR}\n{filler(900_000)}\n")
    renamed = write_jsonl(tmp_path / "v2.jsonl", [{"problem": f"Why {filler(90)}?"}, {"problem": Q}])
    report = audit("--benchmark", renamed, "--corpus", tmp_path / "moved", *verdicts)
    assert (report["auditedSamples"][1]["leakingDocuments"], report["summary"]["suspect"]) == (documents, 0)
    assert report["decisions"]["unmatched"] == 0


@pytest.mark.parametrize("join", [list, lambda texts: [f" {filler(900)}. ".join(texts)]])
def test_no_decision_hides_the_hundredth_match(tmp_path, join):
    common = flags(tmp_path, *join([NEAR.replace("96", str(number)) for number in range(100, 200)]))
    rows = review(tmp_path, *common)
    assert len({row["pair"] for row in rows}) == 100
    verdicts = decided(tmp_path, rows[:-1], "different")
    assert first(audit(*common, *verdicts))["state"] == "suspect"
    assert review(tmp_path, *common, *verdicts) == rows[-1:]


def test_a_decision_is_about_one_item(tmp_path):
    items = benchmark(tmp_path, [{"question": Q}, {"question": Q.replace("48", "51")}])
    common = ["--benchmark", items, "--corpus", put(tmp_path / "c.jsonl", jsonl(NEAR))]
    report = audit(*common, *decided(tmp_path, review(tmp_path, *common)[:1], "different"))
    assert [sample["state"] == "suspect" for sample in report["auditedSamples"]] == [False, True]


def test_no_decision_dismisses_an_exact_leak_or_the_canary(tmp_path):
    part = Q.rpartition(". ")[0]
    rows = review(tmp_path, *flags(tmp_path, NEAR, part))
    assert len(rows) == 2
    verdicts = decided(tmp_path, rows, "different")
    assert codes(audit(*flags(tmp_path, f"{NEAR} {Q}"), *verdicts)) == {"leak"}
    assert codes(audit(*flags(tmp_path, f"{NEAR} {GUID}"), "--canary", GUID, *verdicts)) == {"canary_found"}


def test_deciding_every_pair_leaves_no_suspect(tmp_path):
    draw = random.Random(3)
    questions = [f"What {sentence(draw, draw.randint(15, 60))}?" for _ in range(40)]

    def edited():
        words = draw.choice(questions).split()
        return " ".join(word if draw.random() > 0.12 else "other" for word in words)

    texts = [f" {filler(draw.randint(9, 300))}. ".join(edited() for _ in range(3)) for _ in range(40)]
    items = benchmark(tmp_path, [{"question": question} for question in questions])
    common = ["--benchmark", items, "--corpus", put(tmp_path / "c.jsonl", jsonl(*texts))]
    before, rows = audit(*common)["summary"], review(tmp_path, *common)
    assert before["suspect"] > 15
    for verdict, gained in (("different", 0), ("copy", before["suspect"])):
        report = audit(*common, *decided(tmp_path, rows, verdict))
        assert (report["summary"]["suspect"], report["summary"]["leaked"]) == (0, before["leaked"] + gained)
        assert report["decisions"]["unmatched"] == 0


def test_the_report_counts_decisions_and_records_their_files(tmp_path):
    rows = review(tmp_path, *flags(tmp_path, *(NEAR.replace("96", number) for number in ("60", "75", "90"))))
    _, one = decided(tmp_path, rows[:2], "different", "one.jsonl", by="model:reader")
    _, two = decided(tmp_path, rows[2:], "copy", "two.jsonl", note="the same ferry")
    report = audit(*flags(tmp_path, rows[0]["text"], rows[2]["text"]), "--decisions", one, two)
    assert report["decisions"] == {
        "files": [
            {"file": str(path), "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
            for path in (one, two)
        ],
        "copy": 1,
        "different": 2,
        "unmatched": 1,
        "by": [{"by": None, "copy": 1, "different": 0}, {"by": "model:reader", "copy": 0, "different": 2}],
    }
    assert "decisions_unmatched" in [note["code"] for note in report["notes"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_filled_in_review_file_is_a_decisions_file_and_is_never_overwritten(tmp_path, encoding):
    common, path = flags(tmp_path, NEAR), tmp_path / "review.jsonl"
    review(tmp_path, *common)
    assert codes(audit(*common, "--decisions", path)) == {"near_copy"}
    path.write_text(path.read_text().replace("null}\n", '"Different"}\r\n\r\n'), encoding=encoding)
    assert audit(*common, "--decisions", path)["status"] == "pass"
    assert "has verdicts" in refusal(*common, "--write-review", path)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"pair": "PAIR", "verdict": "different"}', "line 1"),
        ('{"pair": "PAIR", "verdict": "maybe"}', "copy, different or null"),
        ('{"pair": "PAIR", "verdict": true}', "copy, different or null"),
        ('{"pair": "PAIR"}', "verdict"),
        ('{"verdict": "copy"}', "pair"),
        ('{"pair": "PAIR", "verdict": "copy", "by": 7}', "by"),
        ('{"pair": "PAIR", "verdict": "co', "JSON"),
        ("[]", "an object"),
    ],
)
def test_a_bad_row_is_refused_by_its_line(tmp_path, line, cause):
    common = flags(tmp_path, NEAR)
    _, path = decided(tmp_path, rows := review(tmp_path, *common), "copy")
    put(path, path.read_text() + "\n" + line.replace("PAIR", rows[0]["pair"]) + "\n")
    error = refusal(*common, "--decisions", path)
    assert error.startswith(f"{path}: line 3") and cause in error


def test_shards_and_a_saved_report_give_the_same_pairs_and_verdicts(tmp_path):
    for number in range(4):
        put(tmp_path / "c" / f"{number}.jsonl", jsonl(NEAR.replace("96", f"9{number}"), NEAR))
    items, corpus = ["--benchmark", benchmark(tmp_path)], ["--corpus", tmp_path / "c"]
    rows = review(tmp_path, *items, *corpus, "--output", tmp_path / "report.json")
    assert len(rows) == 5
    assert review(tmp_path, "--report", tmp_path / "report.json") == rows
    verdicts = decided(tmp_path, rows[:2], "different")
    parts = save_parts(tmp_path, 3, *items, *corpus, *verdicts)
    assert run(*items, *verdicts, "--merge", *parts) == run(*items, *verdicts, *corpus)
    assert review(tmp_path, *items, *verdicts, "--merge", *parts) == rows[2:]
    assert "decisions" in refusal(*items, "--merge", *parts)


@pytest.mark.parametrize(
    ("verdict", "states"), [("copy", ["leaked"]), ("different", []), (None, ["suspect"])]
)
def test_the_matcher_takes_decisions(tmp_path, verdict, states):
    _, path = decided(tmp_path, review(tmp_path, *flags(tmp_path, NEAR)), verdict)
    matcher = pickle.loads(pickle.dumps(Matcher(benchmark(tmp_path), decisions=[path])))
    assert [found.state for found in matcher.match({"text": NEAR})] == states


def test_the_ci_job_in_the_manual(tmp_path):
    job = re.search(
        r"run: >-\n(.*?)\n +- ", (ROOT / "docs/review.md").read_text(encoding="utf-8"), re.DOTALL
    )[1]
    command = " ".join(job.split()).replace("python3", shlex.quote(sys.executable), 1)
    put(tmp_path / "decisions.jsonl", "")
    shutil.copytree(ROOT / "scripts", tmp_path / "tools/eval-contamination-audit/scripts")
    benchmark(tmp_path / "benchmarks")

    def exit_code():
        return subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True).returncode

    put(tmp_path / "data/a.jsonl", jsonl(UNRELATED, NEAR))
    assert exit_code() == 1
    decided(tmp_path, [json.loads((tmp_path / "review.jsonl").read_text())], "different")
    assert exit_code() == 0
    put(tmp_path / "data/b.jsonl", jsonl(Q))
    assert exit_code() == 1
