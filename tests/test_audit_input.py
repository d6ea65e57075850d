"""Bad audit files are refused with a located error, and ordinary ones are read."""

import json
import os
import random
import subprocess
import sys

import pytest

from eval_audit import cli
from support import CHECK, ROOT, UNRELATED, Q, audit, audit_file, codes, refusal, run, run_process

SAMPLE = {"id": "q", "evalText": Q, "referenceCorpusExcerpt": UNRELATED}
LEAKING = {
    "evalSuite": "Fähre",
    "version": "1",
    "samples": [SAMPLE | {"referenceCorpusExcerpt": Q}],
}
TEXT = json.dumps(LEAKING, indent=1, ensure_ascii=False)


def with_samples(*changes):
    return {"samples": [SAMPLE | change for change in changes]}


def with_raw(pair):
    return f"{TEXT[:-1]}, {pair}}}".encode()


BAD_VALUES = [
    ({"evalSuite": ""}, "evalSuite: found '', expected non-empty text"),
    ({"evalSuite": None}, "evalSuite: found null"),
    ({"version": 1.1}, "version: found 1.1, expected non-empty text"),
    ({"observedAt": "2025-02-30"}, "observedAt: found '2025-02-30', expected a date"),
    ({"observedAt": "20250203"}, "observedAt: found '20250203'"),
    ({"canaryGuid": 5}, "canaryGuid: found 5, expected text"),
    ({"canaryGuid": "***"}, "canaryGuid: found '***'"),
    ({"ngramSize": 1}, "ngramSize: found 1, expected a whole number from 2"),
    ({"ngramSize": 8.5}, "ngramSize: found 8.5"),
    ({"ngramSize": "8"}, "ngramSize: found '8'"),
    ({"maxAllowedContaminationRatio": True}, "maxAllowedContaminationRatio: found true"),
    ({"maxAllowedContaminationRatio": 15}, "found 15, expected a number from 0 to 1"),
    ({"maxAllowedContaminationRatio": float("nan")}, "maxAllowedContaminationRatio: found nan"),
    ({"maxAllowedContaminationRatio": float("-inf")}, "maxAllowedContaminationRatio: found -inf"),
    ({"formatVersion": 2}, "formatVersion: found 2"),
    ({"samples": []}, "samples: found [], expected a non-empty list"),
    ({"samples": None}, "samples: found nothing"),
    ({"samples": SAMPLE}, "samples: found an object"),
    ({"samples": [Q]}, "samples[0]: found 'A ferry"),
    ({"samples": [{"id": "a"}]}, "samples[0].evalText: found nothing"),
    (with_samples({"id": 0}, {"id": 1}, {"id": 2}, {"id": " "}), "samples[3].id: found ' ', expected"),
    (with_samples({"id": 7}, {"id": "7"}), "samples[1].id: found '7'"),
    (with_samples({"id": True}), "samples[0].id: found true"),
    (with_samples({"evalText": "?! \u200b"}), "samples[0].evalText: found '?! "),
    (with_samples({"referenceCorpusExcerpt": [Q]}), "samples[0].referenceCorpusExcerpt: found ["),
    (with_samples({"referenceCorpusExerpt": Q}), "expected 'referenceCorpusExcerpt'"),
    ({"judgeAudits": {}}, "judgeAudits: found an unknown key, expected 'judgeAudit'"),
    ({"nGramSize": 4}, "nGramSize: found an unknown key, expected 'ngramSize'"),
    ({"ngram_size": 4}, "expected 'ngramSize'"),
    ({"canary": "abc"}, "canary: found an unknown key, expected 'canaryGuid'"),
    ({"judgeAudit": []}, "judgeAudit: found [], expected an object"),
    ({"judgeAudit": {}}, "judgeAudit.judgeModel: found nothing"),
]
BAD_BYTES = {
    "empty": (b"", "line 1, column 1: not valid JSON"),
    "cut-off": (TEXT.encode()[:-30], "not valid JSON"),
    "list": (b"[]", "top level: found [], expected an object"),
    "jsonl": (b"{}\n{}\n", "goes after --benchmark"),
    "latin-1": (TEXT.encode("latin-1"), "expected UTF-8 or UTF-16"),
    "repeated-key": (with_raw('"samples": []'), "samples: found this key twice"),
    "deep-list": (b"[" * 1_000_000, "expected"),
    "deep-field": (with_raw('"ngramSize": ' + "[" * 500 + "]" * 500), "ngramSize: found [[["),
    "deep-object": (b'{"a":' * 200_000 + b"1" + b"}" * 200_000, "expected"),
    "huge-integer": (with_raw('"ngramSize": ' + "9" * 100_000), "ngramSize: found inf"),
    "large-integer": (with_raw('"ngramSize": ' + "9" * 399), "ngramSize: found 999"),
    "huge-exponent": (with_raw('"ngramSize": 1e999'), "ngramSize: found inf"),
}


@pytest.mark.parametrize(("keys", "expected"), BAD_VALUES, ids=[text for _, text in BAD_VALUES])
def test_a_bad_value_is_named(tmp_path, keys, expected):
    path = audit_file(tmp_path, **keys)
    error = refusal(path)
    assert error.startswith(f"{path}: ") and expected in error


