"""Several benchmarks against several datasets."""

import json
import re

import pytest

from corpus_cases import OTHER, jsonl, put
from eval_audit import Matcher
from support import UNRELATED, Q, audit, refusal, run, shared, write_json

EDITED = Q.replace("48", "63").replace("third", "fifth").replace("two", "four")


@pytest.fixture
def work(tmp_path):
    put(tmp_path / "sets/tasks/README.md", UNRELATED)
    put(tmp_path / "sets/tasks/ferries.json", json.dumps({"examples": [{"input": Q, "target": "16"}]}))
    put(tmp_path / "sets/tasks/more/panes.jsonl", jsonl({"input": OTHER}))
    put(tmp_path / "sets/quiz.v2.jsonl", jsonl({"id": "0", "riddle": OTHER, "gloss": Q}))
    put(tmp_path / "mix/chat/a.jsonl", jsonl(Q, Q, EDITED))
    put(tmp_path / "mix/chat/b.jsonl", jsonl(OTHER))
    put(tmp_path / "mix/web.jsonl", jsonl(EDITED, UNRELATED))
    put(tmp_path / "mix/README.md", UNRELATED)
    entries = [
        {"name": "Tasks", "files": "tasks"},
        {"name": "Quiz", "files": ["quiz.v2.jsonl"], "questionField": "riddle"},
    ]
    write_json(tmp_path / "sets/mine.json", {"benchmarks": entries})
    return tmp_path


def test_a_suite_against_a_mix(work):
    report = audit("--suite", "sets/mine.json", "--corpus", "mix", cwd=work)
    samples = [(sample["benchmark"], sample["id"], sample["state"]) for sample in report["auditedSamples"]]
    assert samples == [
        ("Tasks", "ferries.json:0", "leaked"),
        ("Tasks", "panes.jsonl:0", "leaked"),
        ("Quiz", "0", "leaked"),
    ]
    summary = report["summary"]
    assert (report["evalSuite"], [(one["name"], one["items"]) for one in summary["benchmarks"]]) == (
        "mine",
        [("Tasks", 2), ("Quiz", 1)],
    )
    assert [file["leaked"] for file in summary["benchmarkFiles"]] == [1, 1, 1]

    def counts(leaked, suspect):
        return {"leaked": leaked, "suspect": suspect}

    assert report["corpusScan"]["datasets"] == [
        {
            "name": "chat",
            "path": "mix/chat",
            "documents": 4,
            "benchmarks": {"Tasks": counts(2, 0), "Quiz": counts(1, 0)},
        },
        {
            "name": "web.jsonl",
            "path": "mix/web.jsonl",
            "documents": 2,
            "benchmarks": {"Tasks": counts(0, 1), "Quiz": counts(0, 0)},
        },
    ]
    apart = audit("--suite", "sets/mine.json", "--corpus", "mix/chat/", "mix/web.jsonl", cwd=work)
    assert apart["corpusScan"]["datasets"] == report["corpusScan"]["datasets"]
    assert [(item.benchmark, item.id) for item in Matcher(suite=work / "sets/mine.json").match(OTHER)] == [
        one[:2] for one in samples[1:]
    ]


def test_every_format_has_the_table_and_says_what_it_left_out(work):
    for at in range(12):
        put(work / f"mix/chat/{at}.jsonl", jsonl(Q, EDITED))
    audit("--suite", "sets/mine.json", "--corpus", "mix", "--output", "report.json", cwd=work)
    text, page = (
        run("--report", work / "report.json", "--format", form).stdout for form in ("markdown", "html")
    )
    assert "| Benchmark | `chat` | `web.jsonl` |" in text and "| `Tasks` | 2 | 0 (1) |" in text
    assert re.findall(r'class="n (heat\d)">([^<]*)', page) == [
        ("heat3", "2"),
        ("heat0", "0 (1)"),
        ("heat1", "1"),
    ]
    for drawn in (text, page):
        assert (
            "most leaks (4 more files left out)" in drawn and "most suspects (4 more files left out)" in drawn
        )


def test_benchmarks_are_named_after_their_paths(work):
    put(work / "other/tasks.jsonl", jsonl(Q))
    put(work / "sets/v1.0.jsonl", jsonl(Q))
    for paths, names in (
        (["sets/tasks/", "sets/v1.0.jsonl"], ["tasks", "v1.0"]),
        (["sets/tasks", "other/tasks.jsonl"], None),
    ):
        report = audit("--benchmark", *paths, "--corpus", "mix", cwd=work)
        assert [one["name"] for one in report["summary"]["benchmarks"]] == (names or paths)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([], "benchmarks: found []"),
        ([{"name": "A"}], "benchmarks[0].files: found nothing"),
        ([{"name": "A", "files": "tasks"}] * 2, "benchmarks[1].name"),
        ([{"name": "A", "files": "tasks", "questionfeild": "input"}], "expected 'questionField'"),
        ([{"name": "A", "files": "nowhere.jsonl"}], "nowhere.jsonl: cannot be opened"),
    ],
)
def test_a_bad_suite_file_is_refused(work, entries, cause):
    assert cause in refusal(
        "--suite", write_json(work / "sets/bad.json", {"benchmarks": entries}), "--corpus", work / "mix"
    )


def test_a_folder_with_a_training_split_is_not_taken_for_a_benchmark(work):
    put(work / "sets/tasks/train-0.jsonl", jsonl({"input": UNRELATED}))
    assert "training split" in refusal("--benchmark", work / "sets/tasks", "--corpus", work / "mix")


def test_every_public_layout_is_read_with_no_flag(tmp_path):
    paths = [*shared("data/suite").iterdir(), *shared("cases/faults/layouts").iterdir()]
    large = ("mmlu", "drop_v0", "bbh", "boolq")
    paths = [path for path in paths if "corpus" not in path.name and not path.name.startswith(large)]
    corpus = [*shared("cases/faults/layouts").glob("*corpus*"), shared("data/mix/math")]
    report = audit("--benchmark", *sorted(paths), "--corpus", *corpus, "--exact-only")
    leaked = {
        one["name"].rpartition("/")[2].partition(".")[0]: one["leaked"]
        for one in report["summary"]["benchmarks"]
    }
    assert (leaked["gsm8k"], leaked["svamp"], leaked["evals_chat"], leaked["siqa"], leaked["squad_orig"]) == (
        1055,
        800,
        3,
        2,
        1,
    )
    assert report["canaryFound"]


def test_benchmarks_past_a_million_items_in_all_are_refused(work):
    first = put(work / "first.jsonl", jsonl(*[{"question": f"{Q} {at}"} for at in range(10)]))
    # The damaged row after the limit is never reached.
    second = put(work / "second.jsonl", '"a"\n' * 1_300_000 + "{\n")
    error = refusal("--benchmark", first, "--benchmark", second, "--corpus", work / "mix")
    assert "second.jsonl: found more than 1,000,000 items" in error


def test_a_huge_benchmark_file_is_refused_unread(work):
    with (work / "huge.jsonl").open("wb") as file:
        file.truncate(2 * 2**30 + 1)
    assert "more than 2 GiB" in refusal("--benchmark", work / "huge.jsonl", "--corpus", work / "mix")
