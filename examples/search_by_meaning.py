# /// script
# requires-python = ">=3.15"
# dependencies = [
#     "sentence-transformers>=6.4",
#     "numpy",
#     "scikit-learn>=1.3",
#     "pyarrow>=27",
# ]
# ///
"""Writes a review file of each benchmark item's three nearest passages, by meaning and by shared words.

    python3 examples/search_by_meaning.py --benchmark test.jsonl --corpus train/ --output candidates.jsonl

Nearness is no verdict: fill in the file, and give it to check.py --decisions. Run the same command again
to go on after an interruption. Exit 1 means that some of the corpus could not be read.
"""

import argparse
import json
import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import accumulate, batched, chain, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy
from sentence_transformers import SentenceTransformer
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parent.parent / "scripts"))

from eval_audit import InputError, Matcher
from eval_audit.evidence import Item, Lines
from eval_audit.files import save_text
from eval_audit.measure.overlap.near.code import is_coding_task, terms_and_names
from eval_audit.measure.overlap.pairs import pair_of
from eval_audit.measure.overlap.results import item_text
from eval_audit.options import ITEM_FIELDS, Options, flag_of
from eval_audit.read.corpus.formats import read_pieces
from eval_audit.read.corpus.listing import list_corpus
from eval_audit.read.corpus.pieces import unpack
from eval_audit.read.decisions import check_nothing_is_lost
from eval_audit.report.review import review_line
from eval_audit.scan.saved_tally import digest_of
from eval_audit.scan.work import read_settings
from eval_audit.words.normaliser import normalised, words_of

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FORMAT_VERSION = 1
NEAREST = 3
PASSAGE_CHARACTERS = 500  # about as many as a small model reads
WHOLE_CHARACTERS = 2000  # a document of this size is a passage as a whole, too
# Of shared words, beside meaning. Embeddings of code follow its language more than its task.
WORDS_WEIGHT, WORDS_WEIGHT_IN_CODE = 1.0, 3.0
_USUAL_NORM, _PIVOT = 60, 0.7  # a plain cosine would favour short passages
_SAMPLE = 4096  # passages from which to learn how common each word is
_BATCH = 256
_SECONDS_BETWEEN_SAVES = 10
_SENTENCES = re.compile(r"(?s).{1,300}?(?:[.?!]\s+|[。？！]|\n\s*|\Z)|.{1,300}\s|.{1,300}").findall


class Passage(NamedTuple):
    """`progress` is the share of the corpus that comes before it."""

    file: str
    line: int | None
    text: str
    words: list[bytes]
    progress: float


class Near(NamedTuple):
    nearness: float
    pair: str
    file: str
    line: int | None
    text: str


