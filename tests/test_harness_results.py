"""Scores from each harness, joined to a scan or to its saved report."""

import json

import pytest

from corpus_cases import jsonl, put
from harness_logs import helm, inspect_eval, inspect_json, lighteval, lm_eval
from model_cases import notes
from support import ROOT, audit, codes, refusal, run, shared, write_json, write_jsonl
from test_model_impact import question

QUESTIONS = [question(seed) for seed in range(12)]
# The first four leak. 3.5 of those are right, and 2 of the other eight.
RESULTS = list(zip(QUESTIONS, [[1, 1]] * 3 + [[1, 0]] + [[1, 1], [0, 1], [1, 0]] + [[0, 0]] * 5))
RIGHT = (5.5 / 12, 2 / 8, 3.5 / 4)
WRITERS = [lm_eval, inspect_json, inspect_eval, helm, lighteval]


def figures(impact):
    return pytest.approx(tuple(impact[key] for key in ("score", "cleanScore", "leakedScore")))


def questions(folder, texts, name="b.jsonl"):
    return write_jsonl(folder / name, [{"question": text} for text in texts])


@pytest.fixture
def corpus(tmp_path):
    return "--corpus", put(tmp_path / "train.jsonl", jsonl(*QUESTIONS[:4]))


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize("step", [1, -1])
def test_a_log_joins_by_text_to_a_scan_and_to_its_report(tmp_path, corpus, write, step):
    scan, log = ["--benchmark", questions(tmp_path, QUESTIONS[::step]), *corpus], write(tmp_path, RESULTS)
    report = audit(*scan, "--scores", log)
    assert (figures(report["scoreImpact"]), report["modelAudit"]) == (RIGHT, None)
    audit(*scan, "--output", tmp_path / "report.json")
    corpus[1].unlink()
    assert audit("--report", tmp_path / "report.json", "--scores", log) == report


@pytest.mark.parametrize("write", WRITERS)
def test_a_log_serves_as_the_benchmark(tmp_path, corpus, write):
    report = audit("--benchmark", write(tmp_path, RESULTS), *corpus)
    assert (report["summary"]["items"], report["summary"]["leaked"]) == (12, 4)
    assert figures(report["scoreImpact"]) == RIGHT


@pytest.mark.parametrize("write", WRITERS)
def test_another_split_is_refused(tmp_path, corpus, write):
    other = questions(
        tmp_path, [*(question(seed) for seed in range(50, 62)), *(text[:15] for text in QUESTIONS)]
    )
    assert "12 of 12 questions" in refusal(
        "--benchmark", other, *corpus, "--scores", write(tmp_path, RESULTS)
    )


def test_a_new_checkpoint_replaces_the_scores_of_a_report(tmp_path, corpus):
    saved = tmp_path / "report.json"
    scan = ["--benchmark", questions(tmp_path, QUESTIONS), *corpus]
    part = audit(*scan, "--scores", lm_eval(tmp_path, RESULTS[2:6]), "--output", saved)
    assert figures(part["scoreImpact"]) == (3 / 4, 1.5 / 2, 1.5 / 2)
    assert "4 of 12" in notes(part)["scores_partial"]["message"]
    whole = audit("--report", saved, "--scores", lm_eval(tmp_path, RESULTS))
    assert (figures(whole["scoreImpact"]), whole["notes"]) == (RIGHT, [])


def test_a_report_without_keys_joins_only_where_its_quotes_agree(tmp_path, corpus):
    report = audit("--benchmark", questions(tmp_path, QUESTIONS), *corpus)
    for sample in report["auditedSamples"]:
        del sample["textKey"]
    flags = ["--report", write_json(tmp_path / "report.json", report), "--scores"]
    assert figures(audit(*flags, lm_eval(tmp_path, RESULTS))["scoreImpact"]) == RIGHT
    for results in (RESULTS[::-1], RESULTS[:8]):
        assert "scan again" in refusal(*flags, lm_eval(tmp_path, results))


