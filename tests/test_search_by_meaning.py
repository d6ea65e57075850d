"""examples/search_by_meaning.py, with a tiny model that needs no download and knows a few German words."""

import json
import runpy

import pytest

from corpus_cases import OTHER, benchmark, filler, jsonl, put
from support import ROOT, UNRELATED, Q, audit
from test_decisions import KEYS, decided

transformers = pytest.importorskip("sentence_transformers")
models = pytest.importorskip("sentence_transformers.models")
numpy = pytest.importorskip("numpy")
tokenizers = pytest.importorskip("tokenizers")

MEANINGS = {
    "ferry": "Fähre",
    "harbour": "Hafen",
    "crates": "Kisten",
    "plums": "Pflaumen",
    "islands": "Inseln",
}
GERMAN = "Eine Fähre verlässt den Hafen mit Kisten voller Pflaumen für zwei Inseln. Was bleibt an Bord?"


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(ROOT / "examples" / "search_by_meaning.py"))


@pytest.fixture
def search(script, tmp_path):
    vocabulary = {word: at for at, word in enumerate(["?", *MEANINGS, *MEANINGS.values()])}
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "?"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    axes = numpy.eye(6, dtype="float32")
    module = models.StaticEmbedding(words, numpy.vstack([axes[:1] / 100, axes[1:], axes[1:]]))
    transformers.SentenceTransformer(modules=[module], device="cpu").save(str(tmp_path / "model"))

    def run(*corpus):
        output = tmp_path / "review.jsonl"
        flags = ["--benchmark", benchmark(tmp_path), "--corpus", *corpus, "--model", tmp_path / "model"]
        code = script["main"]([*map(str, flags), "--output", str(output)])
        return code, output.exists() and [json.loads(line) for line in output.read_bytes().splitlines()]

    return run


def test_a_translation_in_a_long_text_is_first_and_a_copy_verdict_cleans_it_out(search, tmp_path):
    lines = [f"{filler(150, at)}." for at in range(60)]
    text = put(tmp_path / "c/a.txt", "\n".join([*lines[:30], GERMAN, *lines[30:]]))
    put(tmp_path / "c/b.jsonl", jsonl(OTHER, OTHER, UNRELATED))
    code, rows = search(tmp_path / "c")
    assert (code, [list(row) for row in rows]) == (0, [KEYS] * 3)
    assert (rows[0]["itemText"], rows[0]["file"]) == (Q, str(text))
    assert GERMAN in rows[0]["text"] and text.read_text().splitlines()[rows[0]["line"] - 1] in rows[0]["text"]
    assert [row["similarity"] for row in rows] == sorted((row["similarity"] for row in rows), reverse=True)
    assert len({row["pair"] for row in rows}) == 3
    flags = ["--benchmark", benchmark(tmp_path), "--corpus", tmp_path / "c"]
    assert audit(*flags)["status"] == "pass"
    report = audit(*flags, *decided(tmp_path, rows[:1], "copy"), "--clean-output", tmp_path / "out")
    assert report["summary"]["leaked"] == 1
    assert "Pflaumen" not in (tmp_path / "out/a.txt").read_text()


def test_an_interrupted_search_goes_on(search, script, tmp_path, monkeypatch):
    corpus = put(tmp_path / "c.jsonl", jsonl(GERMAN, *(filler(60, at) for at in range(600))))
    whole, seen, nearness = search(corpus), [], script["Ruler"].nearness
    (tmp_path / "review.jsonl").unlink()

    def stopping_once(ruler, texts):
        seen.append(len(texts))
        if len(seen) == 2:
            raise KeyboardInterrupt
        return nearness(ruler, texts)

    monkeypatch.setattr(script["Ruler"], "nearness", stopping_once)
    assert search(corpus) == (130, False)
    assert search(corpus) == whole
    assert sum(seen) - seen[1] == 601
    assert not (tmp_path / "review.jsonl.progress").exists()


def test_unread_input_is_named(search, tmp_path, capsys):
    assert search(put(tmp_path / "c.jsonl", jsonl(GERMAN) + '{"text": "cut\n'))[0] == 1
    assert "c.jsonl: line 2" in capsys.readouterr().err
