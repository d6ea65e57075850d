"""Per-item results as people save them."""

import json
import random

import pytest

from eval_audit.errors import InputError
from eval_audit.read.model.orderings import read_orderings
from eval_audit.read.model.scores import read_results
from model_cases import audit_sets, normal, ordering, rows
from support import audit, audit_file, refusal, shared, write_json, write_jsonl

ITEMS = [
    {"id": "a", "score": 1, "logLikelihood": -1.5, "tokenLogprobs": [None, -0.5, -2.5]},
    {"id": "b", "score": 0, "logLikelihood": -3.25, "tokenLogprobs": [-1.5, -9999]},
]
SAVED = {
    "array.json": json.dumps(ITEMS, indent=1),
    "pandas.csv": ',item,correct,loglik,token_logprobs\n0,a,True,-1.5,"[None, -0.5, -2.5]"\n'
    '1,b,False,-3.25,"[-1.5, -9999]"\n',
    "excel.csv": "\ufeffRun 7\r\n\r\nID;Score;Log Likelihood;Token Logprobs\r\na;1;-1,5;null -0,5 -2,5\r\n"
    "b;0;\u22123,25;-1,5 -9999\r\n",
    "tight.tsv": "id\tacc\tll\tlogprobs\na\t1.0\t-1.5\t[null,-0.5,-2.5]\nb\t0.0\t-3.25\t[-1.5,-inf]\n",
}


def model(*arguments):
    return audit(*arguments)["modelAudit"]


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_scores(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name].encode())
    expected = model("--scores", write_jsonl(tmp_path / "plain.jsonl", ITEMS))["itemScores"]
    assert [item["minK"] for item in expected["items"]] == [-1.5, -2.5]
    assert model("--scores", tmp_path / name)["itemScores"] == expected


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"id": "a", "logLikelihood": -1}, "line 2: id: found 'a', expected an id that no earlier row has"),
        ({"score": 1}, "line 2: id: found null"),
        ({"id": "b", "score": "high"}, "line 2: score: found 'high'"),
        ({"id": "b", "score": float("nan")}, "line 2: score: found nan"),
        ({"id": "b", "Score": 1}, "line 2: found both 'score', 'Score'"),
        ({"id": "b", "logLikelyhood": -1}, "line 2: logLikelyhood: found an unknown key"),
        ({"id": "b", "logLikelihood": 2.5}, "logLikelihood: found no negative value"),
        ({"id": "b", "tokenLogprobs": [-1, 0.9]}, "line 2: tokenLogprobs[1]: found 0.9"),
        ({"id": "b", "tokenLogprobs": [-1, float("nan"), -2]}, "line 2: tokenLogprobs[1]: found nan"),
        ({"id": "b", "tokenLogprobs": [-1, False]}, "line 2: tokenLogprobs[1]: found false"),
        ({"id": "b", "tokenLogprobs": -1}, "line 2: tokenLogprobs: found -1, expected a list"),
        ({"id": "b", "tokenLogprobs": [-1], "tokenMeans": [-1, -2]}, "line 2: tokenMeans: found 2 values"),
        ({"id": "b", "tokenLogprobs": [-1], "tokenMeans": [-1], "tokenDeviations": [-1]}, "0 or more"),
        ([1, 2], "line 2: found [1, 2], expected named fields"),
    ],
)
def test_bad_rows_are_refused_with_their_place(tmp_path, second, message):
    path = write_json(tmp_path / "s.json", None)
    path.write_text(f'[{{"id": "a", "score": 1}},\n{json.dumps(second)}]')
    error = refusal("--scores", path)
    assert error.startswith(str(path)) and message in error


def test_a_bad_token_in_the_audit_file_is_located(tmp_path):
    path = audit_file(tmp_path, modelAudit={"freshItems": rows("f", tokenLogprobs=[[-1], [-1, "x"]])})
    assert "audit.json: modelAudit.freshItems[1].tokenLogprobs[1]: found 'x'" in refusal(path)


def test_a_spreadsheets_total_row_is_not_an_item(tmp_path):
    path = tmp_path / "s.csv"
    path.write_text("id,score\na,1\nb,1\nTotal,2\n")
    assert "line 4: found a 'Total' row" in refusal("--scores", path)


def test_the_score_column_can_be_named(tmp_path):
    path = tmp_path / "s.csv"
    path.write_text("id,bleu\na,0.5\n")
    assert "--score-field" in refusal("--scores", path)
    assert model("--scores", path, "--score-field", "bleu")["sources"][0]["columns"]["score"] == "bleu"
    assert "'rouge'" in refusal("--scores", path, "--score-field", "rouge")


def test_two_sets_in_one_file_are_split_and_never_pooled(tmp_path):
    benchmark = rows("b", logLikelihood=normal(0, 100), set=["leaked"] * 100)
    fresh = rows("f", logLikelihood=normal(1, 110), set=["Fresh"] * 110)
    expected = audit_sets(tmp_path, benchmark, fresh)["modelAudit"]["freshSet"]
    path = write_jsonl(tmp_path / "both.jsonl", fresh + benchmark)
    assert model("--scores", path)["freshSet"] == expected
    assert model("--scores", path, "--fresh-scores", path)["freshSet"] == expected
    assert "swapped" in refusal("--scores", tmp_path / "fresh.jsonl")
    write_jsonl(path, rows("i", score=[1, 0], set=["2023", "2025"]))
    assert "'2023', '2025'" in refusal("--scores", path)