def test_a_folder_of_samples_and_a_row_for_each_benchmark(tmp_path, corpus):
    lm_eval(tmp_path / "out", RESULTS[:5], "samples_a.jsonl")
    lm_eval(tmp_path / "out", RESULTS[5:], "samples_b.jsonl")
    write_json(tmp_path / "out/results_2026-01-01T00-00.json", {"results": {}})
    suite = questions(tmp_path, [question(99), QUESTIONS[0]], "other.jsonl"), questions(tmp_path, QUESTIONS)
    flags = ["--benchmark", *suite, *corpus, "--scores", tmp_path / "out"]
    other, own = audit(*flags)["scoreImpact"]["benchmarks"]
    assert (other["score"], other["unscoredItems"], own["name"], figures(own)) == (None, 2, "b", RIGHT)
    summary = run(*flags, "--format", "markdown").stdout
    assert (
        "| `b` | 12 of 12 |" in summary and "on 12 items of b. |" in summary and "| 0 of 2 |" not in summary
    )


def test_items_that_ask_the_same_are_told_apart_by_their_choices(tmp_path):
    docs = [{"question": "Which of these is true?", "choices": QUESTIONS[at : at + 2]} for at in (0, 2)]
    docs.append({"question": QUESTIONS[9], "choices": ["yes", "no"]})
    corpus = put(tmp_path / "c.jsonl", jsonl("\n".join([docs[0]["question"], *docs[0]["choices"]])))
    samples = [
        {"doc_id": at, "doc": doc, "metrics": ["acc"], "acc": at} for at, doc in enumerate(docs[1::-1])
    ]
    flags = ["--benchmark", write_jsonl(tmp_path / "b.jsonl", docs), "--corpus", corpus]
    report = audit(*flags, "--scores", write_jsonl(tmp_path / "s.jsonl", samples))
    assert figures(report["scoreImpact"]) == (0.5, 0, 1)


def test_ids_that_fit_two_benchmarks_need_a_name(tmp_path, corpus):
    flags = [
        "--benchmark",
        questions(tmp_path, QUESTIONS[:6], "one.jsonl"),
        questions(tmp_path, QUESTIONS[6:], "two.jsonl"),
        *corpus,
    ]
    rows = [{"id": at, "score": at < 5} for at in range(6)]
    assert "fit each of" in refusal(*flags, "--scores", write_jsonl(tmp_path / "s.jsonl", rows))
    named = [write_jsonl(tmp_path / "model_one.jsonl", rows)]
    for prefix in ("one", "one.jsonl"):
        named.append(
            write_jsonl(
                tmp_path / f"{len(prefix)}.jsonl", [row | {"id": f"{prefix}:{row['id']}"} for row in rows]
            )
        )
    for path in named:
        assert figures(audit(*flags, "--scores", path)["scoreImpact"]) == (5 / 6, 0.5, 1)


@pytest.mark.parametrize("is_old", [False, True])
def test_evalplus_needs_both_kinds_of_test_to_pass(tmp_path, corpus, is_old):
    statuses = {"T/0": ["pass pass", "pass fail"], "T/1": ["fail pass", "timeout fail"]}
    tasks = {
        task: [dict(zip(("base_status", "plus_status"), one.split())) for one in own]
        for task, own in statuses.items()
    }
    if is_old:
        words = {"pass": "success", "fail": "failed", "timeout": "timed out"}
        tasks = {
            task: {kind: [[words[one[f"{kind}_status"]], []] for one in own] for kind in ("base", "plus")}
            for task, own in tasks.items()
        }
    items = write_jsonl(
        tmp_path / "b.jsonl", [{"task_id": f"T/{at}", "prompt": QUESTIONS[9 * at]} for at in (0, 1)]
    )
    flags = [
        "--benchmark",
        items,
        *corpus,
        "--scores",
        write_json(tmp_path / "e.json", {"date": "", "eval": tasks}),
    ]
    assert figures(audit(*flags)["scoreImpact"]) == (0.25, 0, 0.5)
    assert figures(audit(*flags, "--score-field", "base")["scoreImpact"]) == (0.5, 0, 1)


