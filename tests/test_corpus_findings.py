"""What counts as a leak, what as background, and what the report says of each."""

import json
import random

import pytest

from corpus_cases import ANSWER, GUID, OTHER, filler, first, jsonl, put, scan, sentence
from eval_audit.measure.overlap.results import _share
from support import UNRELATED, Q, audit, audit_file, codes, write_jsonl

WORDS = Q.split()
WRAPPED = "\n".join(" ".join(WORDS[at : at + 5]) for at in range(0, 26, 5))
HALVES = " ".join(WORDS[:12]), " ".join(WORDS[12:])
TURNS = [{"role": "system", "content": "Be brief."}, {"role": "assistant", "content": None}]
ROWS = {
    "wrapped": WRAPPED,
    "amid other words": f"{filler(7000)} {Q} {filler(7000)}",
    "line separator": Q.replace("of plums", "of\u2028plums"),
    "third turn": {"messages": [*TURNS, {"role": "user", "content": Q}]},
    "content parts": {"messages": [{"content": [{"type": "text", "text": half} for half in HALVES]}]},
    "tool call": {"tool_calls": [{"function": {"arguments": json.dumps({"query": WRAPPED})}}]},
    "alpaca": {"instruction": HALVES[0], "input": HALVES[1], "output": "No idea."},
    "sharegpt": {"conversations": [{"from": "human", "value": Q}, {"from": "gpt", "value": "No idea."}]},
    "preference": {"prompt": OTHER, "chosen": [{"content": "Fine."}], "rejected": [{"content": Q}]},
    "key": {Q: "No idea."},
}


@pytest.mark.parametrize("name", ROWS)
def test_a_whole_copy_is_found_in_any_row(tmp_path, name):
    report = scan(tmp_path, put(tmp_path / "c.jsonl", jsonl(UNRELATED, ROWS[name])))
    sample = first(report)
    assert (sample["containmentRatio"], sample["longestVerbatimSequence"]) == (1.0, 26)
    assert (sample["state"], sample["matchKind"], sample["matches"][0]["line"]) == ("leaked", "verbatim", 2)
    assert (report["corpusScan"]["documents"], codes(report)) == (2, {"leak"})


def test_a_clean_corpus_passes(tmp_path):
    report = scan(tmp_path, put(tmp_path / "c.jsonl", jsonl(UNRELATED, OTHER)))
    assert (report["status"], first(report)["containmentRatio"]) == ("pass", 0)


def test_a_partial_copy_has_its_place_and_text(tmp_path):
    start = " ".join(WORDS[:20])
    put(tmp_path / "c/a.jsonl", jsonl(UNRELATED))
    path = put(tmp_path / "c/b.jsonl", jsonl(OTHER, OTHER, {"id": 77, "text": start}))
    report = scan(tmp_path, tmp_path / "c")
    sample = first(report)
    assert (sample["containmentRatio"], sample["longestVerbatimSequence"]) == (round(13 / 19, 4), 20)
    match = sample["matches"][0]
    assert (match["file"], match["line"], match["rowId"], match["text"]) == (str(path), 3, "77", start)
    assert report["corpusScan"]["topFiles"] == [
        {"file": str(path), "leakingDocuments": 0, "suspectDocuments": 1}
    ]


CHOICES = {"question": Q, "choices": ["nine crates", "sixteen crates", "no crates", "all"], "answer": 1}
NESTED = {"question": Q, "choices": ["plums and pears", "plums", "vitamin B"], "answer": 1}
NAMED = f"{Q} Option1: nine crates Option2: sixteen crates Option3: no crates Option4: all"
LISTED = f"{Q}\nA. nine crates\nB. sixteen crates\nC. no crates\nD. all"


