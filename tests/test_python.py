"""audit() and Matcher, as docs/python.md describes them."""

import copy
import json
import multiprocessing
import os
import pickle
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from types import MappingProxyType

import pytest

from corpus_cases import GUID, MIB, OTHER, benchmark, filler, jsonl, mixed_corpus, put
from eval_audit import FlaggedItem, InputError, Matcher, audit
from support import ROOT, UNRELATED, Q, run_process, write_jsonl

EXAMPLES = ROOT / "examples"
BENCHMARK, CORPUS = EXAMPLES / "benchmark.jsonl", EXAMPLES / "corpus"
LEAK = [FlaggedItem("q", "benchmark", "leaked", "verbatim")]
EDITED = Q.replace("leaves", "departs").replace("unloads", "drops").replace("two", "two small")
EDITED = EDITED.replace("48", "48 big").replace("crates remain", "boxes remain")


def python(code, *arguments, cwd=None, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "scripts"), **variables}
    command = [sys.executable, "-B", *code, *arguments]
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def matcher(tmp_path):
    return Matcher([benchmark(tmp_path)])


def test_audit_gives_the_commands_report(tmp_path):
    log, scores = EXAMPLES / "judge_mtbench_pair.jsonl", EXAMPLES / "scores.csv"
    flags = ["--benchmark", BENCHMARK, "--corpus", CORPUS, "--scores", scores, "--judge-log", log]
    printed = run_process(*flags, "--ngram-size", 7).stdout
    saved = tmp_path / "report.json"
    report = audit(
        benchmark=[BENCHMARK], corpus=CORPUS, scores=scores, judge_log=log, ngram_size=7, output=saved
    )
    assert report == json.loads(printed) == audit(report=saved)
    assert saved.read_text() == printed


def test_an_option_overrides_the_audit_file_even_when_false(tmp_path):
    sample = {"id": 1, "evalText": Q, "referenceCorpusExcerpt": EDITED}
    path = put(
        tmp_path / "a.json",
        json.dumps({"evalSuite": "s", "version": "1", "exactOnly": True, "samples": [sample]}),
    )
    assert [audit(path, exact_only=value)["status"] for value in (None, False)] == ["pass", "review"]


