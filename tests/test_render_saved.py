"""--report: the same bytes as the run that saved it, or a refusal."""

import gzip
import json
import random

import pytest

from eval_audit.cli import run as run_here
from render_cases import MARKUP, drawn, full_audit, hostile_audit, saved
from support import UNRELATED, audit_file, refusal, run, write_json, write_jsonl


@pytest.fixture(scope="module")
def report_text(tmp_path_factory):
    folder = tmp_path_factory.mktemp("full")
    return saved(folder, *full_audit(folder, items=24)).read_text()


@pytest.mark.parametrize("form", ["json", "markdown", "html"])
@pytest.mark.parametrize(
    "arguments_in",
    [
        lambda folder: [*full_audit(folder, items=40), "--clean-output", "clean"],
        lambda folder: hostile_audit(folder, MARKUP[-1]),
        lambda folder: [audit_file(folder)],
    ],
    ids=["full", "hostile", "pass"],
)
def test_a_saved_report_gives_the_same_bytes_and_exit_code(tmp_path, arguments_in, form):
    live = run(*arguments_in(tmp_path), "--format", form, "--output", "report.json", cwd=tmp_path)
    assert live.code in (0, 1), live.stdout
    assert run("--report", tmp_path / "report.json", "--format", form) == live


@pytest.mark.parametrize(
    "encode",
    [lambda text: text.encode("utf-16"), lambda text: gzip.compress(text.encode())],
    ids=["utf-16", "gzip"],
)
def test_as_people_pass_it_on(report_text, encode):
    assert drawn("json", "--report", "-", stdin=encode(report_text)) == report_text


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"status": "pass"}, "status: found 'pass', expected 'review'"),
        ({"issues": []}, "status: found 'review', expected 'pass'"),
        ({"status": "pass", "issues": []}, "'leak'"),
        ({"status": "pass", "issues": None}, "issues: found null"),
        ({"formatVersion": 2}, "formatVersion: found 2, expected 1"),
        ({"formatVersion": True}, "formatVersion: found true"),
        ({"auditedSamples": []}, "summary.items: found 24, expected 0"),
        ({"summary": None, "judgeAudit": None, "modelAudit": None}, "no section"),
        ({"provenance": {}}, "damaged: provenance.programVersion: found nothing"),
        ({"notes": {}}, "notes: found an object"),
        ({"scope": 3}, "damaged: scope: found 3, expected text"),
        ({"canaryProvided": "no"}, "damaged: canaryProvided: found 'no', expected true or false"),
        ({"repeatedItems": [["a", 2]]}, "damaged: repeatedItems[0][1]: found 2, expected text"),
        ({"scoreImpact": float("nan")}, "expected a finite number"),
    ],
)
def test_an_edited_report_is_refused(tmp_path, report_text, edit, cause):
    path = write_json(tmp_path / "edited.json", json.loads(report_text) | edit)
    error = refusal("--report", path)
    assert error.startswith(f"{path}: ")
    assert cause in error


def test_a_key_that_a_user_added_is_kept(tmp_path, report_text):
    report = json.loads(report_text) | {"note": "run 7"}
    assert json.loads(drawn("json", "--report", write_json(tmp_path / "edited.json", report))) == report


def test_figures_that_contradict_each_other_are_blamed_on_the_file(tmp_path, report_text):
    report = json.loads(report_text)
    report["judgeAudit"]["swapTable"] = [[0] * 3] * 3
    path = write_json(tmp_path / "edited.json", report)
    assert refusal("--report", path, "--format", "html").startswith(f"{path}: the report is damaged")


def test_a_failed_flag_cannot_stand_in_a_pass(tmp_path, report_text):
    report = json.loads(saved(tmp_path, audit_file(tmp_path)).read_text())
    report["judgeAudit"] = json.loads(report_text)["judgeAudit"] | {"failedChecks": []}
    assert "judge position bias did not pass" in refusal(
        "--report", write_json(tmp_path / "edited.json", report)
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"status": "pass", "issues": [', "line 1, column 31"),
        (b"[" * 200_000, "expected a report"),
        (b'{"status": "\xff"}', "expected a report"),
        (b"[]", "expected a report"),
        (b'{"status": "review", "status": "pass"}', "'status' twice"),
        (b'{"status": "invalid", "error": "no such file"}', "a run that failed ('no such file')"),
    ],
    ids=range(7),
)
def test_what_is_not_a_report_is_refused(data, cause):
    assert cause in refusal("--report", "-", "--format", "markdown", stdin=data)


def test_an_audit_file_and_a_shard_are_not_reports(tmp_path):
    corpus = write_jsonl(tmp_path / "train.jsonl", [{"text": UNRELATED}])
    run(audit_file(tmp_path), "--corpus", corpus, "--shard", "1/1", "--output", tmp_path / "part.json")
    for name in ("audit.json", "part.json"):
        assert "expected a report that --output saved" in refusal("--report", tmp_path / name)


def test_seeded_damage_never_gives_a_pass_a_crash_or_markup(tmp_path, report_text):
    rng, statuses = random.Random(1), set()
    for _ in range(150):
        report = value = json.loads(report_text)
        while isinstance(value, (dict, list)) and value and (value is report or rng.random() < 0.85):
            parent, key = value, rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
            value = parent[key]
        parent[key] = rng.choice([None, True, 0, -1, 1e308, 10**400, "", "\n<PWN>", [], ["<PWN>"], {}])
        if rng.random() < 0.15:
            del parent[key]
        path, form = write_json(tmp_path / "damaged.json", report), rng.choice(["markdown", "html"])
        status, text = run_here(["--report", str(path), "--format", form])
        statuses.add(status)
        assert "the program failed" not in text, key
        assert status == "invalid" or ("<PWN>" if form == "html" else "\n<PWN>") not in text, key
    assert statuses == {"review", "invalid"}
