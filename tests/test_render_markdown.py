"""--format markdown: its order, its size, and users' text staying text."""

import json
import re

import pytest

from eval_audit.render.markdown import markdown
from eval_audit.render.plain import percent
from render_cases import MARKUP, drawn, full_audit, hostile_audit, invisible, pair_audit, saved
from support import UNRELATED, Q, audit_file, run, shared, write_jsonl


@pytest.fixture(scope="module")
def report_path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("full")
    return saved(folder, *full_audit(folder))


def outside_fences(text):
    lines, fence = [], None
    for line in text.splitlines():
        if fence:
            fence = None if re.fullmatch(f" {{0,3}}{fence}`* *", line) else fence
        elif opening := re.match("```+(?=[^`]*$)", line):
            fence = opening[0]
        else:
            lines.append(line)
    assert fence is None
    return lines


def cells(row):
    return re.findall(r"((?:\\.|[^|\\])*)\|", row[1:])


def outside_code(line):
    """By CommonMark's rule: a span ends at the next run of as many backticks."""
    return re.sub(r"(?<![`\\])(`+)(?!`).*?(?<!`)\1(?!`)", "", line)


def result_of(text, check):
    return next(cells(line)[1].strip(" *") for line in text.splitlines() if line.startswith(f"| {check} |"))


def test_verdict_then_findings_then_gaps_then_next_steps(tmp_path):
    path = pair_audit(tmp_path, {"copied": (Q, Q), "unseen": (UNRELATED, "")})
    done = run(path, "--format", "markdown")
    headings = [line for line in done.stdout.splitlines() if line.startswith("#")]
    assert done.code == 1
    assert done.stdout.startswith("# Needs review: `suite, version 1`\n\n1 finding, and 1 gap")
    assert headings[1:4] == ["## Findings", "## Not assessed", "## What to do next"]
    findings, gaps = re.split("(?m)^## .*", done.stdout)[1:3]
    assert ("`copied`" in findings, "`unseen`" in findings) == (True, False)
    assert ("`copied`" in gaps, "`unseen`" in gaps) == (False, True)


def test_a_pass_names_what_it_did_not_assess(tmp_path):
    text = drawn("markdown", audit_file(tmp_path))
    assert text.startswith("# Pass")
    assert result_of(text, "Text overlap") == "Nothing found"
    for check in (
        "Score without leaks",
        "Memorisation (fresh set)",
        "Memorisation (ordering)",
        "Judge length bias",
    ):
        assert check.lower() in text.partition("This report says nothing about")[2]
        assert f"| {check} |" not in text
    assert "no permission to publish" in text
    assert "Left out here" not in text


def test_thin_evidence_is_never_shown_as_nothing_found(tmp_path):
    model = {"benchmarkItems": [{"id": "a", "score": 1}], "freshItems": [{"id": "b", "score": 1}]}
    text = drawn(
        "markdown", pair_audit(tmp_path, {"q": (Q, "")}, judgeAudit={"judgeModel": "j"}, modelAudit=model)
    )
    assert "That is not a pass" in text
    assert "Nothing found" not in text
    assert "0.0%" not in text


def test_a_score_from_a_partly_read_corpus_is_not_settled(tmp_path):
    write_jsonl(tmp_path / "corpus" / "a.jsonl", [{"text": UNRELATED}])
    flags = [audit_file(tmp_path), "--corpus", tmp_path / "corpus"]
    flags += ["--scores", write_jsonl(tmp_path / "scores.jsonl", [{"id": "q", "score": 1}])]
    assert result_of(drawn("markdown", *flags), "Score without leaks") == "Measured"
    (tmp_path / "corpus" / "b.gz").write_bytes(b"\x1f\x8b cut short")
    text = drawn("markdown", *flags)
    assert [result_of(text, check) for check in ("Text overlap", "Score without leaks")] == [
        "Not settled"
    ] * 2


