"""The ordering test, through the command."""

import json
import math

import pytest

from model_cases import audit_ordering, notes, ordering
from support import audit, audit_file, codes, refusal, run, write_json, write_jsonl

SMALL = {
    "canonicalLogprobs": [-10, -20, -30, -40],
    "shuffledLogprobs": [[-11, -13], [-20.5, -21.5], [-33, -34], [-39, -40]],
}


def one_shard(published, shuffles):
    return {"canonicalLogprobs": [published], "shuffledLogprobs": [shuffles]}


def test_one_shard_is_the_permutation_test_and_ties_count_against(tmp_path):
    found = audit_ordering(tmp_path, one_shard(-10, [-9, -10, -10] + [-11] * 96))["modelAudit"]["ordering"]
    assert (found["pValue"], found["t"], found["tTestPValue"]) == (0.04, None, None)
    assert found["outcome"] == "evidence"


@pytest.mark.parametrize(("shuffles", "code"), [(18, "ordering_undecided"), (19, "order_preferred")])
def test_there_must_be_enough_shuffles_to_reach_alpha(tmp_path, shuffles, code):
    assert codes(audit_ordering(tmp_path, one_shard(-1, [-2 - at for at in range(shuffles)]))) == {code}


def test_no_variance_is_null(tmp_path):
    report = audit_ordering(tmp_path, {"canonicalLogprobs": [-5] * 9, "shuffledLogprobs": [[-5] * 30] * 9})
    assert (report["modelAudit"]["ordering"]["pValue"], codes(report)) == (None, {"ordering_undecided"})


def test_the_t_test_is_shown_and_the_exact_test_decides(tmp_path):
    found = audit_ordering(tmp_path, SMALL)["modelAudit"]["ordering"]
    assert found["shardDifferences"] == [2, 1, 3.5, -0.5]
    assert [found["t"], found["tTestPValue"]] == pytest.approx(
        [1.7822655773580138, 0.08636212837834141], rel=1e-9
    )
    # Of 81 draws: the last shard's 2 ties with the others' best, and its +1 with 3 ways to lose at most 1.
    assert (found["pValue"], found["outcome"]) == (pytest.approx(5 / 81), None)
    assert found["minimumDetectableGap"] == pytest.approx(2.486475 * math.sqrt(3.5 * 1.5) / 4)
    assert "random" in found["assumption"]


def test_a_leak_is_found_and_repeatable(tmp_path):
    path = write_json(tmp_path / "log.json", ordering(0, lead=3))
    report = audit("--ordering", path)
    assert codes(report) == {"order_preferred"} and 0 < report["modelAudit"]["ordering"]["pValue"] < 1e-8
    write_json(path, ordering(0))
    assert run("--ordering", path) == run("--ordering", path)
    assert audit("--ordering", path)["status"] == "pass"


def test_every_layout_gives_the_same_figures(tmp_path):
    shards = list(zip(*SMALL.values()))
    authors = dict(zip(("canonical_logprobs", "shuffled_logprobs"), SMALL.values()))
    layouts = {
        "authors.log": json.dumps({"pval": 0.0, "permutations_per_shard": 2, "num_shards": 4} | authors),
        "rows.jsonl": "".join(json.dumps(dict(zip(SMALL, shard))) + "\n" for shard in shards),
        "cell.csv": "canonical,shuffled\n" + "".join(f'{c},"{s}"\n' for c, s in shards),
        "wide.csv": "Canonical;Shuffled 1;Shuffled 2\n"
        + "".join(f"{c};{a};{b}\n" for c, (a, b) in shards).replace(".", ","),
        "long.csv": "shard,canonical,shuffled\n"
        + "".join(f"{at},{c},{one}\n" for at, (c, s) in enumerate(shards) for one in s),
    }
    expected = audit(audit_file(tmp_path, modelAudit={"ordering": SMALL}))["modelAudit"]["ordering"]
    for name, text in layouts.items():
        (tmp_path / name).write_text(text)
        found = audit("--ordering", tmp_path / name)["modelAudit"]["ordering"]
        assert found | {"files": None} == expected | {"files": None}, name


