"""The streaming readers give the same rows wherever the chunk borders fall."""

import json
import random

import pytest

from corpus_cases import put
from eval_audit.errors import Unreadable
from eval_audit.read import json_rows, streams
from eval_audit.read.json_rows import array_rows


def test_blocks_hold_every_row_and_the_size_of_each_long_one(monkeypatch):
    monkeypatch.setattr(streams, "ROW_LIMIT", 20)
    draw = random.Random(1)
    for _ in range(500):
        data = b"\n".join(b"x" * draw.choice([0, 1, 7, 19, 20, 21, 50]) for _ in range(8))
        size = draw.randint(1, 20)
        found = []
        for block in streams.row_blocks(data[at : at + size] for at in range(0, len(data), size)):
            found += [block] if isinstance(block, int) else block.splitlines(keepends=True)
        assert found == [len(row) if len(row) > 20 else row for row in data.splitlines(keepends=True)]


@pytest.mark.parametrize("size", [1, 2, 3, 7, 64])
def test_an_array_in_chunks_of_any_size(tmp_path, monkeypatch, size):
    monkeypatch.setattr(streams, "CHUNK_SIZE", size)
    values = [12345, -1.5e-7, "渡轮 \\ é", {"a": [None, True, "]"]}, [], False, 10.25]
    text = json.dumps(values, indent=1, ensure_ascii=False) + "\n"
    with streams.open_stream(str(put(tmp_path / "a.json", text))) as stream:
        rows = list(array_rows(stream))
    assert [row.value for row in rows if row.value is not streams.NOTHING] == values
    assert "".join(row.raw for row in rows) == text


@pytest.mark.parametrize(
    ("row", "problem"), [("[" + "1," * 90, "longer than the limit"), ("[x" + " " * 180, "not valid")]
)
def test_an_array_is_not_read_past_a_row_that_never_ends(tmp_path, monkeypatch, row, problem):
    monkeypatch.setattr(streams, "CHUNK_SIZE", 8)
    monkeypatch.setattr(json_rows, "ROW_LIMIT", 70)
    rows = []
    with (
        streams.open_stream(str(put(tmp_path / "a.json", f"[7,{row}"))) as stream,
        pytest.raises(Unreadable),
    ):
        rows.extend(array_rows(stream))
    assert problem in rows[-1].problem
    assert (rows[1].value, len(rows[-1].raw) in range(71, 80)) == (7, True)