def cut(text: str) -> Iterator[tuple[int, str, list[bytes]]]:
    """Whole sentences, overlapping by half. Each comes with the line feeds before it and its words."""
    sentences, words = _SENTENCES(text), words_of(text)
    characters = [0, *accumulate(map(len, sentences))]
    counts = [0, *accumulate(len(sentence.split()) for sentence in normalised(sentences))]
    lines = [0, *accumulate(sentence.count("\n") for sentence in sentences)]
    start = end = 0
    while end < len(sentences):
        end += 1
        while end < len(sentences) and characters[end + 1] - characters[start] <= PASSAGE_CHARACTERS:
            end += 1
        # The document's own words, not the passage's: a scan must find them there again.
        last = len(sentences) if not start and len(text) <= WHOLE_CHARACTERS else end
        if own := words[counts[start] : counts[last]]:
            yield lines[start], text[characters[start] : characters[last]].strip(), own
        start = max(start + 1, (start + end + 1) // 2)


class Corpus:
    def __init__(self, paths: Sequence[str], matcher: Matcher) -> None:
        listing = list_corpus(paths)
        self.files, self.settings = listing.files, read_settings(matcher)
        self.unread = [f"{name}: {reason}" for name, reason in listing.skipped]
        self.size = sum(file.size or 0 for file in self.files) or 1

    def identity(self) -> object:
        return [
            [file.name, file.size, os.stat(file.path).st_mtime_ns if file.size else time.time()]
            for file in self.files
        ]

    def passages(self) -> Iterator[Passage]:
        done = 0
        for number, file in enumerate(self.files):
            for piece in read_pieces(number, file, self.settings):
                read = 0
                for batch in unpack(piece, self.settings):
                    self.unread += [f"{file.name}: line {line}: {why}" for line, why in batch.problems[:1]]
                    for text, (_, line, _), row in zip(batch.texts, batch.places, batch.rows):
                        for lines, passage, words in cut(text):
                            place = row.first + lines if isinstance(row, Lines) else line or None
                            progress = (done + piece.stored * min(1, read / (piece.size or 1))) / self.size
                            yield Passage(file.name, place, passage, words, progress)
                            read += len(passage) // 2
                        read += min(len(text), PASSAGE_CHARACTERS) // 2
                done += piece.stored


def features(text: str) -> list[bytes]:
    terms = terms_and_names(text)
    return [*terms, *(b" ".join(sorted(pair)) for pair in pairwise(terms))]


class Ruler:
    """Measures the nearness of every item to each passage. `sample` shows what is usual in the corpus."""

    def __init__(self, model: Any, items: Sequence[Item], sample: list[str]) -> None:
        self.model = model
        self.hasher = HashingVectorizer(analyzer=features, alternate_sign=False, norm=None, binary=True)
        is_code = list(map(is_coding_task, items))
        counts = self.hasher.transform([*map(item_text, items, is_code), *sample])
        self.weigher = TfidfTransformer(norm=None).fit(counts)
        self.words = normalize(self.weigher.transform(counts[: len(items)]))
        self.weights = numpy.where(is_code, WORDS_WEIGHT_IN_CODE, WORDS_WEIGHT)[:, None]
        self.meanings = self._embedded([f"{item.question.strip()}\n{item.passage}".strip() for item in items])
        # Models differ in how widely their cosines spread.
        self.scale = 0.1 / max(0.02, (self.meanings @ self._embedded(sample[:_BATCH]).T).std())

    def nearness(self, texts: list[str]) -> Any:
        """An array with a row for each item."""
        words = self.weigher.transform(self.hasher.transform(texts))
        shared = (self.words @ words.T).toarray() / (_PIVOT * _USUAL_NORM + (1 - _PIVOT) * row_norms(words))
        meaning = self.scale * (self.meanings @ self._embedded(texts).T)
        return (meaning + self.weights * shared) / (self.scale + self.weights)

    def _embedded(self, texts: list[str]) -> Any:
        return self.model.encode(texts, normalize_embeddings=True, show_progress_bar=False)


class Search:
    """Each item's nearest passages among the first `done`. It is saved to `path`, and read from there."""

    def __init__(self, matcher: Matcher, path: Path, job: str) -> None:
        self.items, self.path, self.job = matcher.items, path, job
        self.done, self.nearest = 0, [list[Near]() for _ in matcher.benchmark.items]
        try:
            saved = json.loads(path.read_bytes())
            if saved["job"] == job:
                self.done, self.nearest = (
                    saved["done"],
                    [[Near(*one) for one in own] for own in saved["nearest"]],
                )
        except FileNotFoundError, ValueError, LookupError, TypeError:
            pass

    def add(self, passages: Sequence[Passage], nearness: Any) -> None:
        for item, (kept, best) in enumerate(zip(self.nearest, nearness.max(axis=1).tolist())):
            if len(kept) == NEAREST and best <= kept[-1].nearness:
                continue
            for at in (-nearness[item]).argsort(kind="stable"):
                file, line, text, words, _ = passages[at]
                near = Near(
                    float(nearness[item, at]), pair_of(self.items.hash(item), words), file, line, text
                )
                if len(kept) == NEAREST and near.nearness <= kept[-1].nearness:
                    break
                # One place must not fill all three with passages that overlap.
                same = [one for one in kept if one.pair == near.pair or _overlap(one, near)]
                if all(one.nearness < near.nearness for one in same):
                    others = (one for one in kept if one not in same)
                    kept[:] = sorted([*others, near], key=lambda one: -one.nearness)[:NEAREST]
        self.done += len(passages)

    def save(self) -> None:
        state = {"formatVersion": FORMAT_VERSION, "job": self.job, "done": self.done, "nearest": self.nearest}
        save_text(str(self.path), [json.dumps(state)])


def _overlap(one: Near, other: Near) -> bool:
    reach = max(one.text.count("\n"), other.text.count("\n"))
    is_beside = one.file == other.file and abs((one.line or 0) - (other.line or 0)) <= reach
    return is_beside and (one.text[:60] in other.text or other.text[:60] in one.text)


def search(
    output: str, model_name: str, device: str | None, corpus_paths: list[str], **options: Any
) -> list[str]:
    """Returns what could not be read."""
    Options({"corpus": corpus_paths, "write_review": output, **options})
    check_nothing_is_lost(output, "--output")
    matcher = Matcher(**options)
    items, corpus = matcher.benchmark.items, Corpus(corpus_paths, matcher)
    job = digest_of([FORMAT_VERSION, matcher.benchmark.sha256, model_name, options, corpus.identity()])
    found = Search(matcher, Path(f"{output}.progress"), job)
    stream = corpus.passages()
    sample = list(islice(stream, _SAMPLE))
    if not sample:
        raise InputError(
            "--corpus: found no text to search" + "".join(f"; {why}" for why in corpus.unread[:1])
        )
    ruler = Ruler(SentenceTransformer(model_name, device=device), items, [passage.text for passage in sample])
    rest = islice(chain(sample, stream), found.done, None)
    started, shown, first = time.monotonic(), 0.0, None
    for batch in batched(rest, _BATCH, strict=False):
        first = first or batch[0]
        found.add(batch, ruler.nearness([passage.text for passage in batch]))
        if (now := time.monotonic()) - shown > _SECONDS_BETWEEN_SAVES:
            shown, progress = now, min(1, batch[-1].progress)
            found.save()
            left = timedelta(
                seconds=round((now - started) * (1 - progress) / max(progress - first.progress, 1e-9))
            )
            estimate = f", {progress:.0%}, about {left} left" if progress > first.progress else ""
            print(f"{found.done:,} passages on {ruler.model.device}{estimate}", file=sys.stderr)
    save_text(
        output,
        (
            review_line(
                pair,
                (item.benchmark, item.own_id, item_text(item)),
                file,
                line,
                text,
                round(min(1, nearness), 4),
            )
            for item, nearest in zip(items, found.nearest)
            for nearness, pair, file, line, text in nearest
        ),
    )
    found.path.unlink(missing_ok=True)
    return corpus.unread


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    paths: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "PATH"}
    parser.add_argument("--benchmark", help="files or folders, as for check.py", **paths)
    parser.add_argument("--suite", metavar="FILE", help="as for check.py")
    parser.add_argument("--corpus", dest="corpus_paths", required=True, help="as for check.py", **paths)
    parser.add_argument("--output", required=True, metavar="FILE", help="the review file to write")
    parser.add_argument(
        "--model",
        dest="model_name",
        default=DEFAULT_MODEL,
        metavar="NAME",
        help="a name on huggingface.co, or a folder",
    )
    parser.add_argument("--device", help="such as cuda:1 or cpu (default: a GPU where there is one)")
    for name in (*ITEM_FIELDS, "corpus_field"):
        parser.add_argument(flag_of(name), nargs="+", metavar="NAME", help="as for check.py")
    try:
        unread = search(**vars(parser.parse_args(arguments)))
    except (InputError, OSError, ValueError) as error:
        print(f"error: {error}".replace("--write-review", "--output"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("interrupted; run the same command to go on", file=sys.stderr)
        return 130
    for problem in unread:
        print(f"not searched: {problem}", file=sys.stderr)
    return 1 if unread else 0


if __name__ == "__main__":
    sys.exit(main())
