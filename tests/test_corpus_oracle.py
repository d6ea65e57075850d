"""The scan's figures equal those of comparing every item with every document."""

import json
import random

import pytest

from corpus_cases import MIB, brute_force, filler, jsonl, put, scan, sentence, words
from support import audit, shared


def check(report, items, documents, size):
    expected = [brute_force(item, documents, size) for item in items]
    for sample, item, figures in zip(report["auditedSamples"], items, expected, strict=True):
        if figures["containment"] is None:
            assert (sample["containmentRatio"], sample["passedContamination"]) == (None, None)
            continue
        assert sample["containmentRatio"] == pytest.approx(figures["containment"], abs=6e-5), item
        assert sample["corpusCoverageRatio"] == pytest.approx(figures["coverage"], abs=6e-5), item
        allowed = {figures["run"], 0 if figures["run"] < min(size, 13) else figures["run"]}
        assert sample["longestVerbatimSequence"] in allowed, item
        if figures["containment"] > 0.15 or figures["run"] >= 13:
            assert sample["passedContamination"] is False
            assert sample["state"] in ("leaked", "suspect", "background")
        else:
            assert (sample["passedContamination"], sample["state"]) in ((True, "clean"), (None, "leaked"))
    for item, figures in zip(items, expected):
        if len(item) < min(4, size):  # so few words count only as a sentence of their own
            figures["gpt3"] = item in documents
    for rule in ("gpt3", "palm", "tulu3"):
        assert report["summary"]["dirtyByPublishedRules"][rule] == sum(entry[rule] for entry in expected), (
            rule
        )


def audited(folder, items, corpus, size, *flags):
    rows = [{"question": " ".join(item)} for item in items]
    return scan(folder, corpus, "--ngram-size", size, "--exact-only", *flags, items=rows)


@pytest.mark.parametrize("size", [2, 3, 5, 7, 8, 9, 13, 21])
@pytest.mark.parametrize("vocabulary", [2, 5, 400])
def test_random_texts_with_templates(tmp_path, size, vocabulary):
    draw = random.Random(f"{size} {vocabulary}")
    known = sentence(draw, vocabulary).split()

    def text(low, high):
        return draw.choices(known, k=draw.randint(low, high))

    opening, closing = text(10, 24), text(8, 14)
    items = [opening * (at < 14) + text(3, 30) + closing * (8 < at < 22) for at in range(30)]
    items += [items[0], text(3, 3) * 9, opening]
    documents = [text(30, 30)]
    for _ in range(30):
        document = []
        for _ in range(draw.randint(1, 4)):
            source = draw.choice([*items, opening, opening, closing, closing])
            start = draw.choice([0, draw.randrange(len(source))])
            document += text(0, 3) + source[start : start + draw.randint(2, 45)]
        documents.append(document)
    corpus = put(tmp_path / "corpus.jsonl", jsonl(*map(" ".join, documents)))
    check(audited(tmp_path, items, corpus, size), items, documents, size)


def test_templates_within_templates(tmp_path):
    draw = random.Random(3)
    widest, wide, narrow = (sentence(draw, 10).split() for _ in range(3))
    items = [widest + wide * (at < 60) + narrow * (at < 12) + sentence(draw, 6).split() for at in range(320)]
    starts = [(item, draw.randrange(len(item) - 8)) for item in draw.choices(items[:20] + items[55:65], k=30)]
    documents = [item[start : start + draw.randint(8, 36)] for item, start in starts] + [widest] * 5
    corpus = put(tmp_path / "corpus.jsonl", jsonl(*map(" ".join, documents)))
    check(audited(tmp_path, items, corpus, 8), items, documents, 8)


def around_borders(draw, items):
    """A text with an item across each of the first three chunk borders, and the same without the filler."""
    text, short = "", []
    for border, item in enumerate(items[:3], 1):
        copy = " ".join(item)
        text += filler(border * MIB - len(text) - draw.randint(20, len(copy) - 20), border) + f" {copy} "
        short += [*item, "gap"]
    # The halves of one item are two chunks apart, and count together.
    head, tail = items[3][:20], items[3][20:]
    middle = MIB // 2 + text[MIB // 2 :].index(" ")
    half = " ".join(head)
    text = f"{text[:middle]} {half} {text[middle + len(half) + 2 :]} gap {' '.join(tail)}"
    return text, [*head, "gap", *short, *tail]


@pytest.mark.parametrize(
    ("name", "size", "workers"),
    [("long.txt", 8, 1), ("long.txt", 21, 2), ("row.jsonl", 8, 2), ("row.json", 3, 1), ("row.csv", 13, 1)],
)
def test_one_document_across_chunk_borders(tmp_path, name, size, workers):
    draw = random.Random(f"{name} {size}")
    items = [sentence(draw, length).split() for length in (30, 700, 60, 44, 30)]
    text, short = around_borders(draw, items)
    content = {"row.jsonl": jsonl(text), "row.json": json.dumps([text])}.get(name, text)
    corpus = put(tmp_path / "corpus" / name, content)
    put(corpus.with_name("padding.txt"), filler(MIB) * (workers - 1))
    report = audited(tmp_path, items, corpus.parent, size, "--workers", workers)
    check(report, items, [short], size)
    assert report["corpusScan"]["leakingDocuments"] == 1
    assert [sample["leakingDocuments"] for sample in report["auditedSamples"]] == [1, 1, 1, 0, 0]


def test_rows_across_chunk_borders_keep_their_lines(tmp_path):
    draw = random.Random(3)
    items = [sentence(draw, 40).split() for _ in range(4)]
    content, lines = "", []
    for border, item in enumerate(items[:3], 1):
        content += jsonl(filler(1000)) * 900
        content += jsonl(filler(border * MIB - len(content) - 100))
        lines.append(content.count("\n") + 1)
        content += jsonl(" ".join(item))
    documents = [*items[:3], items[3][:20], items[3][20:]]
    content += jsonl(*map(" ".join, documents[3:]))
    report = audited(tmp_path, items, put(tmp_path / "c.jsonl", content), 8)
    check(report, items, documents, 8)
    assert [sample["matches"][0]["line"] for sample in report["auditedSamples"][:3]] == lines
    assert report["corpusScan"]["bytes"] == len(content)
    assert report["corpusScan"]["documents"] == content.count("\n")


def test_text_without_spaces_across_a_border(tmp_path):
    question = "一艘渡轮载着四十八箱李子离开港口并在两座岛上各卸下三分之一请问船上还剩多少箱"
    text = "字" * (MIB // 3 - 15) + question + "字" * (MIB // 3)
    report = scan(tmp_path, put(tmp_path / "c.txt", text), "--exact-only", items=[{"question": question}])
    assert report["auditedSamples"][0]["containmentRatio"] == 1.0


def test_gsm8k_train_overlaps_its_test_split():
    test, train = (shared(f"data/benchmarks/gsm8k_{split}.jsonl.gz") for split in ("test", "train"))
    report = audit("--benchmark", test, "--corpus", train, "--exact-only")
    breaches = [sample for sample in report["auditedSamples"] if sample["passedContamination"] is False]
    lines = {sample["id"]: sample["matches"][0]["line"] for sample in breaches}
    assert lines == {"581": 407, "602": 1315, "632": 21}
    assert report["summary"]["leaked"] == 0  # they have other names or numbers
    assert all(words(sample["matches"][0]["text"]) for sample in breaches)
