"""Parquet and Arrow, as benchmarks, corpora and results."""

import datetime
import json
import subprocess

import pytest

from corpus_cases import OTHER, benchmark, command_after, filler, first, jsonl, put, scan
from support import UNRELATED, Q, audit, codes

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


@pytest.fixture
def arrow():
    pytest.importorskip("pyarrow.parquet")
    return pytest.importorskip("pyarrow")


def chats(*texts):
    return [
        {
            "id": at,
            "day": datetime.date(2020, 1, 2),
            "messages": [{"role": "user", "content": text}, {"role": "assistant", "content": None}, None],
            "image": {"bytes": PNG + Q.encode(), "path": None},
            "input_ids": list(range(300, 306)),
        }
        for at, text in enumerate(texts)
    ]


def write(arrow, path, rows, **options):
    table = arrow.Table.from_pylist(rows).replace_schema_metadata({"origin": "a test"})
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        arrow.parquet.write_table(table, path, **options)
    else:
        new = arrow.ipc.new_file if path.suffix == ".feather" else arrow.ipc.new_stream
        with new(path, table.schema, options=arrow.ipc.IpcWriteOptions(**options)) as writer:
            writer.write_table(table, 2)
    return path


def read(arrow, path):
    if path.suffix == ".parquet":
        return arrow.parquet.read_table(path)
    return (arrow.ipc.open_file if path.suffix == ".feather" else arrow.ipc.open_stream)(path).read_all()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.parquet", {"compression": "zstd", "row_group_size": 2}),
        ("a.parquet", {"compression": "none", "use_compliant_nested_type": False}),
        ("a.parquet", {"compression": {"id": "gzip", "day": "snappy"}}),
        ("a.arrow", {}),
        ("a.feather", {"compression": "lz4"}),
    ],
)
def test_a_match_names_its_row_and_cleaning_keeps_all_else(tmp_path, arrow, name, options):
    rows = chats(OTHER, UNRELATED, Q, Q, OTHER, Q)
    path = write(arrow, tmp_path / "in" / name, rows, **options)
    report = scan(tmp_path, path.parent, "--clean-output", tmp_path / "out")
    assert codes(report) == {"leak"}
    assert [(match["file"], match["line"], match["rowId"]) for match in first(report)["matches"]] == [
        (str(path), line, str(line - 1)) for line in (3, 4, 6)
    ]
    before, after = read(arrow, path), read(arrow, tmp_path / "out" / name)
    assert after.to_pylist() == [rows[0], rows[1], rows[4]]
    assert after.schema.equals(before.schema, check_metadata=True)
    if name.endswith(".parquet"):
        groups = (
            arrow.parquet.read_metadata(each).row_group(0).to_dict()
            for each in (path, tmp_path / "out" / name)
        )
        codecs = [
            [(column["path_in_schema"], column["compression"]) for column in group["columns"]]
            for group in groups
        ]
        assert codecs[0] == codecs[1]
    assert scan(tmp_path, tmp_path / "out")["status"] == "pass"


def test_every_type_that_holds_text_is_searched(tmp_path, arrow):
    columns = {
        "binary": arrow.array([Q.encode()]),
        "dictionary": arrow.array([Q]).dictionary_encode(),
        "large": arrow.array([[Q]], arrow.large_list(arrow.large_string())),
        "fixed": arrow.array([[OTHER, Q]], arrow.list_(arrow.string(), 2)),
        "map": arrow.array([[("key", Q)]], arrow.map_(arrow.string(), arrow.string())),
    }
    for name, column in columns.items():
        when = arrow.array([1], arrow.timestamp("ns", "UTC"))
        arrow.parquet.write_table(
            arrow.table({"title": ["A title"], "when": when, name: column}), tmp_path / "a.parquet"
        )
        assert codes(scan(tmp_path, tmp_path / "a.parquet")) == {"leak"}, name


def test_a_large_file_gives_one_report_on_any_workers_and_shards(tmp_path, arrow):
    rows = [{"text": Q if at % 997 == 0 else filler(3000, at)} for at in range(3000)]
    flags = ["--benchmark", benchmark(tmp_path), "--exact-only"]
    corpus = ["--corpus", write(arrow, tmp_path / "a.parquet", rows, compression="none")]
    reports = [audit(*flags, *corpus, "--workers", workers) for workers in (1, 2)]
    for shard in (1, 2):
        subprocess.run(
            command_after(
                "", *flags, *corpus, "--shard", f"{shard}/2", "--output", tmp_path / f"{shard}.json"
            ),
            capture_output=True,
        )
    assert reports[0] == reports[1] == audit(*flags, "--merge", tmp_path / "1.json", tmp_path / "2.json")
    assert [match["line"] for match in first(reports[0])["matches"]] == [1, 998, 1995]


