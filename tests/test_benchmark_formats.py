"""Benchmark files in their publishers' layouts."""

import gzip
import json

import pytest

from corpus_cases import GUID, OTHER, jsonl, put, table
from support import UNRELATED, Q, audit, codes, refusal, shared

FOUR = ["nine crates", "sixteen crates", "no crates", "every crate"]
RIGHT = FOUR[1]
PASSAGE = "The harbour at Orsk freezes in December and the ferry company lays its boats up until March."
WRONG = dict(zip([f"Incorrect Answer {number}" for number in (1, 2, 3)], FOUR[:1] + FOUR[2:]))
ARC = [{"text": text, "label": label} for text, label in zip(FOUR, "ABCD")]
GPQA = {"Pre-Revision Question": OTHER, "Question": Q, "Correct Answer": RIGHT, **WRONG, "Record ID": "r1"}
BIG_BENCH = {"name": "ferry", "examples": [{"input": Q, "target_scores": {c: int(c == RIGHT) for c in FOUR}}]}
DROP = {"question": Q, "answer": {"number": "", "spans": [RIGHT]}, "query_id": "d1"}

# By file name: the content, the item's id and the question's field.
FILES = {
    "gsm8k.jsonl": (jsonl({"question": Q, "answer": f"{OTHER}\n#### {RIGHT}"}), "0", "question"),
    "mmlu.jsonl": (jsonl({"question": Q, "choices": FOUR, "answer": 1}), "0", "question"),
    "mmlu.csv": (table([Q, *FOUR, "B"]), "0", "question"),
    "mmlu_known_choice.csv": (table([Q, "problem", RIGHT, "x", "y", "B"]), "0", "question"),
    "mmlu_header.csv": (table(["Question", *"ABCD", "Answer"], [Q, *FOUR, "B"]), "0", "question"),
    "titled.csv": (
        table(["Test set"], [], ["ID", "Question", "Answer"], [7, Q, RIGHT], delimiter=";"),
        "7",
        "question",
    ),
    "exported.tsv": (table(["question", "choices", "answer"], [Q, FOUR, 1], delimiter="\t"), "0", "question"),
    "humaneval.jsonl": (jsonl({"task_id": "H/0", "prompt": Q, "canonical_solution": RIGHT}), "H/0", "prompt"),
    "arc.jsonl": (
        jsonl({"id": "a", "question": {"stem": Q, "choices": ARC}, "answerKey": "B"}),
        "a",
        "question",
    ),
    "arc_hub.jsonl": (
        jsonl({"id": "a", "question": Q, "choices": {"text": FOUR, "label": [*"1234"]}, "answerKey": "2"}),
        "a",
        "question",
    ),
    "hellaswag.jsonl": (
        jsonl({"ind": 24, "ctx_a": OTHER, "ctx": Q, "endings": FOUR, "label": "1"}),
        "24",
        "ctx",
    ),
    "gpqa.csv": (table(GPQA, GPQA.values()), "r1", "question"),
    "math.json": (
        json.dumps({"problem": Q, "level": "Level 1", "solution": RIGHT}, indent=4),
        "0",
        "problem",
    ),
    "drop.json": (
        json.dumps({"nfl_1": {"passage": PASSAGE, "qa_pairs": [DROP]}}, indent=2),
        "d1",
        "question",
    ),
    "drop_hub.jsonl": (
        jsonl({"query_id": "d1", "passage": PASSAGE, "question": Q, "answers_spans": {"spans": [RIGHT]}}),
        "d1",
        "question",
    ),
    "mt_bench.jsonl": (jsonl({"question_id": 81, "turns": [Q, "Why?"], "reference": [RIGHT]}), "81", "turns"),
    "big_bench.json": (json.dumps(BIG_BENCH, indent=2), "0", "input"),
    "big_bench_flush.json": (json.dumps({"examples": BIG_BENCH["examples"]}, indent=0), "0", "input"),
    "row_a_line.json": ('{"examples": [\n' + jsonl({"input": Q, "target": RIGHT}) + "]}", "0", "input"),
    "svamp.jsonl": (
        jsonl(
            {"Body": Q.rpartition(" How")[0], "Question": "How many crates remain aboard?", "Answer": RIGHT}
        ),
        "0",
        "Question",
    ),
    "crux.jsonl": (jsonl({"code": Q, "input": "[1, 2]", "output": RIGHT}), "0", "code"),
    "twice.jsonl": (
        jsonl({"problem": Q, "question": Q, "solution": OTHER, "answer": RIGHT}),
        "0",
        "question",
    ),
    "unlisted.jsonl": (
        jsonl({"riddle": Q, "category": "ferries", "key_phrase": "k", "truth": RIGHT}),
        "0",
        "riddle",
    ),
    "left_over.jsonl": (jsonl({"puzzle": Q, "level": 3, "outcome": RIGHT}), "0", "puzzle"),
    "two_prompts.jsonl": (
        jsonl({"long_prompt": OTHER, "short_prompt": Q, "solution": RIGHT}),
        "0",
        "long_prompt",
    ),
    "bare.tsv": (table([Q, RIGHT], delimiter="\t"), "0", "1"),
    "aliases.jsonl": (
        jsonl({"question": Q, "answer": {"value": "16", "aliases": ["XVI", RIGHT]}}),
        "0",
        "question",
    ),
    "several.jsonl": (
        jsonl({"question": Q, "answers": {"text": [OTHER, RIGHT], "answer_start": [0, 9]}}),
        "0",
        "question",
    ),
    "chat.jsonl": (jsonl({"input": [{"role": "user", "content": Q}], "ideal": [OTHER, RIGHT]}), "0", "input"),
    "siqa.jsonl": (
        jsonl({"question": Q, "answerA": FOUR[0], "answerB": RIGHT, "label": "2"}),
        "0",
        "question",
    ),
    "squad.json": (
        json.dumps(
            {
                "data": [
                    {
                        "paragraphs": [
                            {
                                "context": PASSAGE * 4,
                                "qas": [{"id": "s", "question": Q, "answers": [{"text": RIGHT}]}],
                            }
                        ]
                    }
                ]
            }
        ),
        "s",
        "question",
    ),
    "array.json.gz": (
        gzip.compress(json.dumps([{"question": Q, "answer": RIGHT}]).encode()),
        "0",
        "question",
    ),
}


