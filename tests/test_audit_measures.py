"""What an audit file's samples and canary give, through the command."""

import gzip
import hashlib
import json
import random

import pytest

from support import ROOT, UNRELATED, Q, audit, audit_file, codes, run, run_process, shared

EXAMPLES = ROOT / "examples"
GUID = "0b9d4c52-7e1f-4a63-8d20-c5f3a9e17b46"


def numbered(start, end, stem="w"):
    return " ".join(f"{stem}{number}x" for number in range(start, end))


def sample(item, excerpt, name="q"):
    return {"id": name, "evalText": item, "referenceCorpusExcerpt": excerpt}


def measured(folder, item, excerpt, **keys):
    return audit(audit_file(folder, samples=[sample(item, excerpt)], **keys))["auditedSamples"][0]


def figures(found):
    return found["containmentRatio"], found["longestVerbatimSequence"], found["passedContamination"]


def test_the_synthetic_example_passes():
    report = audit(EXAMPLES / "synthetic.json")
    assert report["status"] == "pass"
    assert [found["passedContamination"] for found in report["auditedSamples"]] == [True] * 3
    assert (report["canaryProvided"], report["canaryProtectionVerified"]) == (True, None)
    assert report["judgeAudit"]["positionInconsistencyRate"] == 0.1
    assert [report[key] for key in ("corpusScan", "modelAudit", "scoreImpact")] == [None] * 3


def test_the_findings_example():
    report = audit(EXAMPLES / "findings.json")
    assert codes(report) == {"leak", "near_copy", "canary_found", "position_lean", "length_correlation"}
    assert {issue["kind"] for issue in report["issues"]} == {"finding"}


def test_the_missing_evidence_example():
    report = audit(EXAMPLES / "missing_evidence.json")
    assert {issue["kind"] for issue in report["issues"]} == {"gap"}
    assert [(found["unassessedReason"], *figures(found)[::2]) for found in report["auditedSamples"]] == [
        ("no_reference", None, None),
        ("reference_too_short", None, None),
        ("item_too_short", None, None),
    ]
    assert (report["summary"]["leakRate"], report["summary"]["leakRateInterval"]) == (None, None)


def test_the_corpus_example():
    report = audit(
        *("--benchmark", EXAMPLES / "benchmark.jsonl"),
        *("--corpus", EXAMPLES / "corpus"),
        *("--scores", EXAMPLES / "scores.csv"),
    )
    assert [(found["matchKind"], found["answerLeaked"]) for found in report["auditedSamples"][:3]] == [
        ("verbatim", True),
        ("edited", False),
        ("reworded", False),
    ]
    assert report["summary"]["clean"] == 7
    assert (report["scoreImpact"]["score"], report["scoreImpact"]["cleanScore"]) == pytest.approx(
        (0.6, 3 / 7)
    )


def test_the_item_is_the_denominator(tmp_path):
    words = Q.split()
    rewrapped = "\n".join(" ".join(words[at : at + 5]) for at in range(0, 26, 5))
    for excerpt in (rewrapped, f"{numbered(0, 1000)} {Q} {numbered(1000, 2000)}"):
        found = measured(tmp_path, Q, excerpt)
        assert (*figures(found), found["evalTokenCount"], found["matchKind"]) == (
            1.0,
            26,
            False,
            26,
            "verbatim",
        )
        assert len(found["matches"][0]["text"]) < 400


def test_a_partial_copy_is_quoted_as_it_was_written(tmp_path):
    copied = " ".join(Q.upper().split()[:20])
    found = measured(tmp_path, Q, f"Seen today: {copied} and so on")
    assert figures(found) == (round(13 / 19, 4), 20, False)
    assert found["matchKind"] == "partial"
    assert copied in found["matches"][0]["text"]


@pytest.mark.parametrize(("length", "passed"), [(12, True), (13, False)])
def test_a_run_of_13_fails_under_the_ratio(tmp_path, length, passed):
    found = measured(tmp_path, numbered(0, 107), numbered(40, 40 + length), exactOnly=True)
    assert figures(found) == ((length - 7) / 100, length, passed)


@pytest.mark.parametrize(("length", "ratio", "passed"), [(10, 0.15, True), (11, 0.2, False)])
def test_the_ratio_fails_only_above_its_limit(tmp_path, length, ratio, passed):
    found = measured(tmp_path, numbered(0, 27), numbered(0, length), exactOnly=True)
    assert figures(found) == (ratio, length, passed)


def test_the_limit_is_compared_unrounded(tmp_path):
    found = measured(tmp_path, numbered(0, 10), numbered(0, 8), maxAllowedContaminationRatio=0.3333)
    assert figures(found) == (0.3333, 8, False)


def test_a_repeated_ngram_counts_once(tmp_path):
    # The distinct pairs are red fox, fox red and fox den.
    found = measured(tmp_path, "red fox red fox red fox den", "a red fox ran", ngramSize=2)
    assert figures(found) == (0.3333, 2, False)


