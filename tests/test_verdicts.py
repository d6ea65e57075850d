"""Which state a corpus gives an item. The texts are model-written, and each case stands for a kind."""

import json
import random

import pytest

from corpus_cases import OTHER, jsonl, put, scan, sentence
from support import UNRELATED, Q, audit, audit_file, codes, refusal, write_jsonl

LONG = (
    "Ilse runs the lighthouse at Varn and keeps 36 jars of lamp oil "
    "in the cellar. Every foggy night she burns "
    "two jars, and every clear night only one. A supply boat brings 9 more jars after the first week, during "
    "which three nights were foggy. Her nephew then breaks a fifth of the stock. How many jars has she left?"
)
WORKED = (
    "The foggy nights use 3 * 2 = <<3*2=6>>6 jars and the clear nights use 4 jars of oil.\n"
    "After the supply boat comes, the cellar holds 36 - 10 + 9 = <<36-10+9=35>>35 jars.\n"
    "Her nephew breaks 35 / 5 = <<35/5=7>>7 of them, which leaves the lighthouse with 28.\n#### 28"
)
PROMPT = (
    'def calm_spells(gusts, limit):\n    """Count the stretches of readings that stay under the limit."""\n'
)
BODY = (
    "    spells, calm = 0, False\n    for gust in gusts:\n        spells += gust < limit and not calm\n"
    "        calm = gust < limit\n    return spells\n"
)
STOCK = {
    "question": "Which of the following is true?",
    "choices": ["Eels spawn in rivers", "Newts have scales", "Herons nest in colonies", "Voles hibernate"],
    "answer": 2,
}
STEM = {"question": "Peat forms in:", "choices": ["waterlogged bogs", "dunes", "scree", "caves"], "answer": 0}
SPEECH = (
    "We came over the mountains with nothing but our tools, and we "
    "shall not go back until every valley has a "
    "school, every village a well, and every widow a roof that keeps out the winter rain."
)
CLAUSE = (
    "The result can be put as $a/b$, where $a$ and $b$ are coprime "
    "positive integers. Give the value of $a+b$."
)
LIMITS = (
    "\n\nConstraints:\n\n1 <= nums.length <= 10^5\n1 <= nums[i] <= 10^9\nAll values of nums are distinct."
)
TRACE = (
    'Traceback (most recent call last):\n  File "/usr/lib/python3.8/runpy.py", '
    "line 194, in _run_module_as_main\n"
    "    return _run_code(code, main_globals, None,"
)
SYSTEM = {"role": "system", "content": f"You are the clerk of a tool library. {SPEECH}"}
REQUEST = "Book the hedge trimmer for Mrs Aldana on Thursday."