def against(folder, text, *arguments, **options):
    corpus = put(folder / "corpus.jsonl", jsonl(text))
    return audit("--corpus", corpus, "--exact-only", "--benchmark", *arguments, **options)


@pytest.mark.parametrize("name", FILES)
def test_known_layouts_need_no_flag(tmp_path, name):
    content, item, field = FILES[name]
    report = against(tmp_path, f"{PASSAGE * ('drop' in name)} {Q} {RIGHT}", put(tmp_path / name, content))
    [sample] = report["auditedSamples"]
    assert (sample["id"], sample["state"], sample["answerLeaked"]) == (item, "leaked", True)
    assert report["summary"]["benchmarkFiles"][0]["fields"]["question"] == [field]


@pytest.mark.parametrize("end", ["\r", "\r\n", "\n\n"])
def test_line_ends(tmp_path, end):
    report = against(tmp_path, Q, "-", stdin=jsonl(OTHER, Q, end=end).encode())
    assert [sample["state"] for sample in report["auditedSamples"]] == ["clean", "leaked"]


def test_unclear_fields_are_listed_and_flags_settle_them(tmp_path):
    path = put(tmp_path / "b.jsonl", jsonl({"question": OTHER, "problem": Q, "key": "k", "truth": RIGHT}))
    error = refusal("--benchmark", path)
    assert all(word in error for word in ("--question-field", "'problem'", "'truth'"))
    flags = ["--question-field", "problem", "--id-field", "key", "--answer-field", "truth"]
    [sample] = against(tmp_path, f"{Q} {RIGHT}", path, *flags)["auditedSamples"]
    assert (sample["id"], sample["answerLeaked"]) == ("k", True)
    assert "'nothing'" in refusal("--benchmark", path, "--question-field", "nothing")