@pytest.mark.parametrize("name", BAD_BYTES)
def test_a_bad_file_is_named(tmp_path, name):
    data, expected = BAD_BYTES[name]
    (path := tmp_path / "audit.json").write_bytes(data)
    error = refusal(path)
    assert error.startswith(f"{path}: ") and expected in error
    assert len(error) < len(str(path)) + 300


def test_any_value_anywhere_gives_a_report_or_a_refusal(tmp_path):
    rng, path = random.Random(0), tmp_path / "audit.json"
    odd = [None, True, -1, 0, 2.5, 1e308, 10**60, float("nan"), "", "\ud800", "\0", "x y", [], [[]], {}]
    statuses = set()
    for _ in range(300):
        document = parent = json.loads((ROOT / "examples" / "synthetic.json").read_bytes())
        while True:
            key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            if not isinstance(parent[key], (dict, list)) or rng.random() < 0.1:
                break
            parent = parent[key]
        parent[key] = rng.choice(odd)
        path.write_text(json.dumps(document))
        status, text = cli.run([str(path)])
        assert "the program failed" not in text, (key, parent[key])
        json.loads(text, parse_constant=pytest.fail)
        statuses.add(status)
    assert statuses == {"pass", "review", "invalid"}


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "absent.json", tmp_path):
        assert refusal(path).startswith(f"{path}: cannot be opened")


def test_a_link_is_refused_but_a_linked_folder_is_not(tmp_path):
    path = audit_file(tmp_path)
    (tmp_path / "link.json").symlink_to(path)
    (tmp_path / "folder").symlink_to(tmp_path)
    assert "symbolic link" in refusal(tmp_path / "link.json")
    assert audit(tmp_path / "folder" / path.name)["status"] == "pass"


def test_the_size_limit(tmp_path):
    path = audit_file(tmp_path)
    os.truncate(path, 256 * 2**20 + 1)
    assert "more than 256 MiB" in refusal(path)


def test_a_closed_pipe_is_not_a_verdict(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, CHECK, audit_file(tmp_path)], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, b"")


def test_a_failure_of_the_program_is_invalid(tmp_path, monkeypatch):
    monkeypatch.setattr(cli, "carry_out", lambda *_: 1 / 0)
    status, text = cli.run([str(audit_file(tmp_path))])
    assert status == json.loads(text)["status"] == "invalid"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_encodings_and_crlf(tmp_path, encoding):
    (path := tmp_path / "audit.json").write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    report = audit(path)
    assert (report["evalSuite"], codes(report)) == ("Fähre", {"leak"})


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_standard_input(name):
    assert codes(audit(name, stdin=TEXT.encode())) == {"leak"}


def test_process_substitution():
    script = '"$0" "$1" <(printf %s "$2")'
    done = subprocess.run(["bash", "-c", script, sys.executable, CHECK, TEXT], capture_output=True)
    assert (done.returncode, codes(json.loads(done.stdout))) == (1, {"leak"})


def test_output_is_utf8_in_any_locale(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    monkeypatch.setenv("LC_ALL", "C")
    path = audit_file(tmp_path, evalSuite="数学 \ud800")
    assert json.loads(run_process(path).stdout)["evalSuite"] == "数学 \ud800"
    assert "数学" in run_process(path, "--format", "markdown").stdout


def test_loose_but_clear_values(tmp_path):
    judge = {
        "judgeModel": "j",
        "maxAllowedVerbosityCorrelation": None,
        "pairwisePositionTests": [
            {"promptId": at, "standardWinner": winner, "swappedWinner": winner.swapcase()}
            for at, winner in enumerate(["Tie", "A", "B", "a"])
        ],
        "verbositySamples": [{"responseLengthTokens": 10.0 * n, "score": -n} for n in (1, 2, 3)],
    }
    absent = dict.fromkeys(["observedAt", "canaryGuid", "maxAllowedContaminationRatio", "modelAudit"])
    keys = with_samples({"id": 0}, {"id": 7.0}) | absent
    report = audit(audit_file(tmp_path, ngramSize=8.0, judgeAudit=judge, **keys))
    assert [found["id"] for found in report["auditedSamples"]] == ["0", "7"]
    assert report["provenance"]["settings"]["maxAllowedContaminationRatio"] == 0.15
    assert report["judgeAudit"]["verbosityScoreCorrelation"] == pytest.approx(-1)
    assert (report["status"], report["modelAudit"]) == ("pass", None)


def test_other_unknown_keys_are_listed_and_never_followed(tmp_path):
    (tmp_path / "train.txt").write_text(Q)
    keys = with_samples({"id": 1, "topic": "x"}, {"id": 2, "topic": "y"})
    report = audit(audit_file(tmp_path, corpus="train.txt", **keys), cwd=tmp_path)
    assert report["provenance"]["ignoredKeys"] == ["corpus", "samples[].topic"]
    assert (report["status"], report["corpusScan"]) == ("pass", None)
    assert "ignored_keys" in {note["code"] for note in report["notes"]}


def test_an_error_is_json_in_every_format(tmp_path):
    assert json.loads(run(tmp_path / "absent", "--format", "html").stdout)["status"] == "invalid"
