"""The fast measures, held to plain and slow ones on seeded random text."""

import random
import unicodedata

import pytest

from eval_audit.measure.overlap.fingerprints import BORDER_FINGERPRINT, fingerprints_of
from eval_audit.words.normaliser import folded, normalised, words_of
from support import audit, audit_file

LETTERS = "abcXYZ019éÅßİıǅﬁΣςάЙёーガｶﾞ한글中文कि़्ก้ำاَ²½Ⅳ"
OTHERS = "   \n\t.,-_'’`&<\\\xa0\u200b\u0301\u0323\ufe0f😀"


def containment(item, text, size):
    mine, theirs = (
        {tuple(words[at : at + size]) for at in range(len(words) - size + 1)} for words in (item, text)
    )
    return len(mine & theirs) / len(mine) if mine and theirs else None


def longest_run(item, text):
    best, above = 0, [0] * len(text)
    for word in item:
        above = [before + 1 if word == other else 0 for before, other in zip([0, *above], text)]
        best = max(best, *above)
    return best


def random_pair(rng):
    """Few distinct words make repeats, and so overlapping runs, common."""
    vocabulary = [f"w{number}" for number in range(rng.choice([1, 2, 3, 8, 200]))]
    item = rng.choices(vocabulary, k=rng.randint(1, 20)) * rng.choice([1, 1, 3])
    item += rng.choices(vocabulary, k=rng.randint(0, 30))
    text = rng.choices(vocabulary, k=rng.randint(1, 10))
    for _ in range(rng.randint(0, 4)):
        start = rng.randrange(len(item))
        text += item[start : start + rng.randint(1, 35)] + rng.choices(vocabulary, k=rng.randint(0, 6))
    return item, text


@pytest.mark.parametrize("size", [2, 3, 5, 8, 9, 13, 21])
def test_containment_and_longest_run(tmp_path, size):
    rng = random.Random(size)
    pairs, limit = [random_pair(rng) for _ in range(200)], rng.choice([0, 0.15, 0.5])
    samples = [
        {"id": at, "evalText": " ".join(item), "referenceCorpusExcerpt": " ".join(text)}
        for at, (item, text) in enumerate(pairs)
    ]
    path = audit_file(tmp_path, samples=samples, ngramSize=size, maxAllowedContaminationRatio=limit)
    for (item, text), found in zip(pairs, audit(path, "--exact-only")["auditedSamples"], strict=True):
        ratio, run = containment(item, text, size), longest_run(item, text)
        assert (found["evalTokenCount"], found["longestVerbatimSequence"]) == (len(item), run)
        assert found["containmentRatio"] == (ratio and round(ratio, 4))
        assert found["passedContamination"] == (None if ratio is None else ratio <= limit and run < 13)


def random_texts(seed, count=500):
    rng = random.Random(seed)
    return ["".join(rng.choices(LETTERS + OTHERS, k=rng.randint(0, 40))) for _ in range(count)]


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_unicode_form_does_not_change_the_words(form):
    for text in random_texts(form):
        assert words_of(unicodedata.normalize(form, text)) == words_of(text), ascii(text)


def test_no_character_depends_on_its_canonical_form_or_case():
    for character in map(chr, range(0x80, 0x10000)):
        for other in {unicodedata.normalize("NFD", character), character.lower()} - {character}:
            assert words_of(f"x{other}y") == words_of(f"x{character}y"), ascii(character)


def test_ascii_words_are_runs_of_letters_and_digits():
    rng = random.Random(1)
    for _ in range(500):
        text = "".join(rng.choices("abXY01 \n.-_*#!(", k=30))
        plain = "".join(character if character.isalnum() else " " for character in text.lower())
        assert words_of(text) == plain.encode().split()


def test_a_batch_gives_what_each_text_gives_alone():
    texts = random_texts(2)
    assert [text.split() for text in normalised(texts)] == list(map(words_of, texts))


def test_fingerprints_give_one_byte_per_word():
    texts = random_texts(3)
    for text in texts:
        alone = b"".join(map(fingerprints_of, words_of(text)))
        assert len(alone) == len(words_of(text))
        assert fingerprints_of(folded([text])) == alone, ascii(text)
    assert fingerprints_of(folded(texts)).split(BORDER_FINGERPRINT) == [
        fingerprints_of(folded([text])) for text in texts
    ]
