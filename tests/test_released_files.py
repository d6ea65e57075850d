"""What users saved with a release always opens. Never edit these fixtures: add a folder for a new release."""

import json

import pytest

from support import ROOT, audit, codes, run

FIRST = ROOT / "tests/fixtures/version_1"
# Written by commit 7b65fed. The corpus was one long text, so that each part holds a share of it.
RELEASE = ROOT / "tests/fixtures/7b65fed"


@pytest.mark.parametrize("folder", [FIRST, RELEASE], ids=lambda folder: folder.name)
def test_a_report_opens_whole_in_every_format(folder):
    saved = folder / "report.json"
    assert run("--report", saved) == (1, saved.read_text(), "")
    for form in ("markdown", "html"):
        done = run("--report", saved, "--format", form)
        assert done.code == 1 and "train.jsonl" in done.stdout


def test_one_part_and_its_audit_file():
    report = audit(FIRST / "audit.json", "--merge", FIRST / "part.json")
    leaked, clean = report["auditedSamples"]
    assert (leaked["containmentRatio"], leaked["longestVerbatimSequence"]) == (round(13 / 19, 4), 20)
    assert (leaked["matches"][0]["file"], leaked["matches"][0]["line"]) == ("train.jsonl", 2)
    assert (clean["state"], codes(report)) == ("clean", {"leak", "canary_found", "corpus_unread"})


def test_an_audit_file_parts_and_a_scored_plan_give_the_saved_figures():
    flags = ["--merge", "part_1.json", "part_2.json", "--scored-plan", "scored_plan.jsonl"]
    report, saved = (
        audit("audit.json", *flags, cwd=RELEASE),
        json.loads((RELEASE / "report.json").read_bytes()),
    )
    assert [sample["state"] for sample in report["auditedSamples"][:3]] == ["leaked", "suspect", "leaked"]
    assert [note["code"] for note in report["notes"]].count("earlier_scan") == 1
    for now, then in zip(
        *([each["corpusScan"], *each["auditedSamples"]] for each in (report, saved)), strict=True
    ):
        assert {key: now[key] for key in then} == then
    assert report["canaryFound"] == saved["canaryFound"]
    issues = [[(issue["code"], issue["ids"]) for issue in each["issues"]] for each in (report, saved)]
    # Its few items can no longer say "not detected".
    assert issues[0] == [*issues[1], ("fresh_set_undecided", [])]
    assert report["judgeAudit"]["swapTable"] == saved["judgeAudit"]["swapTable"]
    p_values = [[test["pValue"] for test in each["modelAudit"]["tests"]] for each in (report, saved)]
    assert p_values[0] == pytest.approx(p_values[1]) and len(p_values[0]) == 4
