"""Real text for the benchmarks: Debian's documentation packages, and the chat inside public judge logs."""

import gzip
import html
import json
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("BENCH_DATA", ROOT.parent / "shared" / "data"))
PACKAGES = ["dict-gcide", "linux-doc-6.1", "python3.11-doc", "debian-reference-zh-cn", "manpages-zh"]
ROW_CHARACTERS = 2000


def read(path):
    data = path.read_bytes()
    return (
        (gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data).decode(errors="ignore").replace("\0", "")
    )


def rows_in(path):
    return [json.loads(line) for line in read(path).split("\n") if line]


def benchmark_rows(name):
    return rows_in(DATA / "benchmarks" / f"{name}.jsonl.gz")


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


def unpacked(work):
    """The packages' files, downloaded once."""
    folder = work / "debs"
    if not (folder / "x").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", *PACKAGES], cwd=folder, check=True)
        for package in folder.glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, folder / "x"], check=True)
    return folder / "x" / "usr" / "share"


def rows_of(text):
    """The text cut at line ends into rows of about ROW_CHARACTERS."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + ROW_CHARACTERS) + 1 or len(text)
        yield text[start:end]
        start = end


def _files(folder, pattern):
    return (path for path in sorted(folder.rglob(pattern)) if path.is_file() and not path.is_symlink())


def _page(path):
    text = re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", "", read(path))
    return re.sub(r"\s*\n\s*", "\n", html.unescape(text))


def chat():
    """Each distinct long string of the judge logs: prompts, answers and judgments."""

    def strings(value):
        if isinstance(value, str):
            yield value
        elif isinstance(value, (list, dict)):
            for inner in value.values() if isinstance(value, dict) else value:
                yield from strings(inner)

    found = {}
    for path in sorted((DATA / "judges").glob("*.gz")):
        text = read(path)
        rows = json.loads(text) if text[0] == "[" else [json.loads(line) for line in text.split("\n") if line]
        found.update(dict.fromkeys(string for string in strings(rows) if len(string) > 200))
    return list(found)


def sources(work):
    """Each kind of text, as an iterable of documents."""
    share = unpacked(work)
    linux, python = share / "doc" / "linux-doc-6.1", share / "doc" / "python3.11"
    return {
        "dictionary": map(read, _files(share / "dictd", "*.dz")),
        "linux-sources": (read(p) for p in _files(linux / "Documentation", "*.gz") if ".gif" not in p.name),
        "linux-pages": map(_page, _files(linux, "*.html")),
        "linux-page-sources": map(read, _files(linux / "html", "*.txt")),
        "python-sources": map(read, _files(python, "*.txt")),
        "python-pages": map(_page, _files(python, "*.html")),
        "python-info": map(read, _files(share / "info", "*.gz")),
        "chinese": [
            *map(_page, _files(share / "debian-reference", "*.html")),
            *map(read, _files(share / "man", "*.gz")),
        ],
        "chat": chat(),
    }


def bulk(work):
    """A folder of JSONL shards with one `text` a row. Shards are of even size, as the peers need."""
    folder = work / "bulk"
    if not folder.exists():
        rows = [
            {"text": row, "source": kind}
            for kind, documents in sources(work).items()
            for document in documents
            for row in rows_of(document)
        ]
        for shard in range(16):
            write_rows(folder / f"{shard:02}.jsonl", rows[shard::16])
    return folder