def test_figures_are_the_reports(report_path):
    report, text = json.loads(report_path.read_text()), drawn("markdown", "--report", report_path)
    summary, impact, judge = report["summary"], report["scoreImpact"], report["judgeAudit"]
    assert f"{summary['leaked']} of 200 assessed items leaked" in text
    assert f"### Leaks: 3 of {summary['leaked']}" in text
    assert f"### Suspects: 3 of {summary['suspect']}" in text
    assert f"{impact['cleanScore']:.1%} on the {impact['groups']['clean']['count']} not found" in text
    assert f"{judge['inconsistentPositionCount']} of 160 pairs" in text
    assert (
        result_of(text, "Memorisation (fresh set)")
        == result_of(text, "Judge position bias")
        == "Needs review"
    )
    assert (
        result_of(text, "Memorisation (ordering)") == result_of(text, "Judge length bias") == "Nothing found"
    )
    for issue in report["issues"]:
        assert issue["message"] in text.replace("`", "")
        assert issue["remedy"] in text.replace("`", "")


def test_what_is_left_out_is_counted(tmp_path):
    text = drawn(
        "markdown", pair_audit(tmp_path, {f"i{at}": (f"{at} {Q}", Q) for at in range(40)}, exactOnly=True)
    )
    assert "`i9` and 30 more." in text
    assert "Left out here: 30 ids, 37 matched items." in text


def test_a_long_item_is_quoted_where_it_matches(tmp_path):
    filler = " ".join(f"word{at}" for at in range(150))
    text = drawn("markdown", pair_audit(tmp_path, {"long": (f"{filler} {Q}", Q)}))
    assert f"item:   …{Q}\nsource: {Q}\n" in text


@pytest.mark.parametrize(
    ("filler", "count"),
    [("word ", 1), ("word ", 7), ("word ", 50), ("漢😀", 9), ("` ", 25), ("\x1b|", 3), ("`", 50)],
)
def test_it_fits_however_much_the_report_holds(report_path, filler, count):
    report, long = json.loads(report_path.read_text()), filler * 600
    entries = [
        {"code": long, "kind": kind, "message": long, "remedy": f"{at}{kind}{long}", "ids": [long] * 12}
        for at in range(count)
        for kind in ("finding", "gap")
    ]
    report |= {"evalSuite": long, "scope": long, "issues": entries, "notes": entries}
    text = markdown(report)
    assert len(text.encode()) < 10_000
    assert re.search(f"^{count} findings?, and {count} gaps? in", text, re.MULTILINE)
    shown = sum(line.startswith("- ") for line in re.split("(?m)^## .*", text)[1].splitlines())
    left_out = re.search(r"Left out here: (\d+) finding", text)
    assert shown > 0
    assert shown + int(left_out[1] if left_out else 0) == count


@pytest.mark.parametrize("markup", MARKUP)
def test_users_text_stays_text(tmp_path, markup):
    text = drawn("markdown", *hostile_audit(tmp_path, markup), cwd=tmp_path)
    assert text.count("PWN") > 8
    assert not invisible(text)
    columns = None
    for line in outside_fences(text):
        parts = cells(line) if line.startswith("|") else [line]
        columns = (columns or len(parts)) if line.startswith("|") else None
        assert columns in (None, len(parts)), line
        for part in map(outside_code, parts):
            assert not re.search(r"PWN|[`<>\[\]@$&~\\]", part), line


def test_rounding_hides_neither_one_leak_nor_one_clean_item():
    shares = [0, 1 / 14042, 0.125, 14041 / 14042, 1]
    assert [*map(percent, shares)] == ["0.0%", "0.01%", "12.5%", "99.99%", "100.0%"]


def test_real_judge_logs():
    logs = [
        shared(f"data/judges/{name}.jsonl.gz")
        for name in ("mtbench_pair_phi3", "arena_hard_v01_broken_judge")
    ]
    text = drawn("markdown", "--judge-log", *logs)
    assert "| `gpt-4` | Needs review | Needs review | first (p = 9.8e-05) | 75 | 37.0% | 71.4% |" in text
    assert "| Not settled | Not settled | – | 112 | – | – | – |" in text