@pytest.mark.parametrize(("field", "rows"), [("Problem", 1), ("statement", 2)])
def test_an_items_own_examples_are_not_taken_for_items(tmp_path, field, rows):
    path = put(tmp_path / "b.jsonl", jsonl({field: Q, "examples": [OTHER]}) * rows)
    if field == "statement":
        assert "--question-field" in refusal("--benchmark", path)
    flags = ["--question-field", field] * (field == "statement")
    assert against(tmp_path, Q, path, *flags)["summary"]["leaked"] == rows


def test_a_table_with_no_header_keeps_its_first_row(tmp_path):
    path = put(tmp_path / "b.csv", table([Q, ""], [OTHER, "5"], [UNRELATED, "6"]))
    report = against(tmp_path, Q, path, "--question-field", "1")
    assert [sample["state"] for sample in report["auditedSamples"]] == ["leaked", "clean", "clean"]


def test_several_files_have_their_own_ids_and_counts(tmp_path):
    paths = put(tmp_path / "a.jsonl", jsonl(OTHER, "Yes.")), put(tmp_path / "b.jsonl", jsonl(Q))
    report = against(tmp_path, Q, *paths)
    assert [sample["id"] for sample in report["auditedSamples"]] == ["0", "1", "0"]
    assert (report["evalSuite"], report["issues"][0]["ids"]) == ("2 benchmarks", ["b:0"])
    counts = [
        (file["leaked"], file["clean"], file["unassessed"]) for file in report["summary"]["benchmarkFiles"]
    ]
    assert counts == [(0, 2, 0), (1, 0, 0)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.jsonl", f"canary GUID {GUID}\n{jsonl(Q)}"),
        ("b.jsonl", f"{GUID}\n{jsonl(Q)}"),
        ("b.jsonl", jsonl({"canary": GUID}, Q)),
        ("b.csv", table([f"# canary GUID {GUID}"], ["question"], [Q])),
        ("b.csv", table([GUID], [Q, *FOUR, "B"])),
        ("b.json", json.dumps({"canary": f"canary GUID {GUID}"} | BIG_BENCH)),
    ],
    ids=range(6),
)
def test_a_canary_at_the_top_is_no_item(tmp_path, name, content):
    report = against(tmp_path, f"{OTHER} {GUID}", put(tmp_path / name, content))
    assert (report["totalSamplesAudited"], codes(report)) == (1, {"canary_found"})


def test_harness_samples_give_one_item_each_and_the_clean_score(tmp_path):
    questions = [" ".join(f"w{item}x{at}" for at in range(15)) for item in range(10)]
    rows = [
        {"doc_id": at, "doc": {"question": text}, "resps": [], "filter": name, "exact_match": at < right}
        for name, right in (("strict", 7), ("flexible", 9))
        for at, text in enumerate(questions)
    ]
    report = against(tmp_path, " ".join(questions[:4]), put(tmp_path / "samples.jsonl", jsonl(*rows)))
    assert (report["totalSamplesAudited"], report["summary"]["benchmarkFiles"][0]["filter"]) == (10, "strict")
    assert (report["scoreImpact"]["score"], report["scoreImpact"]["cleanScore"]) == (0.7, 0.5)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.jsonl", "", "no rows"),
        ("b.json", '{"examples": []}', "no items"),
        ("b.csv", "question,answer\n", "no rows"),
        ("b.jsonl", jsonl(Q) + '{"text": "cut', "line 2: not valid JSON"),
        ("b.jsonl", jsonl(Q, {"other": Q}), "line 2: text: found no text"),
        ("b.jsonl", jsonl({"id": 1, "text": Q}, {"id": "1", "text": OTHER}), "line 2: id"),
        ("b.csv", "question,answer\nOne, two or three?,2\n", "line 2: found 3 cells"),
        ("b.jsonl", '{"question": ' + "[" * 1200 + "]" * 1200 + "}\n", "line 1"),
        ("b.jsonl.gz", gzip.compress(jsonl(Q, OTHER).encode())[:-6], "cut off"),
        ("b.csv", f"One, or two?\n{Q}\n", "line 2: found 1 cells"),
        ("b.txt", f"café {Q}".encode("latin-1"), "not UTF-8"),
    ],
    ids=range(11),
)
def test_bad_files_are_refused_by_name(tmp_path, name, content, cause):
    error = refusal("--benchmark", put(tmp_path / name, content))
    assert error.startswith(f"{tmp_path / name}: ")
    assert cause in error


