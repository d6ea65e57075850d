"""Seeded copies of benchmark items, of each kind, planted in chat text."""

import json
import random
import re
from pathlib import Path

from corpora import benchmark_rows, chat

NAMES = ["Priya", "Tobias", "Imani", "Keiko", "Rafael", "Oksana", "Dmitri", "Leilani", "Farid", "Noor"]


def is_tuning(item):
    """Half of the items are for tuning. They alternate in twos, as only every second has a rewording."""
    return item // 2 % 2 == 0


def edited(text, share, rng, vocabulary):
    words = text.split()
    for at in sorted(rng.sample(range(len(words)), round(share * len(words))), reverse=True):
        other = rng.choice(vocabulary)
        words[at : at + 1] = rng.choice([[other], [], [words[at], other]])
    return " ".join(words)


def renumbered(text, rng):
    """Other numbers, and another name for each capitalised word that the text never has in lower case."""
    text = re.sub(r"\d+", lambda found: str(int(found[0]) + rng.randint(1, 9)), text)
    openers = [
        "How",
        "What",
        "If",
        "The",
        "Each",
        "There",
        "After",
        "She",
        "They",
        "When",
        "For",
        "His",
        "Her",
        "Every",
        "Then",
        "This",
        "One",
        "Two",
    ]
    names = [name for name in re.findall(r"\b[A-Z][a-z]{2,}", text) if name not in openers]
    for name in list(dict.fromkeys(name for name in names if name.lower() not in text))[:2]:
        text = text.replace(name, rng.choice(NAMES))
    return text


def with_choices(item, rng):
    labels = rng.choice(
        [["A.", "B.", "C.", "D."], ["(a)", "(b)", "(c)", "(d)"], ["1)", "2)", "3)", "4)"], "    "]
    )
    lines = [f"{label} {choice}" for label, choice in zip(labels, rng.sample(item["choices"], 4))]
    return "\n".join([item["question"], *lines])


def gsm8k_rewordings():
    """The reworded question alone, by item."""
    rows = benchmark_rows("gsm8k_test_reworded")
    return {row["line"] - 1: row["text"].removeprefix("Question:").partition("\nAnswer:")[0] for row in rows}


def mmlu_rewordings():
    """Written by a model for this benchmark. `line` is the question's line in MMLU's test file."""
    lines = Path(__file__).with_name("rewordings.jsonl").read_text(encoding="utf-8").splitlines()
    return {row["line"] - 1: row["text"] for row in map(json.loads, lines)}


class Planter:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.chat = [text for text in chat() if len(text) > 1200]
        self.vocabulary = " ".join(self.rng.sample(self.chat, 200)).split()

    def rows(self, texts, gap="\n"):
        for text in texts:
            host = self.rng.choice(self.chat)[:1500]
            cut = host.rfind(" ", 0, self.rng.randrange(1, len(host))) + 1
            yield {"text": f"{host[:cut]}{gap}{text}{gap}{host[cut:]}"}