def test_shards_merge_and_a_glob_is_a_list(tmp_path):
    for shard in (1, 2):
        answer = audit(
            benchmark=BENCHMARK, corpus=CORPUS, shard=f"{shard}/2", output=tmp_path / f"{shard}.json"
        )
        assert [issue["code"] for issue in answer["issues"]] == ["shard_only"]
    assert audit(benchmark=BENCHMARK, merge=tmp_path.glob("*.json")) == audit(
        benchmark=BENCHMARK, corpus=CORPUS
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"corpus": []}, "--corpus: found [], expected a non-empty list"),
        ({"corpus": CORPUS.glob("*.parquet")}, "--corpus: found []"),
        ({"corpus": [CORPUS, None]}, "--corpus[1]: found null, expected text"),
        ({"corpus": b"train"}, "--corpus[0]: found b'train', expected text"),
        ({"corpus": False}, "--corpus[0]: found false"),
        ({"corpus": "a\0b"}, "expected a path"),
        ({"corpus": "nowhere"}, "nowhere: cannot be opened"),
        ({"corpora": [CORPUS]}, "corpora: found an unknown option"),
        ({"ngramSize": 5}, "ngramSize: found an unknown option, expected 'ngram_size'"),
        ({"format": "html"}, "format: found an unknown option"),
        ({"ngram_size": "8"}, "--ngram-size: found '8'"),
        ({"exact_only": "no"}, "--exact-only: found 'no', expected true or false"),
        ({"corpus": CORPUS, "workers": 0}, "--workers: found 0"),
        ({"corpus": CORPUS, "workers": True}, "--workers: found true"),
        ({"corpus": CORPUS, "clean_output": "out", "remove": "all"}, "--remove: found 'all'"),
        ({"remove": "suspects"}, "--remove needs --clean-output"),
        ({"scored_plan": [EXAMPLES / "scores.csv"]}, "--scored-plan: found ["),
        ({"output": BENCHMARK}, "would be overwritten"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_options_raise_input_error(options, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        audit(benchmark=BENCHMARK, **options)


def test_an_error_survives_pickling(tmp_path):
    for path in (tmp_path / "absent", put(tmp_path / "b.parquet", "PAR1"), put(tmp_path / "b.gz", "")):
        with pytest.raises(InputError, match=re.escape(str(path))) as raised:
            Matcher(path)
        assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def leaked_count(options):
    return audit(**options)["summary"]["leaked"]


def test_a_large_scan_leaves_no_process_and_runs_inside_a_pool(tmp_path):
    corpus = put(tmp_path / "c.jsonl", jsonl(filler(1000)) * (5 * MIB // 1000) + jsonl(Q))
    options = {"benchmark": benchmark(tmp_path), "corpus": corpus, "workers": 2, "exact_only": True}
    before = multiprocessing.active_children()
    assert (leaked_count(options), multiprocessing.active_children()) == (1, before)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(leaked_count, [options]) == 1


def test_the_garbage_collector_and_signals_are_left_alone():
    code = """
import gc, signal, sys
def state():
    return gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), [*map(signal.getsignal, range(1, 32))]
before = state()
import eval_audit
eval_audit.audit(benchmark=sys.argv[1], corpus=sys.argv[2])
eval_audit.Matcher(sys.argv[1]).match("text")
print(state() == before, gc.isenabled(), "argparse" in sys.modules)
"""
    assert python(["-c", code], BENCHMARK, CORPUS) == "True True False\n"


def test_a_leak_a_suspect_and_neither(matcher):
    assert matcher.match(f"{UNRELATED} {Q}") == LEAK
    assert matcher.match(EDITED) == [FlaggedItem("q", "benchmark", "suspect", "edited")]
    assert matcher.match(UNRELATED) == matcher.match("") == matcher.match({"text": None}) == []


@dataclass
class Turn:
    content: str


class Text(str):
    pass


@pytest.mark.parametrize(
    "row",
    [
        Text(Q),
        {"id": 3, "text": Text(Q)},
        {7: Q},
        dict(zip(("instruction", "input"), re.split(" (?=and)", Q))),
        [{"role": "user", "content": [{"type": "text", "text": Q}]}],
        MappingProxyType({"turns": ({"content": None}, {"content": Q})}),
        {"image": b"\x89PNG\0\0", "raw": Q.encode()},
        {"turns": [Turn(Q)]},
        {"text": Q, "input_ids": list(range(30))},
    ],
    ids=range(9),
)
def test_a_row_is_read_at_any_depth_and_in_any_container(matcher, row):
    assert matcher.match(row) == LEAK


def test_arrays_are_read_and_a_data_frame_is_refused(matcher):
    pandas, numpy = pytest.importorskip("pandas"), pytest.importorskip("numpy")
    frame = pandas.DataFrame({"text": [UNRELATED, Q]})
    assert matcher.match({"turns": numpy.array([UNRELATED] * 600 + [Q] + [UNRELATED] * 600)}) == LEAK
    assert matcher.match_batch(frame["text"]) == matcher.match_batch(frame.to_dict("records")) == [[], LEAK]
    assert matcher.match_batch({"text": [Q], "embedding": numpy.zeros((1, 4))}) == [LEAK]
    with pytest.raises(InputError, match="found a DataFrame"):
        matcher.match_batch(frame)


def test_a_batch_is_rows_or_columns(matcher):
    texts = [UNRELATED, Q, "", Q]
    for batch in (texts, iter(texts), {"id": range(4), "text": texts}):
        assert matcher.match_batch(batch) == [[], LEAK, [], LEAK]
    assert matcher.match_batch([]) == []


LOOP = []
LOOP.append(LOOP)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (Q, "rows: found a str, expected a list"),
        (None, "rows: found a NoneType"),
        ({"text": Q}, "rows['text']: found a str"),
        ({"id": [1], "text": [OTHER, Q]}, "columns of different lengths"),
        ([OTHER, None], "rows[1]: found null"),
        ([Q.encode()], "rows[0]: found b'A ferry"),
        ([OTHER, {"source": "the web", "input_ids": list(range(50))}], "rows[1]: holds token ids"),
        ([list(range(50))], "rows[0]: holds token ids"),
        ([LOOP], "rows[0]: nested too deeply"),
    ],
    ids=range(9),
)
def test_what_cannot_be_searched_is_never_called_clean(matcher, rows, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        matcher.match_batch(rows)


def test_a_matchers_options(tmp_path):
    path = write_jsonl(tmp_path / "set_v0.1.jsonl", [{"key": "q", "body": Q, "question": OTHER}])
    matcher = Matcher(path, question_field="body", id_field="key", corpus_field="Text", exact_only=True)
    rows = [{"text": Q}, {"text": EDITED}, {"text": OTHER, "note": Q}]
    assert matcher.match_batch(rows) == [[LEAK[0]._replace(benchmark="set_v0.1")], [], []]
    with pytest.raises(InputError, match="has no field 'text'"):
        matcher.match({"body": Q})
    for benchmarks, options in ([], {}), (None, {}), (path, {"corpus": CORPUS}):
        with pytest.raises(InputError):
            Matcher(benchmarks, **options)


def test_items_and_canaries_name_their_benchmark(tmp_path):
    first = write_jsonl(tmp_path / "first.jsonl", [{"id": "a", "question": Q}])
    second = put(tmp_path / "second.jsonl", f"canary GUID {GUID}\n" + jsonl({"id": "b", "question": OTHER}))
    assert Matcher([first, second]).match(f"{EDITED}\n{OTHER}\n{GUID} {GUID}") == [
        (GUID, "second", "leaked", "canary"),
        ("b", "second", "leaked", "verbatim"),
        ("a", "first", "suspect", "edited"),
    ]


def test_a_copy_needs_no_file_and_use_does_not_change_it(tmp_path, matcher):
    unused = pickle.dumps(matcher)
    matcher.match(Q)
    (tmp_path / "benchmark.jsonl").unlink()
    assert pickle.dumps(matcher) == unused
    assert pickle.loads(unused).match(Q) == copy.deepcopy(matcher).match(Q) == LEAK


@pytest.mark.parametrize("exact_only", [False, True])
def test_it_flags_what_cleaning_removes(tmp_path, exact_only):
    items, corpus = mixed_corpus(tmp_path)
    rows = [json.loads(line) for line in (corpus / "large.jsonl").read_text().splitlines()[:-1]]
    options = {"canary": GUID, "exact_only": exact_only}
    path = write_jsonl(tmp_path / "rows.jsonl", rows)
    report = audit(benchmark=items, corpus=path, clean_output=tmp_path / "out", remove="suspects", **options)
    with open(report["cleanOutput"]["list"]) as file:
        removed = {(row["line"], row["item"] or GUID, row["reason"]) for row in json.load(file)["rows"]}
    matcher = Matcher(items, **options)
    flagged = matcher.match_batch(rows)
    assert {(line, item.id, item.kind) for line, found in enumerate(flagged, 1) for item in found} == removed
    assert {"canary", "verbatim", "partial"} <= {reason for _, _, reason in removed}
    assert flagged == list(map(matcher.match, rows))


def run_example(folder, heading, *modules):
    """What the Python under a heading of the manual prints. Its first blocks are saved as `modules`."""
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page.partition(f"\n## {heading}\n")[2], re.DOTALL)
    for name, block in zip(modules, blocks):
        put(folder / name, block)
    code = blocks[len(modules)]
    shutil.copytree(EXAMPLES, folder / "examples")
    offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(folder / "cache")}
    return python([put(folder / "example.py", code)], cwd=folder, **offline)


def test_the_example_of_audit(tmp_path):
    assert run_example(tmp_path, "audit()") == "review 1\n"


def test_the_example_of_a_matcher(tmp_path):
    assert run_example(tmp_path, "Matcher") == "ferry benchmark leaked verbatim\n"


@pytest.mark.skipif(not find_spec("datasets"), reason="datasets is absent")
def test_the_datasets_filter(tmp_path):
    assert run_example(tmp_path, "A `datasets` filter") == "4 of 5\n"
    kept = (tmp_path / "cleaned.jsonl").read_text()
    assert "Orsk" not in kept and "Ilse" in kept


@pytest.mark.skipif(not all(map(find_spec, ("datatrove", "regex", "orjson"))), reason="datatrove is absent")
def test_the_datatrove_step(tmp_path):
    run_example(tmp_path, "A datatrove step", "benchmark_filter.py")
    kept = [json.loads(line)["id"] for path in (tmp_path / "cleaned").iterdir() for line in path.open()]
    assert kept == ["page-1", "page-3"]
