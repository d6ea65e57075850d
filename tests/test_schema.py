"""The published schemas agree with the code."""

import json

import pytest

from build import FOLDER, schema_texts
from support import ROOT, audit, audit_file, check_schema, refusal, run, validator

EXAMPLES = ROOT / "examples"


@pytest.fixture
def _jsonschema():
    pytest.importorskip("jsonschema")


@pytest.mark.parametrize("name", schema_texts())
def test_the_files_are_current(name):
    current = (FOLDER / name).read_text(encoding="utf-8") == schema_texts()[name]
    assert current, "run: PYTHONPATH=scripts python3 schema/build.py"


@pytest.mark.usefixtures("_jsonschema")
class TestWithAValidator:
    @pytest.mark.parametrize("name", [name.split(".")[0] for name in schema_texts()])
    def test_each_is_a_valid_schema(self, name):
        validator(name).check_schema(validator(name).schema)

    @pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.json")), ids=lambda path: path.name)
    def test_examples_fit(self, path):
        validator("audit").validate(json.loads(path.read_bytes()))

    @pytest.mark.parametrize(
        "keys",
        [
            {"evalSuite": " "},
            {"ngramSize": 1},
            {"samples": []},
            {"samples": [{"id": "a"}]},
            {"judgeAudit": {}},
            {"modelAudit": {"alpha": 2}},
        ],
        ids=str,
    )
    def test_schema_and_command_refuse_the_same(self, tmp_path, keys):
        path = audit_file(tmp_path, **keys)
        assert not validator("audit").is_valid(json.loads(path.read_bytes()))
        refusal(path)

    def test_a_report_that_drifts_does_not_fit(self):
        report = audit(EXAMPLES / "findings.json")
        for change in (
            {"status": "pass"},
            {"issues": []},
            {"extra": 1},
            {"error": "both"},
            {"canaryProtectionVerified": True},
            {"auditedSamples": [report["auditedSamples"][0] | {"containmentRatio": 1.5}]},
        ):
            assert not validator("report").is_valid(report | change), change
        del report["scope"]
        assert not validator("report").is_valid(report)

    def test_cleaning_shards_and_plans_fit(self, tmp_path):
        benchmark = ["--benchmark", EXAMPLES / "benchmark.jsonl"]
        scan = [*benchmark, "--corpus", EXAMPLES / "corpus"]
        assert audit(*scan, "--clean-output", tmp_path / "clean")["cleanOutput"]["removed"] == 1
        for key, arguments in {
            "part": [*scan, "--shard", "1/2", "--output", tmp_path / "part"],
            "plan": [*benchmark, "--write-plan", tmp_path / "plan"],
        }.items():
            answer = json.loads(run(*arguments).stdout)
            assert key in answer
            check_schema(answer)
