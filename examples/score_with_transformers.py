# /// script
# requires-python = ">=3.15"
# dependencies = ["torch>=2.16", "transformers>=5.27"]
# ///
"""Scores a plan from `check.py --write-plan` with a Hugging Face causal language model.

    python3 examples/score_with_transformers.py plan.jsonl scored.jsonl --model distilbert/distilgpt2

Rows are saved as they are scored. Run the same command again to go on after an interruption.
"""

import argparse
import json
import math
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

Json = dict[str, Any]

FORMAT_VERSION = 1
LONGEST_DEFAULT_CONTEXT = 2048
ITEMS_PER_SAVE = 64
LENGTH_KEYS = ("max_position_embeddings", "max_seq_len", "max_sequence_length", "seq_length", "n_ctx")


class Window(NamedTuple):
    """A stretch of one text. Its last `fresh` tokens are scored here; the others are their context."""

    text: int
    tokens: list[int]
    fresh: int


def windows(text: int, tokens: list[int], context: int) -> Iterator[Window]:
    """Scores every token after the first exactly once, with at least half a window before it."""
    done = 1
    while done < len(tokens):
        end = min(len(tokens), context if done == 1 else done + context // 2)
        yield Window(text, tokens[max(0, end - context) : end], end - done)
        done = end


class Scorer:
    def __init__(self, options: argparse.Namespace) -> None:
        self.device = options.device or best_device()
        self.tokenizer = AutoTokenizer.from_pretrained(options.model)
        dtype = options.dtype or ("float32" if self.device == "cpu" else "auto")
        self.model = AutoModelForCausalLM.from_pretrained(options.model, dtype=dtype).to(self.device).eval()
        config = self.model.config.get_text_config()
        limit = next(filter(None, (getattr(config, name, None) for name in LENGTH_KEYS)), math.inf)
        self.context = int(options.context or min(limit, LONGEST_DEFAULT_CONTEXT))
        if not 2 <= self.context <= limit:
            raise ValueError(f"--context: found {self.context}, expected 2 to the model's limit of {limit}")
        self.batch_tokens = options.batch_tokens
        # With a token in front, the text's own first token gets a probability too.
        starts = (self.tokenizer.bos_token_id, self.tokenizer.eos_token_id)
        self.start = [token for token in starts if token is not None][:1]

    def score(self, texts: Sequence[str], *, moments: bool) -> list[list[list[float]]]:
        """Per text: its tokens' log-probabilities and, with `moments`, Min-K%++'s means and deviations."""
        encoded = self.tokenizer(list(texts), add_special_tokens=False, verbose=False)["input_ids"]
        pending = [w for at, ids in enumerate(encoded) for w in windows(at, self.start + ids, self.context)]
        # Like lengths pad least. A long text's windows are all full, so the stable sort keeps their order.
        pending.sort(key=lambda window: -len(window.tokens))
        results: list[list[list[float]]] = [[[] for _ in range(3 if moments else 1)] for _ in texts]
        while pending:
            size = max(1, self.batch_tokens // len(pending[0].tokens))
            batch, pending = pending[:size], pending[size:]
            for window, columns in zip(batch, self._score_batch(batch, moments)):
                for so_far, column in zip(results[window.text], columns):
                    so_far.extend(column)
        return results

    def _score_batch(self, batch: list[Window], moments: bool) -> list[list[list[float]]]:
        width = len(batch[0].tokens)
        ids = torch.tensor([w.tokens + [0] * (width - len(w.tokens)) for w in batch], device=self.device)
        mask = torch.tensor([[at < len(w.tokens) for at in range(width)] for w in batch], device=self.device)
        scored = []
        with torch.inference_mode():
            logits = self.model(input_ids=ids, attention_mask=mask.long(), use_cache=False).logits
            for row, window in enumerate(batch):
                end = len(window.tokens)
                first = end - window.fresh
                logprobs = logits[row, first - 1 : end - 1].float().log_softmax(-1)
                columns = [logprobs.gather(-1, ids[row, first:end, None])[:, 0]]
                if moments:
                    logprobs = logprobs.clamp(min=-1e4)  # a banned token's -inf times 0 would be NaN
                    chances = logprobs.exp()
                    mean = (chances * logprobs).sum(-1)
                    columns += [mean, (chances * (logprobs - mean[:, None]).square()).sum(-1).sqrt()]
                scored.append([column.tolist() for column in columns])
        return scored


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def scored_items(scorer: Scorer, items: list[Json]) -> list[Json]:
    results = scorer.score([item["text"] for item in items], moments=True)
    keys = ("tokenLogprobs", "tokenMeans", "tokenDeviations")
    return [
        item | {key: [float(f"{value:.6g}") for value in column] for key, column in zip(keys, columns)}
        for item, columns in zip(items, results)
    ]


def scored_shard(scorer: Scorer, shard: Json, text_of: dict[str, str], separator: str) -> Json:
    texts = [text_of[item] for item in shard["ids"]]
    orders = [separator.join(texts[at] for at in order) for order in (range(len(texts)), *shard["shuffles"])]
    # Equal texts must tie exactly, whatever rounding their places in a batch would bring.
    distinct = sorted(set(orders))
    results = scorer.score(distinct, moments=False)
    total = {text: math.fsum(columns[0]) for text, columns in zip(distinct, results)}
    return {key: shard[key] for key in ("kind", "file", "shard")} | {
        "canonicalLogprob": total[orders[0]],
        "shuffledLogprobs": [total[order] for order in orders[1:]],
    }


def read_plan(path: Path) -> tuple[Json, list[Json]]:
    try:
        header, *rows = (json.loads(line) for line in path.read_bytes().splitlines() if line.strip())
        expected = header["benchmarkItems"] + header["freshItems"] + header["shards"]
        if header["formatVersion"] == FORMAT_VERSION and "model" not in header and len(rows) == expected:
            return header, rows
    except ValueError, KeyError, TypeError:
        pass
    raise ValueError(f"{path}: expected a whole, unscored plan of format {FORMAT_VERSION} from --write-plan")


def resume(path: Path, header: Json) -> int:
    """Starts the output, or drops a row that was cut off. Returns how many rows are scored already."""
    first_line = (json.dumps(header) + "\n").encode()
    saved = path.read_bytes() if path.exists() else b""
    if first_line.startswith(saved):
        path.write_bytes(first_line)
        return 0
    if not saved.startswith(first_line):
        raise ValueError(f"{path}: holds another plan, model or settings; remove it or name a new file")
    with path.open("r+b") as file:
        file.truncate(saved.rindex(b"\n") + 1)
    return saved.count(b"\n") - 1


def scored_rows(scorer: Scorer, rows: list[Json], done: int, separator: str) -> Iterator[list[Json]]:
    text_of = {row["id"]: row["text"] for row in rows if row.get("set") == "benchmark"}
    items = [row for row in rows[done:] if row["kind"] == "item"]
    for start in range(0, len(items), ITEMS_PER_SAVE):
        yield scored_items(scorer, items[start : start + ITEMS_PER_SAVE])
    for shard in rows[done + len(items) :]:
        yield [scored_shard(scorer, shard, text_of, separator)]


def score_plan(options: argparse.Namespace) -> None:
    header, rows = read_plan(options.plan)
    scorer = Scorer(options)
    header |= {"model": options.model, "context": scorer.context, "dtype": str(scorer.model.dtype)}
    done = resume(options.output, header)
    items, started = len(rows) - header["shards"], time.monotonic()
    with options.output.open("a", encoding="utf-8", newline="") as output:
        for scored in scored_rows(scorer, rows, done, header["separator"]):
            try:
                output.writelines(json.dumps(row, allow_nan=False) + "\n" for row in scored)
            except ValueError:
                raise ValueError("the model gave NaN or infinity; try --dtype float32") from None
            output.flush()
            done += len(scored)
            print(
                f"items {min(done, items)}/{items}, shards {max(0, done - items)}/{header['shards']}, "
                f"{time.monotonic() - started:.0f} s on {scorer.device}",
                file=sys.stderr,
            )


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("plan", type=Path, help="the file from check.py --write-plan")
    parser.add_argument("output", type=Path, help="the scored plan, for check.py --scored-plan")
    parser.add_argument("--model", required=True, help="a name on huggingface.co, or a folder")
    parser.add_argument("--device", help="such as cuda:1 or cpu (default: a GPU where there is one)")
    parser.add_argument(
        "--dtype", choices=("float32", "bfloat16", "float16"), help="default: as saved; float32 on a CPU"
    )
    parser.add_argument("--context", type=int, help="tokens in a window (default: the model's, up to 2048)")
    parser.add_argument("--batch-tokens", type=int, default=2048, help="tokens in a batch (default 2048)")
    try:
        score_plan(parser.parse_args(arguments))
    except (OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("interrupted; run the same command to go on", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