def chat(*turns):
    return {
        "messages": [
            {"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(turns)
        ]
    }


def ask(question):
    return {"question": question}


# The item, a row, and the state with or without --exact-only.
CASES = {
    "a few words lost": (
        ask(LONG),
        LONG.replace(" lamp", "").replace(" then", "").replace(" only", ""),
        "leaked",
    ),
    "the last word lost": (ask(LONG), LONG.rsplit(" ", 1)[0], "leaked"),
    "cut up over turns": (
        ask(LONG),
        chat(*(text for part in LONG.split(". ") for text in (f"{part}.", f"Go on. {UNRELATED}. {OTHER}"))),
        "leaked",
    ),
    "another number": (ask(LONG), LONG.replace("36", "52"), "suspect"),
    "all but what it asks": (ask(LONG), LONG.rpartition(" How")[0], "suspect"),
    "without its label": (
        ask("Question: Which gas makes Orsk cider fizz?"),
        f"{OTHER} Which gas makes Orsk cider fizz?",
        "leaked",
    ),
    "without its constraints": (ask(LONG + LIMITS), LONG, "leaked"),
    "a short question and its answer": (
        {"question": "Who mapped Zarn?", "answer": "Edda Brask"},
        f"{OTHER}\nWho mapped Zarn? It was Edda Brask. {UNRELATED}",
        "leaked",
    ),
    "a short question inside another": (
        {"question": "Who mapped the coast?", "answer": "Edda Brask"},
        "Who mapped the coast of Peru first? Edda Brask did not.",
        "clean",
    ),
    "a stock question and its answer": (
        STOCK,
        "Q: Which of the following is true?\nA: Herons nest in colonies",
        "leaked",
    ),
    "a stock question and its choices": (
        STOCK,
        "\n".join(
            [OTHER, STOCK["question"], *(f"({at}) {text}" for at, text in enumerate(STOCK["choices"][::-1]))]
        ),
        "leaked",
    ),
    "a stock question and other choices": (
        STOCK,
        "Which of the following is true?\nA. Tin rusts\nB. Lead floats",
        "clean",
    ),
    "a stem and its answer": (STEM, f"{OTHER}\nQ: Peat forms in:\nA: waterlogged bogs", "leaked"),
    "a stem in prose": (STEM, f"{OTHER} Peat forms in waterlogged bogs over many centuries.", "clean"),
    "a stem as a heading": (
        {**STEM, "question": "The Zarn Peat Commission"},
        f"# The Zarn Peat Commission\n{OTHER}",
        "clean",
    ),
    "another operator": ({"question": "What is 712 + 38?", "answer": "750"}, "What is 712 * 38?", "clean"),
    "one turn": ({"turns": [REQUEST, LONG]}, chat(REQUEST, "Done."), "leaked"),
    "a stock follow-up": (
        {"turns": [LONG, "Can you make it shorter?"]},
        chat(OTHER, "Fine.", "Can you make it shorter?", "No."),
        "clean",
    ),
    "the request alone": (
        ask([SYSTEM, {"role": "user", "content": REQUEST}]),
        chat(REQUEST, "Done."),
        "leaked",
    ),
    "one language": (
        ask(
            [
                {"language": "en", "string": REQUEST},
                {"language": "de", "string": "Buche am Donnerstag die Heckenschere."},
            ]
        ),
        {"question": "Buche am Donnerstag die Heckenschere.", "id": "7"},
        "leaked",
    ),
    "the system prompt alone": (
        ask([SYSTEM, {"role": "user", "content": REQUEST}]),
        {"messages": [SYSTEM]},
        "background",
    ),
    "a worked solution": ({"question": LONG, "answer": WORKED}, f"{OTHER}\n{WORKED}", "leaked"),
    "a solution without its sums": (
        {"question": LONG, "answer": WORKED},
        WORKED.replace("<<3*2=6>>", "").replace("<<36-10+9=35>>", "").replace("<<35/5=7>>", ""),
        "leaked",
    ),
    "reference code": (
        {"prompt": PROMPT, "canonical_solution": BODY},
        f"def solve(gusts, limit):\n{BODY}",
        "leaked",
    ),
    "a fact that is the answer": (
        {
            "question": Q,
            "answer": "Plums ripen in late summer and keep for about two weeks in a cool cellar.",
        },
        "Plums ripen in late summer and keep for about two weeks in a cool cellar.",
        "clean",
    ),
    "a task's frame": (
        ask("Write a python function to check whether the given number is a pronic number or not."),
        "Write a python function to check whether the given number is a valid postcode.",
        "background",
    ),
    "an answer's format": (
        ask(f"Two dice are thrown until both show a prime. {CLAUSE}"),
        f"A kite has an inscribed circle. {CLAUSE}",
        "background",
    ),
    "constraints": (
        ask(f"Return the widest gap between two lit lamps.{LIMITS}"),
        f"Sort the parcels by weight.{LIMITS}",
        "background",
    ),
    "a traceback": (ask(f"My importer dies on start, why?\n{TRACE}"), f"{OTHER}\n{TRACE}", "background"),
    "a quotation": (
        ask(f'A mayor said: "{SPEECH}" Which reform did she promise?'),
        f"{OTHER} {SPEECH}",
        "background",
    ),
    "a source passage": (
        ask(f"Passage: {SPEECH} {OTHER}\nQuestion: did they stay?"),
        f"{SPEECH} {OTHER}",
        "background",
    ),
    "counting": (
        ask("What is left when 1+2+3+4+5+6+7+8+9+10+11+12+13 is divided by 6?"),
        f"What does range(15) give? {list(range(15))}",
        "background",
    ),
}


@pytest.mark.parametrize("flags", [(), ("--exact-only",)], ids=["default", "exact"])
@pytest.mark.parametrize("name", CASES)
def test_the_state_and_what_cleaning_removes(tmp_path, name, flags):
    item, row, state = CASES[name]
    corpus = put(tmp_path / "c.jsonl", jsonl(UNRELATED, row))
    report = scan(tmp_path, corpus, "--clean-output", tmp_path / "out", *flags, items=[item])
    assert report["auditedSamples"][0]["state"] == state
    assert report["status"] == ("review" if state in ("leaked", "suspect") else "pass")
    kept = (tmp_path / "out/c.jsonl").read_text(encoding="utf-8")
    assert kept == (jsonl(UNRELATED) if state == "leaked" else jsonl(UNRELATED, row))


def test_a_solution_is_named_as_one(tmp_path):
    report = scan(
        tmp_path, put(tmp_path / "c.jsonl", jsonl(WORKED)), items=[{"question": LONG, "answer": WORKED}]
    )
    [sample] = report["auditedSamples"]
    assert (sample["matchKind"], sample["answerLeaked"], sample["containmentRatio"]) == ("solution", True, 0)
    assert sample["matches"][0]["text"] == WORKED
    rules = report["summary"]["dirtyByPublishedRules"]
    assert (rules["gpt3"], rules["palm"], rules["tulu3"]) == (0, 1, 0)


def test_gpt3s_rule_counts_a_short_item_that_is_there_whole(tmp_path):
    texts = [
        "Why do the geese of Zarn fly north in autumn?",
        "Who tolls the Orsk bell?",
        "Is the ferry ever late at dusk?",
    ]
    corpus = put(tmp_path / "c.txt", f"{OTHER} {texts[0]} {texts[1]} Is the ferry ever late?")
    assert (
        scan(tmp_path, corpus, items=list(map(ask, texts)))["summary"]["dirtyByPublishedRules"]["gpt3"] == 2
    )


@pytest.mark.parametrize("flags", [(), ("--exact-only",)], ids=["default", "exact"])
def test_a_long_instruction_is_background_in_a_benchmark_of_five(tmp_path, flags):
    words = ["otter", "badger", "plover", "lamprey", "marten"]
    items = [ask(f"{SPEECH} {OTHER} Translate the word {word}.") for word in words]
    rows = [f"{SPEECH} {OTHER}", f"{SPEECH} {OTHER} Translate the word heron.", items[3]["question"]]
    report = scan(tmp_path, put(tmp_path / "c.jsonl", jsonl(*rows)), *flags, items=items)
    assert [sample["state"] for sample in report["auditedSamples"]] == [
        *["background"] * 3,
        "leaked",
        "background",
    ]
    assert report["corpusScan"]["leakingDocuments"] == 1


def test_items_that_differ_only_in_symbols_are_told_apart(tmp_path):
    items = [
        ask(f"Close the open brackets of this sequence in the right order. Input: {text}")
        for text in ("( [", "[ (", "< <", "{ (", "[ [ <")
    ]
    report = scan(tmp_path, put(tmp_path / "c.jsonl", jsonl(items[2]["question"])), items=items)
    assert [sample["state"] == "leaked" for sample in report["auditedSamples"]] == [
        False,
        False,
        True,
        False,
        False,
    ]


def test_rewritten_code_is_a_suspect_and_other_code_is_not(tmp_path):
    prompt = (
        'def longest_dry_spell(rainfall):\n    """Given the daily rainfall '
        "of a season, return the length of the "
        "longest run of consecutive days with no rain. An empty season has no dry spell.\n"
        '    >>> longest_dry_spell([4, 0, 0, 17, 0, 0, 0, 25])\n    3\n    """\n'
    )
    body = (
        "    best = run = 0\n    for rain in rainfall:\n        run = 0 if rain else run "
        "+ 1\n        best = max(best, run)\n    return best\n"
    )
    ported = (
        "// Finds how many consecutive days in the season stayed dry.\n"
        "function longestDrySpell(dailyRainfall) {\n"
        "  let top = 0, now = 0;\n  for (const mm of dailyRainfall) { now = "
        "mm ? 0 : now + 1; top = Math.max(top, now); }\n"
        "  return top;\n}\nconsole.log(longestDrySpell([4, 0, 0, 17, 0, 0, 0, 25]));"
    )
    other = (
        "// Adds up the daily rainfall of a season.\nfunction totalRain(days) "
        "{\n  return days.reduce((a, b) => a + b, 0);\n}"
    )
    items = [{"prompt": prompt, "canonical_solution": body}]
    [sample] = scan(tmp_path, put(tmp_path / "c.jsonl", jsonl(other, ported)), items=items)["auditedSamples"]
    assert (sample["state"], [match["line"] for match in sample["matches"] if match["similarity"]]) == (
        "suspect",
        [2],
    )


def test_a_short_problem_with_other_numbers_is_a_suspect(tmp_path):
    item = "The sum of two numbers is 31 and their difference is 7. What is their product?"
    corpus = put(tmp_path / "c.jsonl", jsonl(item.replace("31", "140").replace("7", "12")))
    assert scan(tmp_path, corpus, items=[ask(item)])["auditedSamples"][0]["state"] == "suspect"


LEVELS = ["leaks", "suspects", "background"]


@pytest.mark.parametrize("level", LEVELS)
def test_fail_on_and_remove_each_include_the_levels_before(tmp_path, level):
    template = sentence(random.Random(0), 18)
    items = [
        ask(Q),
        ask(LONG),
        *(ask(f"{template} {sentence(random.Random(at), 15)}") for at in range(1, 21)),
    ]
    rows, taken = [[Q], [LONG.replace("36", "52")], [template] * 9], LEVELS.index(level) + 1
    corpus = put(tmp_path / "c.jsonl", jsonl(UNRELATED, *(row for kind in rows for row in kind)))
    report = scan(
        tmp_path,
        corpus,
        "--fail-on",
        level,
        "--remove",
        level,
        "--clean-output",
        tmp_path / "out",
        items=items,
    )
    named = ["leak", "near_copy", "background"]
    assert (codes(report), [note["code"] for note in report["notes"]]) == (set(named[:taken]), named[taken:])
    assert (tmp_path / "out/c.jsonl").read_text() == jsonl(
        UNRELATED, *(row for kind in rows[taken:] for row in kind)
    )
    assert scan(tmp_path, tmp_path / "out", "--fail-on", level, items=items)["status"] == "pass"


def test_no_level_lets_unread_input_or_an_excerpt_pass(tmp_path):
    corpus = put(tmp_path / "c.jsonl", jsonl(UNRELATED) + "{cut off\n")
    assert codes(scan(tmp_path, corpus, "--fail-on", "leaks")) == {"corpus_unread"}
    template = sentence(random.Random(0), 18)
    samples = [
        {
            "id": str(at),
            "evalText": f"{template} {sentence(random.Random(at), 30)}",
            "referenceCorpusExcerpt": template,
        }
        for at in range(1, 6)
    ]
    put(corpus, jsonl(*[f"{template} {samples[0]['evalText'].split()[18]}"] * 5))
    [issue] = audit(audit_file(tmp_path, samples=samples), "--corpus", corpus, "--fail-on", "leaks")["issues"]
    assert (issue["code"], len(issue["ids"])) == ("background", 5)
    assert "needs --corpus" in refusal(audit_file(tmp_path), "--fail-on", "leaks")


def versions(draw, text, vocabulary):
    """A copy of some kind."""
    words = text.split()
    edited = [draw.choice(vocabulary) if draw.random() < 0.2 else word for word in words]
    kinds = [
        words,
        words[:-1],
        words[: len(words) * 2 // 3],
        words[len(words) // 2 :],
        edited,
        [f"{word}s" for word in edited],
    ]
    return " ".join(draw.choice(kinds)) + "?"


@pytest.mark.parametrize("seed", range(6))
def test_an_items_state_is_the_same_alone_and_in_any_suite(tmp_path, seed):
    draw = random.Random(seed)
    vocabulary = sentence(draw, 250).split()

    def text(low, high):
        return " ".join(draw.choices(vocabulary, k=draw.randint(low, high)))

    templates, common = [text(9, 20) for _ in range(3)], [text(3, 30) for _ in range(25)]

    def item():
        question = f"{draw.choice(['', '', *templates])} {draw.choice([text(3, 30), draw.choice(common)])}?"
        if draw.random() < 0.5:
            return {"question": question, "answer": text(1, 40)}
        return {"question": question, "choices": [text(1, 4) for _ in range(4)], "answer": 0}

    benchmarks = [[item() for _ in range(size)] for size in (5, 20, 60)]
    paths = [write_jsonl(tmp_path / f"b{at}.jsonl", items) for at, items in enumerate(benchmarks)]
    sources = [str(row[key]) for items in benchmarks for row in items for key in ("question", "answer")]
    rows = [
        f"{text(0, 9)}.\n{versions(draw, source, vocabulary)}\n{text(0, 9)}"
        for source in draw.sample(sources, 70)
    ]
    corpus = put(tmp_path / "c.jsonl", jsonl(*rows, *templates))

    def states(*among):
        samples = audit("--benchmark", *among, "--corpus", corpus)["auditedSamples"]
        return [(sample["state"], sample["matchKind"], sample["leakingDocuments"]) for sample in samples]

    alone = list(map(states, paths))
    assert {state for found in alone for state, _, _ in found} == {"leaked", "suspect", "background", "clean"}
    for order in ([0, 1, 2], [2, 0], [1, 0]):
        assert states(*(paths[at] for at in order)) == [state for at in order for state in alone[at]]


@pytest.mark.parametrize("wordings", [3, 8])
@pytest.mark.parametrize("others", [0, 30])
def test_wordings_of_one_question_do_not_hide_each_other(tmp_path, wordings, others):
    frames = [
        "{}",
        "Question: {}\nAnswer:",
        "{} Think step by step.",
        "Solve this. {}",
        "{} Be brief.",
        "Task: {}",
        "{} Thanks!",
        "Riddle: {}",
    ]
    questions = [LONG, *(sentence(random.Random(at), 30) for at in range(others))]
    items = [ask(frame.format(question)) for question in questions for frame in frames[:wordings]]
    reworded = (
        "At the Varn lighthouse, Ilse stores 36 jars of lamp oil. She uses "
        "two jars on foggy nights and one on clear "
        "ones. In week one three nights are foggy, and then a boat delivers "
        "9 jars. If a nephew breaks a fifth of "
        "her stock, how many jars remain?"
    )
    for row, state in ((reworded, "suspect"), (LONG, "leaked")):
        samples = scan(tmp_path, put(tmp_path / "c.jsonl", jsonl(row)), items=items)["auditedSamples"]
        assert samples[0]["state"] == state
        assert {sample["state"] for sample in samples[:wordings]} <= {state, "suspect"}
        assert json.dumps(samples[wordings:]).count('"clean"') == others * wordings