def test_files_are_combined_by_fisher(tmp_path):
    logs = [one_shard(-10, [-9] * higher + [-11] * (49 - higher)) for higher in (2, 3)]
    paths = [write_json(tmp_path / f"{at}.json", log) for at, log in enumerate(logs)]
    found = audit("--ordering", *paths)["modelAudit"]["ordering"]
    product = 0.06 * 0.08
    assert [file["pValue"] for file in found["files"]] == [0.06, 0.08]
    assert (found["pValue"], found["outcome"]) == (
        pytest.approx(product * (1 - math.log(product))),
        "evidence",
    )
    together = audit("--ordering", write_jsonl(tmp_path / "both.jsonl", logs))["modelAudit"]["ordering"]
    assert together["pValue"] == found["pValue"]
    assert "the same scores" in refusal("--ordering", paths[0], paths[0])


def test_innocent_files_do_not_bury_a_leaked_one(tmp_path):
    logs = [ordering(seed, 3, 9, lead=-2) for seed in range(20)] + [ordering(0, 5, 9, lead=9)]
    report = audit("--ordering", write_jsonl(tmp_path / "logs.jsonl", logs))
    assert report["modelAudit"]["ordering"]["pValue"] > 0.05
    assert codes(report) == {"ordering_undecided"} and "(log 21)" in report["issues"][0]["message"]


def test_a_file_that_stands_out_or_is_flat_is_named(tmp_path):
    logs = {"leaked": ordering(0, lead=3), "other": ordering(1), "flat": one_shard(-1, [-1, -1])}
    report = audit(
        "--ordering", *(write_json(tmp_path / name, log).name for name, log in logs.items()), cwd=tmp_path
    )
    assert codes(report) == {"order_preferred", "ordering_files_unassessed"}
    assert notes(report)["ordering_files"]["message"].endswith("of 'leaked'.")


@pytest.mark.parametrize(
    ("lead", "code", "outcome"), [(2, "ordering_voided", None), (-1, "order_preferred", "evidence")]
)
def test_a_control_that_prefers_the_order_voids_the_finding(tmp_path, lead, code, outcome):
    control = write_json(tmp_path / "control.json", ordering(1, lead=lead))
    report = audit_ordering(tmp_path, ordering(0, lead=3), "--control-ordering", control)
    assert (codes(report), report["modelAudit"]["outcome"]) == ({code}, outcome)


def test_a_control_of_other_shards_is_refused(tmp_path):
    paths = [write_json(tmp_path / f"{shards}.json", ordering(0, shards)) for shards in (3, 4)]
    assert "4 shards" in refusal("--ordering", paths[0], "--control-ordering", paths[1])


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ({"canonicalLogprobs": [-1, -2], "shuffledLogprobs": [[-1]]}, "found 1 entries for 2"),
        ({"canonicalLogprobs": [], "shuffledLogprobs": []}, "at least one shard"),
        ({"canonicalLogprobs": [-1]}, "shuffledLogprobs"),
        (one_shard(-1, []), "shuffledLogprobs[0]: found no shuffles"),
        (one_shard(-1, [-2, None]), "shuffledLogprobs[0][1]: found null"),
        (one_shard(-1, [-2, math.nan]), "shuffledLogprobs[0][1]: found nan"),
        (one_shard(None, [-2]), "canonicalLogprobs[0]: found null"),
        (one_shard(-1, [-2, -9999]), "placeholder"),
        (one_shard(1, [2, 3]), "no negative value"),
    ],
)
def test_bad_logs_are_refused_with_their_place(tmp_path, log, message):
    error = refusal("--ordering", write_json(tmp_path / "log.json", log))
    assert message in error and "log.json" in error
    error = refusal(audit_file(tmp_path, modelAudit={"ordering": log}))
    assert message in error and "audit.json: modelAudit.ordering" in error