def test_rows_with_one_id_are_attempts(tmp_path, corpus):
    rows = [{"id": at, "passed": bool(one)} for at, (_, tries) in enumerate(RESULTS) for one in tries]
    flags = ["--benchmark", questions(tmp_path, QUESTIONS), *corpus]
    assert figures(audit(*flags, "--scores", write_jsonl(tmp_path / "s.jsonl", rows))["scoreImpact"]) == RIGHT


def test_two_runs_are_averaged_with_a_note_and_two_models_are_refused(tmp_path, corpus):
    flags = [
        "--benchmark",
        questions(tmp_path, QUESTIONS),
        *corpus,
        "--scores",
        inspect_json(tmp_path, RESULTS),
    ]
    assert "scores_averaged" in notes(audit(*flags, inspect_eval(tmp_path, RESULTS)))
    assert "one model's" in refusal(*flags, inspect_json(tmp_path, RESULTS, "other"))


def test_no_score_is_dropped_in_silence(tmp_path, corpus):
    def samples(**metric):
        rows = [
            {"doc_id": at, "doc": {"question": text}, "metrics": [*metric], **metric}
            for at, text in enumerate(QUESTIONS)
        ]
        return write_jsonl(tmp_path / "s.jsonl", rows)

    assert audit("--benchmark", samples(mcc=[1, 1]), *corpus)["scoreImpact"]["score"] == 1
    assert "scores_unusable" in notes(audit("--benchmark", samples(bleu=["a", "b"]), *corpus))
    plain = questions(tmp_path, QUESTIONS)
    assert "found no score" in refusal("--benchmark", plain, *corpus, "--scores", tmp_path / "s.jsonl")
    assert figures(audit("--benchmark", plain, lm_eval(tmp_path, RESULTS), *corpus)["scoreImpact"]) == RIGHT


def test_a_score_with_no_clean_item_does_not_pass(tmp_path):
    edited = put(tmp_path / "c.jsonl", jsonl(" ".join(["other", *QUESTIONS[0].split()[:14], "other"])))
    report = audit("--benchmark", lm_eval(tmp_path, RESULTS[:1]), "--corpus", edited, "--fail-on", "leaks")
    assert codes(report) == {"clean_score_unassessed"}


@pytest.mark.parametrize("write", [lm_eval, inspect_eval, helm])
def test_a_plan_has_the_published_order_and_its_cost(tmp_path, write):
    done = run("--benchmark", write(tmp_path, RESULTS), "--write-plan", plan := tmp_path / "plan.jsonl")
    rows = [json.loads(line) for line in plan.read_text().splitlines()]
    texts = {row["id"]: row["text"] for row in rows if row["kind"] == "item"}
    order = [texts[name] for row in rows if row["kind"] == "shard" for name in row["ids"]]
    assert len(order) == 12 and all(map(str.__contains__, order, QUESTIONS))
    assert json.loads(done.stdout)["estimatedTokens"] == pytest.approx(52 * len("".join(order)) / 4, rel=0.05)


@pytest.mark.parametrize("write", [inspect_json, inspect_eval])
def test_a_log_that_is_cut_off_is_refused(tmp_path, write):
    path = write(tmp_path, RESULTS)
    assert refusal("--scores", put(path, path.read_bytes()[:-200])).startswith(str(path))


def test_a_log_that_inspect_wrote():
    # By Inspect 0.3.299's mock model, on the first four items. It has the target of all but the fourth.
    flags = [
        "--benchmark",
        ROOT / "examples/benchmark.jsonl",
        "--corpus",
        ROOT / "examples/corpus",
        "--scores",
    ]
    impact = audit(*flags, ROOT / "tests/fixtures/inspect/two_epochs_zstd.eval")["scoreImpact"]
    assert (impact["score"], impact["unscoredItems"], impact["source"]["rows"]) == (0.75, 6, 8)


@pytest.mark.parametrize(
    ("name", "items", "score"),
    [
        ("inspect_two_epochs.eval", 2, 0.75),
        ("inspect_arc.json.gz", 3, 1 / 3),
        ("inspect_popularity.eval", 10, None),
    ],
)
def test_published_logs(name, items, score, corpus):
    report = audit("--benchmark", shared(f"data/results/{name}"), *corpus)
    assert (report["summary"]["items"], (report["scoreImpact"] or {}).get("score")) == (items, score)