@pytest.mark.parametrize(
    ("item", "row", "quote"),
    [
        (None, f"{Q} {OTHER}", None),
        (None, f"{Q}\n{ANSWER} {OTHER}", f"{Q}\n{ANSWER}"),
        (None, f"{Q} It is 16. {OTHER}", f"{Q} It is 16."),
        (None, {"question": Q, "answer": 16}, Q),
        (None, {"question": Q, "answer": 17}, None),
        ({"question": Q, "answer": filler(9000)}, Q, None),
        (CHOICES, LISTED, None),
        (CHOICES, f"{LISTED}\nAnswer: C", None),
        (CHOICES, f"{LISTED}\nAnswer: B {OTHER}", f"{LISTED}\nAnswer: B"),
        (CHOICES, f"{LISTED}\nSo, sixteen crates. {OTHER}", f"{LISTED}\nSo, sixteen crates."),
        (CHOICES, f"{Q} Sixteen crates. {OTHER}", f"{Q} Sixteen crates."),
        (CHOICES, CHOICES, Q),
        (CHOICES, f"{LISTED}\nB", f"{LISTED}\nB"),
        (NESTED, f"{Q} (A) plums and pears (B) plums (C) vitamin B", None),
        (CHOICES, f"{NAMED} The answer is option2.", f"{NAMED} The answer is option2."),
        (CHOICES, f"{NAMED} The answer is option1.", None),
        (CHOICES, {"input": NAMED, "answer": "option2"}, Q),
        ({"question": Q, "choices": ["red", "blue"], "answer": 1}, f"{Q} red blue. The answer is red.", None),
    ],
    ids=range(18),
)
def test_the_quote_runs_through_a_leaked_answer(tmp_path, item, row, quote):
    report = scan(tmp_path, put(tmp_path / "c.jsonl", jsonl(row)), "--exact-only", items=item and [item])
    sample = first(report)
    assert (sample["state"], sample["containmentRatio"]) == ("leaked", 1.0)
    assert (sample["answerLeaked"], report["summary"]["answersLeaked"]) == (bool(quote), bool(quote))
    assert sample["matches"][0]["text"] == (quote or Q)


def test_short_items_are_searched_for_whole(tmp_path):
    texts = ["Which moon of Zarn has geysers?", "Yes.", "Who bells the Orsk goats?", "?!"]
    corpus = put(tmp_path / "c.jsonl", jsonl(*texts[:2], UNRELATED))
    samples = scan(tmp_path, corpus, items=[{"question": text} for text in texts])["auditedSamples"]
    assert [sample["state"] for sample in samples] == ["leaked", "clean", "clean", "unassessed"]
    assert {(sample["passedContamination"], sample["containmentRatio"]) for sample in samples} == {
        (None, None)
    }
    assert (samples[0]["matchKind"], samples[0]["matches"][0]["text"]) == ("verbatim", texts[0])


def test_a_template_is_background_and_hides_no_leak(tmp_path):
    draw = random.Random(1)
    template = sentence(draw, 18)
    items = [{"question": f"{template} {sentence(draw, 15)}"} for _ in range(20)]
    corpus = put(tmp_path / "c.jsonl", jsonl(template, f"{OTHER} {template}"))
    report = scan(tmp_path, corpus, "--clean-output", tmp_path / "out", items=items)
    [note] = report["notes"]
    assert (note["code"], len(note["ids"]), report["status"]) == ("background", 20, "pass")
    assert (tmp_path / "out/c.jsonl").read_bytes() == corpus.read_bytes()

    put(corpus, jsonl(*[template] * 9, items[13]["question"]))
    states = [sample["state"] for sample in scan(tmp_path, corpus, items=items)["auditedSamples"]]
    assert states == ["background"] * 13 + ["leaked"] + ["background"] * 6


@pytest.mark.parametrize(
    ("text", "state"), [("{passage}", "background"), ("{passage}\n{question}", "leaked")]
)
def test_a_passage_alone_is_background(tmp_path, text, state):
    item = {"passage": sentence(random.Random(2), 80), "question": "Who rang the bell first?"}
    corpus = put(tmp_path / "c.jsonl", jsonl(text.format(**item)))
    assert first(scan(tmp_path, corpus, items=[item]))["state"] == state


def test_a_common_solution_is_no_leak(tmp_path):
    item = {"prompt": sentence(random.Random(3), 30), "canonical_solution": "    return a * b\n"}
    corpus = put(tmp_path / "c.py", f"# {UNRELATED}\ndef product(a, b):\n    return a * b\n")
    assert scan(tmp_path, corpus, items=[item])["status"] == "pass"


