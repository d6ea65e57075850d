"""Parquet and Arrow, read a few rows at a time and written again."""

import io
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import pairwise, repeat
from typing import Any

from ...errors import Unreadable
from ..decoding import text_in
from ..json_rows import leaves_of
from ..streams import CHUNK_SIZE, Stream
from . import package

# Whole numbers in a corpus matter only as a row's id or answer.
_LABELS = ("id", "_id", "uid", "doc_id", "row_id", "task_id", "answer", "label", "target")
_GROUP_SIZE = 64 * 2**20  # the most that is held to write one row group
_CODECS = {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}

RecordBatch = Any


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:  # pyarrow raises OSError, its own types and others
        raise Unreadable(name, f"cut off or damaged ({str(error)[:200]})") from None


class ColumnarFile:
    def __init__(self, stream: Stream) -> None:
        self.stream, self.arrow = stream, package("pyarrow", stream.name)
        self.parquet: Any = None
        if stream.columnar != "arrow stream" and not stream.file.seekable():
            raise Unreadable(
                stream.name, "Parquet and Arrow files cannot be read from a pipe; give the file's name"
            )
        with _blaming(stream.name):
            if stream.columnar == "parquet":
                self.library = package("pyarrow.parquet", stream.name)
                self.parquet = self.library.ParquetFile(
                    stream.file, buffer_size=CHUNK_SIZE, pre_buffer=False, page_checksum_verification=True
                )
            elif stream.columnar == "arrow file":
                self.reader = self.arrow.ipc.open_file(stream.file)
            else:
                self.reader = self.arrow.ipc.open_stream(stream.file)

    def batches(self, every_number: bool = False) -> Iterator[RecordBatch]:
        """Of about a chunk each. Parquet's binary columns are not loaded, nor numbers of no use to a scan."""
        with _blaming(self.stream.name):
            if self.parquet:
                yield from self._groups(CHUNK_SIZE, self._wanted_leaves(every_number))
                return
            for batch in self._stored_batches():
                step = max(1, len(batch) * CHUNK_SIZE // (batch.nbytes + 1))
                if len(batch) <= 2 * step:
                    yield batch
                else:  # a slice would take all of its batch to a worker
                    yield from (
                        batch.take(list(range(at, min(at + step, len(batch)))))
                        for at in range(0, len(batch), step)
                    )

    def without(self, rows: Collection[int], sizes: dict[int, int]) -> Iterator[bytes]:
        """The file less these rows, which count from 1. `sizes` gets the bytes of each."""
        sink, first, pending = _Sink(), 1, sorted(rows, reverse=True)
        with _blaming(self.stream.name), self._writer(sink) as writer:
            for batch in self._groups(_GROUP_SIZE, None) if self.parquet else self._stored_batches():
                kept, done = [], 0
                while pending and pending[-1] < first + len(batch):
                    at = pending.pop() - first
                    kept.append(batch.slice(done, at - done))
                    sizes[first + at], done = batch.slice(at, 1).nbytes, at + 1
                table = self.arrow.Table.from_batches([*kept, batch.slice(done)])
                if len(table):
                    writer.write_table(table.combine_chunks())
                first += len(batch)
                yield sink.drained()
        yield sink.drained()

    def _stored_batches(self) -> Iterator[RecordBatch]:
        if self.stream.columnar == "arrow file":
            yield from map(self.reader.get_batch, range(self.reader.num_record_batches))
        else:
            yield from self.reader

    def _groups(self, size: int, leaves: list[int] | None) -> Iterator[RecordBatch]:
        metadata = self.parquet.metadata
        for number, group in enumerate(map(metadata.row_group, range(metadata.num_row_groups))):
            stored = sum(
                group.column(at).total_uncompressed_size for at in leaves or range(group.num_columns)
            )
            # Values that repeat are stored once, so the rows may be far larger than that.
            rows = min(size // 512, max(1, group.num_rows * size // (stored + 1)))
            if group.num_rows:
                yield from self.parquet.reader.iter_batches(rows, [number], leaves, use_threads=False)

    def _wanted_leaves(self, every_number: bool) -> list[int]:
        schema = self.parquet.schema

        def is_wanted(at: int) -> bool:
            leaf = schema.column(at)
            if "BYTE_ARRAY" in leaf.physical_type:
                return leaf.logical_type.type != "NONE" or self._holds_text(at)
            is_listed = leaf.physical_type.startswith("INT") and leaf.max_repetition_level > 0
            return bool(every_number or is_listed or leaf.path in _LABELS)

        return list(filter(is_wanted, range(len(schema)))) or [0]

    def _holds_text(self, leaf: int) -> bool:
        """Older writers keep text in binary columns. A picture's bytes go by that name."""
        if self.parquet.schema.column(leaf).name == "bytes" or not self.parquet.metadata.num_rows:
            return False
        groups = range(self.parquet.metadata.num_row_groups)
        first = next(self.parquet.reader.iter_batches(8, groups, [leaf], use_threads=False))
        return any(type(value) is str for value in leaves_of(rows_of(first)))

    def _writer(self, sink: _Sink) -> Any:
        if not self.parquet:
            is_file = self.stream.columnar == "arrow file"
            options = self.arrow.ipc.IpcWriteOptions(compression=self._arrow_codec() if is_file else None)
            return (self.arrow.ipc.new_file if is_file else self.arrow.ipc.new_stream)(
                sink, self.reader.schema, options=options
            )
        metadata = self.parquet.metadata
        columns = list(map(metadata.row_group(0).column, range(metadata.num_columns)))
        codecs = {
            column.path_in_schema: _CODECS.get(column.compression, column.compression) for column in columns
        }
        return self.library.ParquetWriter(
            sink,
            self.parquet.schema_arrow,
            compression=codecs if len(set(codecs.values())) > 1 else next(iter(codecs.values())),
            use_compliant_nested_type=not any(".list.item" in path for path in codecs),
            use_deprecated_int96_timestamps=any(column.physical_type == "INT96" for column in columns),
        )

    def _arrow_codec(self) -> str | None:
        """pyarrow does not say, but packed buffers start with their codec's mark."""
        self.stream.file.seek(0)
        head = self.stream.file.read(2**16)
        return next(
            (
                name
                for name, mark in (("lz4", b"\x04\x22\x4d\x18"), ("zstd", b"\x28\xb5\x2f\xfd"))
                if mark in head
            ),
            None,
        )


class _Sink(io.RawIOBase):
    """Keeps what is written until it is asked for."""

    def __init__(self) -> None:
        self.parts, self.size = list[bytes](), 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.parts.append(bytes(data))
        self.size += len(self.parts[-1])
        return len(self.parts[-1])

    def tell(self) -> int:
        return self.size

    def drained(self) -> bytes:
        data, self.parts = b"".join(self.parts), []
        return data


def rows_of(batch: RecordBatch) -> list[dict[str, Any]]:
    """As JSON would give them. Bytes that are not text are null."""
    return _objects(batch.schema.names, batch.columns, len(batch))


def _objects(names: list[str], columns: list[Any], count: int) -> list[dict[str, Any]]:
    rows = zip(*map(_values, columns)) if columns else repeat((), count)
    return list(map(dict, map(zip, repeat(names), rows)))


def _values(array: Any) -> list[Any]:
    """A column at a time, which is several times as fast as pyarrow's own way for nested ones."""
    kind = str(array.type)
    if kind.startswith("extension"):
        return _values(array.storage)
    if kind.startswith("dictionary"):
        return _values(array.dictionary_decode())
    if kind.startswith("struct"):
        values: list[Any] = _objects([field.name for field in array.type], array.flatten(), len(array))
    elif kind.startswith(("list<", "large_list<", "map<")):
        ends = array.offsets.to_pylist()
        inner = _values(array.values.slice(ends[0], ends[-1] - ends[0]))
        values = [inner[start - ends[0] : end - ends[0]] for start, end in pairwise(ends)]
    elif "binary" in kind.partition("<")[0]:
        return [None if data is None else text_in(data) for data in array.to_pylist()]
    else:
        is_plain = not kind.startswith(("time", "date", "dur", "decimal"))
        return list((array if is_plain else array.cast("string")).to_pylist())
    return (
        [value if is_there else None for value, is_there in zip(values, array.is_valid().to_pylist())]
        if array.null_count
        else values
    )