@pytest.mark.parametrize(
    ("path", "items"),
    [
        ("benchmarks/mmlu_test.jsonl.gz", 14_042),
        ("benchmarks/mmlu_sociology_test.csv", 201),
        ("benchmarks/humaneval.jsonl.gz", 164),
    ],
)
def test_published_files_are_assessed(tmp_path, path, items):
    summary = against(tmp_path, Q, shared(f"data/{path}"))["summary"]
    assert summary["items"] == items
    assert summary["unassessed"] < items / 100


def test_published_harness_samples(tmp_path):
    for path in shared("data/lm_eval").glob("samples_*"):
        rows = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
        report = against(tmp_path, {"doc": rows[0]["doc"], "text": OTHER}, path)
        assert report["totalSamplesAudited"] == len({row["doc_id"] for row in rows})
        assert report["auditedSamples"][0]["state"] == "leaked"


def test_a_text_has_an_item_on_each_line(tmp_path):
    path = put(tmp_path / "test.en", f"One, two, or three?\r\n\r\n{Q}\r\n")
    assert [sample["state"] for sample in against(tmp_path, Q, path)["auditedSamples"]] == ["clean", "leaked"]


def test_a_field_that_never_changes_is_no_question(tmp_path):
    path = put(
        tmp_path / "b.jsonl",
        jsonl(
            *(
                {"instruction": PASSAGE, "text": text, "gloss": f"{UNRELATED} {at}"}
                for at, text in enumerate([OTHER, Q])
            )
        ),
    )
    report = against(tmp_path, Q, path)
    assert [sample["state"] for sample in report["auditedSamples"]] == ["clean", "leaked"]
    assert report["summary"]["benchmarkFiles"][0]["unusedFields"] == ["gloss"]
    assert "'b: gloss'" in report["notes"][0]["message"]


def test_a_sentence_given_as_its_openings(tmp_path):
    opening, end = (
        "The glazier was far more careful than the carter, so the",
        "always wrapped the panes in felt.",
    )
    path = put(
        tmp_path / "b.jsonl",
        jsonl(
            {"context_options": [f"{opening} glazier", f"{opening} carter"], "continuation": end, "gold": 0}
        ),
    )
    for word in ("_", "glazier"):
        assert against(tmp_path, f"{opening} {word} {end}", path)["summary"]["leaked"] == 1


@pytest.mark.parametrize(
    ("answers", "right"),
    [(["2", "0"], "2"), ([2, 0], "4"), (["2", "3"], "4"), (["2", "4", "3"], "1"), (["C", "A"], "4")],
)
def test_an_answer_is_an_index_or_a_text_for_a_whole_file(tmp_path, answers, right):
    rows = [
        {"question": text, "choices": ["2", "1", "4", "0"], "answer": answer}
        for text, answer in zip([Q, OTHER, UNRELATED], answers)
    ]
    path = put(tmp_path / "b.jsonl", jsonl(*rows))
    given = [
        against(tmp_path, f"{Q} It is {text}.", path)["auditedSamples"][0]["answerLeaked"] for text in "2140"
    ]
    assert given == [text == right for text in "2140"]


def test_a_canary_in_any_column_of_that_name(tmp_path):
    path = put(tmp_path / "b.csv", table(["Question", "Canary String"], [Q, f"quiz:7c31:{GUID}"]))
    assert codes(against(tmp_path, f"{OTHER} {GUID}", path)) == {"canary_found"}