def test_damage_and_token_ids_are_unread_and_the_rest_is_kept(tmp_path, arrow):
    good = write(arrow, tmp_path / "in/good.parquet", chats(OTHER, Q))
    data = write(
        arrow, tmp_path / "whole.parquet", [{"text": filler(900, at)} for at in range(50)]
    ).read_bytes()
    put(tmp_path / "in/cut.parquet", data[:-20])
    put(tmp_path / "in/hole.parquet", data[:100] + bytes(900) + data[1000:])
    write(arrow, tmp_path / "in/ids.parquet", [{"source": "the web", "input_ids": list(range(900, 990))}])
    report = scan(tmp_path, good.parent, "--clean-output", tmp_path / "out")
    assert [entry["file"].rpartition("/")[2] for entry in report["corpusScan"]["unread"]] == [
        "cut.parquet",
        "hole.parquet",
        "ids.parquet",
    ]
    assert (len(report["cleanOutput"]["filesLeftOut"]), len(read(arrow, tmp_path / "out/good.parquet"))) == (
        2,
        1,
    )
    assert "pipe" in scan(tmp_path, "-", stdin=data)["corpusScan"]["unread"][0]["reason"]


def test_a_benchmark_and_its_scores(tmp_path, arrow):
    choices = {"text": ["nine", "sixteen"], "label": ["A", "B"]}
    items = [
        {"id": at, "question": text, "choices": choices, "answerKey": "B", "image": {"bytes": PNG}}
        for at, text in enumerate([Q, OTHER])
    ]
    scores = write(arrow, tmp_path / "scores.parquet", [{"id": 0, "score": 1.0}, {"id": 1, "score": 0.0}])
    corpus = put(tmp_path / "c.jsonl", jsonl(f"{Q} Sixteen."))
    report = audit(
        "--benchmark", write(arrow, tmp_path / "b.parquet", items), "--corpus", corpus, "--scores", scores
    )
    assert (
        first(report)["answerLeaked"],
        report["scoreImpact"]["score"],
        report["scoreImpact"]["cleanScore"],
    ) == (True, 0.5, 0)


CARD = """---
dataset_info:
  features:
  - name: text
    dtype: string
  splits:
  - name: train
    num_bytes: 400
    num_examples: 5
configs:
- config_name: default
  data_files:
  - split: train
    path: data/train-*
---
A made-up dataset of five rows, for a test of cleaning.
"""


def test_a_snapshot_of_the_hubs_cache_still_loads_when_cleaned(tmp_path):
    datasets = pytest.importorskip("datasets")
    blobs, snapshot = tmp_path / "datasets--a--b/blobs", tmp_path / "datasets--a--b/snapshots/0a1b"
    put(blobs / "card", CARD)
    (snapshot / "data").mkdir(parents=True)
    (snapshot / "README.md").symlink_to("../../blobs/card")
    for at, texts in enumerate([[OTHER, Q], [Q], [UNRELATED, OTHER]]):
        datasets.Dataset.from_dict({"text": texts}).to_parquet(blobs / str(at))
        (snapshot / f"data/train-0000{at}-of-00003.parquet").symlink_to(f"../../../blobs/{at}")
    assert codes(scan(tmp_path, snapshot, "--clean-output", tmp_path / "out")) == {"leak"}
    loaded = datasets.load_dataset(str(tmp_path / "out"), cache_dir=str(tmp_path / "cache"))
    assert list(loaded["train"]["text"]) == [OTHER, UNRELATED, OTHER]
    assert (blobs / "card").read_text() == CARD and "five rows" in (tmp_path / "out/README.md").read_text()


def test_a_saved_dataset_still_loads_when_cleaned(tmp_path):
    datasets = pytest.importorskip("datasets")
    datasets.Dataset.from_dict({"text": [OTHER, Q, UNRELATED], "label": [0, 1, 0]}).class_encode_column(
        "label"
    ).save_to_disk(tmp_path / "in")
    assert codes(scan(tmp_path, tmp_path / "in", "--clean-output", tmp_path / "out")) == {"leak"}
    before, after = (datasets.load_from_disk(tmp_path / name) for name in ("in", "out"))
    assert (list(after["text"]), after.features) == ([OTHER, UNRELATED], before.features)


def test_a_missing_package_is_named_with_its_command(tmp_path):
    without = "sys.modules['pyarrow'] = None"
    path = put(tmp_path / "in/data", b"PAR1\x15\x04")
    for corpus, code in ((path, 2), (path.parent, 1)):
        done = subprocess.run(
            command_after(without, "--benchmark", benchmark(tmp_path), "--corpus", corpus),
            capture_output=True,
        )
        assert done.returncode == code and "python3 -m pip install pyarrow" in json.dumps(
            json.loads(done.stdout)
        )