def test_reference_files_join_by_id(tmp_path):
    sets = [rows(prefix, logLikelihood=[-1, -2, -4]) for prefix in "bf"]
    references = [rows("b", logLikelihood=[-3, -3, -9])[::-1], rows("f", logLikelihood=[-1, -3, -3])]
    paths = [write_jsonl(tmp_path / f"r{at}.jsonl", reference) for at, reference in enumerate(references)]
    flags = ("--reference-scores", paths[0], "--fresh-reference-scores", paths[1])
    found = audit_sets(tmp_path, *sets, *flags)["modelAudit"]
    assert [(item["id"], item["referenceAdjusted"]) for item in found["itemScores"]["items"]] == [
        ("b2", 5),
        ("b0", 2),
        ("b1", 1),
    ]
    assert found["freshSet"]["referenceAdjusted"]["gap"] == pytest.approx(8 / 3)
    assert "'f0'" in refusal("--scores", tmp_path / "benchmark.jsonl", "--reference-scores", paths[1])
    assert "--scores" in refusal("--reference-scores", paths[0])


def sample(doc_id, target, continuations=(" 1", " 2"), **more):
    return {
        "doc_id": doc_id,
        "doc": {"question": f"Question {doc_id}?"},
        "target": target,
        "arguments": {f"gen_args_{at}": {"arg_0": "Q", "arg_1": c} for at, c in enumerate(continuations)},
        "filtered_resps": [["-1.5", "True"], ["-7.5", "False"]],
        "acc": 1.0,
    } | more


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        ([sample(0, "1"), sample(1, "2")], [-1.5, -7.5]),
        ([sample(0, "1"), sample(1, "0")], [-7.5, -1.5]),
        ([sample(0, "2", arguments=[["Q", " 1"], ["Q", " 2"]])], [-7.5]),
        ([sample(0, "rained.", ("rained.", "rained."))], [None]),
        ([sample(0, "0", filtered_resps=["18"])], [None]),
    ],
)
def test_a_sample_gives_the_log_likelihood_of_its_right_answer(tmp_path, samples, expected):
    path = str(write_jsonl(tmp_path / "samples.jsonl", samples))
    assert read_results((path,), "benchmark", None, None)["benchmark"].log_likelihood == expected


def test_samples_count_once_under_one_filter(tmp_path):
    samples = [
        sample(at, "1", filter=name, acc=acc) for name, acc in (("strict", 0), ("loose", 1)) for at in (4, 5)
    ]
    path = write_jsonl(tmp_path / "samples.jsonl", samples)
    for flags, name, score in (((), "strict", 0), (("--filter", "loose"), "loose", 1)):
        found = model("--scores", path, *flags)
        assert (found["sources"][0]["filter"], found["sources"][0]["rows"]) == (name, 2)
        assert [item["score"] for item in found["itemScores"]["items"]] == [score, score]
    assert "'strict', 'loose'" in refusal("--scores", path, "--filter", "other")
    assert "'acc'" in refusal("--scores", path, "--score-field", "f1")
    assert "cut off" in refusal("--scores", write_jsonl(path, samples[:3]), "--filter", "loose")
    assert "line 5: doc_id: found 4 again" in refusal("--scores", write_jsonl(path, samples * 2))


@pytest.mark.parametrize(
    ("task", "accuracy", "first"), [("copa", 12 / 20, -86.52076721191406), ("gsm8k", 2 / 3, None)]
)
def test_real_samples_files(task, accuracy, first):
    path = str(next(shared("data/lm_eval").glob(f"samples_{task}_*")))
    results = read_results((path,), "benchmark", None, None)["benchmark"]
    assert (sum(results.score) / len(results.score), results.log_likelihood[0]) == (accuracy, first)


def test_mutated_rows_are_read_or_refused(tmp_path):
    junk = [
        None,
        True,
        "",
        "x",
        "[",
        [],
        [[]],
        [None],
        {},
        {"a": 1},
        0,
        -1,
        1e300,
        10**400,
        float("nan"),
        [{}],
    ]
    full = ITEMS[0] | {"tokenMeans": [None, -1, -1], "tokenDeviations": [None, 1, 1], "text": "t", "set": "x"}
    rng, refused = random.Random(0), 0

    def mutated(value):
        if not isinstance(value, (dict, list)) or not value or rng.random() < 0.15:
            return rng.choice(junk)
        copy = value.copy()
        key = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
        copy[key] = mutated(copy[key])
        return copy

    for _ in range(400):
        for valid in ([full, full | {"id": "b"}], [sample(0, "1"), sample(1, "2")], [ordering(0, 2, 2)]):
            path = str(write_json(tmp_path / "rows.json", mutated(valid)))
            try:
                if len(valid) == 1:
                    read_orderings(path)
                else:
                    read_results((path,), "benchmark", None, None)
            except InputError:
                refused += 1
    assert 400 < refused < 1200