def test_repeated_items_are_pointed_out(tmp_path):
    items = [{"question": text} for text in (Q, OTHER, Q.upper())]
    report = scan(tmp_path, put(tmp_path / "c.txt", UNRELATED), items=items)
    assert report["repeatedItems"] == [["0", "2"]]


@pytest.mark.parametrize("written", [GUID, GUID.upper(), GUID.replace("-", "")])
def test_an_audit_files_samples_and_canary_are_searched_for(tmp_path, written):
    corpus = put(tmp_path / "c.txt", f"{OTHER}\ncanary {written}\n\n{Q}\n")
    report = audit(audit_file(tmp_path, canaryGuid=f"canary GUID {GUID}"), "--corpus", corpus)
    assert codes(report) == {"leak", "canary_found"}
    assert (report["canaryFound"]["matches"][0]["line"], first(report)["matches"][0]["line"]) == (2, 4)


@pytest.mark.parametrize("start", [0, 500, 1150])
def test_a_long_item_is_shown_where_its_quote_is(tmp_path, start):
    item = sentence(random.Random(4), 1200).split()
    copy = " ".join(item[start:])
    corpus = put(tmp_path / "c.txt", f"{OTHER} {copy}")
    sample = first(scan(tmp_path, corpus, "--exact-only", items=[{"question": " ".join(item)}]))
    assert copy[:1500] in sample["evalText"]
    assert copy[:1500] in sample["matches"][0]["text"]
    assert len(sample["evalText"]) <= 2001


def test_rounding_keeps_some_apart_from_none_and_all():
    assert 0.9999 < _share(99_999, 100_000) < 1
    assert 0 < _share(1, 100_000) < 0.0001
    assert [_share(0, 3), _share(1, 3), _share(3, 3)] == [0, 0.3333, 1]


def test_each_of_many_short_items_is_found_whole_only_where_it_is(tmp_path):
    questions = [f"Who founded {town}{number} abbey?" for town in ("Orsk", "Zarn") for number in range(30)]
    benchmark = write_jsonl(tmp_path / "bench.jsonl", [{"question": text} for text in questions])
    rows = [{"text": f"The quiz for this week asks the following. {text}"} for text in questions[::7]]
    report = audit("--benchmark", benchmark, "--corpus", write_jsonl(tmp_path / "train.jsonl", rows))
    found = [at for at, sample in enumerate(report["auditedSamples"]) if sample["matchKind"] == "verbatim"]
    assert found == list(range(0, 60, 7))


def test_a_row_of_token_ids_among_text_rows_is_unread(tmp_path):
    benchmark = write_jsonl(tmp_path / "bench.jsonl", [{"question": Q}])
    corpus = write_jsonl(tmp_path / "train.jsonl", [{"text": UNRELATED}, {"input_ids": list(range(80))}])
    [unread] = audit("--benchmark", benchmark, "--corpus", corpus)["corpusScan"]["unread"]
    assert (unread["line"], "token ids" in unread["reason"]) == (2, True)


def test_each_repeat_of_a_leaking_row_is_counted_and_named_as_itself(tmp_path):
    text = f"{Q}\n{ANSWER}"
    rows = [row for at in range(5) for row in ({"id": f"r{at}", "text": text}, filler(100_000, at))]
    report = scan(tmp_path, put(tmp_path / "c.jsonl", jsonl(*rows)), "--clean-output", tmp_path / "out")
    matches = [(match["line"], match["rowId"], match["answerLeaked"]) for match in first(report)["matches"]]
    assert matches == [(1, "r0", True), (3, "r1", True), (5, "r2", True)]
    assert first(report)["leakingDocuments"] == 5
    assert (tmp_path / "out/c.jsonl").read_text() == jsonl(*rows[1::2])


def test_a_quote_has_the_short_passage_before_its_question(tmp_path):
    story = (
        "He had 15 tanks for saltwater eels and 62 tanks for freshwater eels. Each tank has 19 eels in it."
    )
    question = "How many eels does he have in total?"
    corpus = put(tmp_path / "c.jsonl", jsonl(f"{story}\nQuestion: {question}"))
    sample = first(scan(tmp_path, corpus, items=[{"passage": story, "question": question}]))
    assert (sample["state"], sample["matches"][0]["text"]) == ("leaked", f"{story}\nQuestion: {question}")