def test_a_long_repetitive_pair(tmp_path):
    found = measured(tmp_path, "la " * 2000 + "end", "la " * 40_000)
    assert figures(found) == (0.5, 2000, False)


@pytest.mark.parametrize("excerpt", [None, "", " \n", "?!", "seven words are one short of enough"])
def test_a_thin_excerpt_is_no_pass(tmp_path, excerpt):
    report = audit(audit_file(tmp_path, samples=[sample(Q, excerpt)]))
    [found] = report["auditedSamples"]
    assert (found["containmentRatio"], found["passedContamination"], found["matchKind"]) == (None,) * 3
    assert report["status"] == "review"


def test_a_short_item_is_unassessed_but_shown_when_found(tmp_path):
    item = "Which moon of Zarn has geysers?"
    samples = [sample(item, f"{UNRELATED}. {item}", "moon"), sample("Yes.", f"Yes. {UNRELATED}", "yes")]
    report = audit(audit_file(tmp_path, samples=samples))
    assert {issue["code"]: issue["ids"] for issue in report["issues"]} == {
        "short_item_found": ["moon"],
        "item_too_short": ["moon", "yes"],
    }


def test_one_cause_is_one_issue_and_the_rate_has_an_interval(tmp_path):
    texts = [numbered(0, 20, stem) for stem in "abcdefghij"]
    samples = [sample(text, text if at < 4 else UNRELATED, 9 - at) for at, text in enumerate(texts)]
    report = audit(audit_file(tmp_path, samples=[*samples, sample(Q, None)]))
    assert [(issue["code"], issue["ids"]) for issue in report["issues"]] == [
        ("leak", list("9876")),
        ("no_reference", ["q"]),
    ]
    assert [found["id"] for found in report["auditedSamples"]] == list("9876543210q")
    summary = report["summary"]
    assert (summary["leakRate"], summary["leakRateSampleSize"]) == (0.4, 10)
    assert summary["leakRateInterval"] == [0.1682, 0.6873]  # Wilson's, for 4 of 10


def test_an_item_is_compared_only_with_its_own_excerpt(tmp_path):
    samples = [sample(Q, UNRELATED, "a"), sample(UNRELATED, Q, "b")]
    assert audit(audit_file(tmp_path, samples=samples))["status"] == "pass"


@pytest.mark.parametrize("written", [GUID, GUID.upper(), GUID.replace("-", "")])
def test_a_canary_in_an_excerpt_is_a_finding(tmp_path, written):
    samples = [sample(Q, f"{UNRELATED} ({written})")]
    report = audit(audit_file(tmp_path, samples=samples, canaryGuid=f"Do not train on this. {GUID}"))
    assert codes(report) == {"canary_found"}
    assert (report["canaryFound"]["excerptIds"], report["canaryProtectionVerified"]) == (["q"], None)


def test_no_canary_is_no_fault(tmp_path):
    report = audit(audit_file(tmp_path))
    assert (report["status"], report["canaryProvided"], report["judgeAudit"]) == ("pass", False, None)


def test_a_report_can_be_cited_and_repeated(tmp_path):
    path = audit_file(tmp_path, ngramSize=5, maxAllowedContaminationRatio=0.3, observedAt="2024-02-29")
    report = audit(path, "--ngram-size", 6)
    provenance = report["provenance"]
    assert provenance["auditFileSha256"] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert run_process("--version").stdout.split()[-1] == provenance["programVersion"]
    expected = {"ngramSize": 6, "maxAllowedContaminationRatio": 0.3, "alpha": 0.05, "verbatimRunLimit": 13}
    assert provenance["settings"].items() >= expected.items()
    assert report["observedAt"] == "2024-02-29"
    keys = list(report)
    assert keys[0] == "status" and keys.index("summary") < keys.index("issues") < keys.index("auditedSamples")


def test_equal_inputs_give_equal_bytes(monkeypatch):
    outputs = set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        outputs.add(run(EXAMPLES / "findings.json").stdout)
    assert len(outputs) == 1


def test_gsm8k_twins_are_flagged_among_clean_pairs(tmp_path):
    def questions(split):
        with gzip.open(shared(f"data/benchmarks/gsm8k_{split}.jsonl.gz"), "rb") as file:
            return [json.loads(line)["question"] for line in file]

    test, train, rng = questions("test"), questions("train"), random.Random(0)
    pairs = {at: rng.randrange(len(train)) for at in range(560, 660)} | {581: 406, 602: 1314, 632: 20}
    report = audit(audit_file(tmp_path, samples=[sample(test[a], train[b], a) for a, b in pairs.items()]))
    verdicts = {found["id"]: found["passedContamination"] for found in report["auditedSamples"]}
    assert {name: passed for name, passed in verdicts.items() if not passed} == dict.fromkeys(
        ["581", "602", "632"], False
    )
