"""Times the model tests through the command, against 3 times the parsing of their JSON plus a second.

python tests/bench/model_speed.py [PART_OF_A_NAME...]
"""

import gc
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / folder) for folder in ("scripts", "tests")]

import harness_logs  # noqa: E402

CHECK = ROOT / "scripts" / "check.py"
ITEMS = 100_000
TOKENS = 40


def item(rng, name, fields):
    def per_token(sign):
        return [sign * rng.expovariate(0.4) for _ in range(TOKENS)]

    makers = {
        "score": lambda: int(rng.random() < 0.6),
        "logLikelihood": lambda: -rng.expovariate(0.1),
        "referenceLogLikelihood": lambda: -rng.expovariate(0.1),
        "tokenLogprobs": lambda: [None, *per_token(-1)[1:]],
        "tokenMeans": lambda: per_token(-1),
        "tokenDeviations": lambda: per_token(1),
        "text": lambda: " ".join(f"w{rng.randrange(3000)}" for _ in range(30)),
    }
    return {"id": name} | {field: makers[field]() for field in fields}


def sets(rng, *fields):
    return {
        key: [item(rng, f"{key[0]}{at}", fields) for at in range(ITEMS // 2)]
        for key in ("benchmarkItems", "freshItems")
    }


def as_files(folder, both):
    arguments = []
    for flag, rows in zip(("--scores", "--fresh-scores"), both.values()):
        path = folder / f"{flag[2:]}.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        arguments += [flag, path]
    return arguments


def as_audit_file(folder, both):
    path = folder / "audit.json"
    sample = {"id": "q", "evalText": "One item."}
    path.write_text(json.dumps({"evalSuite": "s", "version": "1", "samples": [sample], "modelAudit": both}))
    return [path]


def as_ordering(folder, rng):
    log = {
        "canonical_logprobs": [rng.gauss(-3990, 5) for _ in range(50)],
        "shuffled_logprobs": [[rng.gauss(-4000, 5) for _ in range(250)] for _ in range(50)],
    }
    path = folder / "ordering.json"
    path.write_text(json.dumps(log))
    return ["--ordering", path]


def as_log(folder, rng, write):
    """Ten attempts at each item of a saved scan, but for harnesses that write one record an item."""
    tries = 1 if write is harness_logs.lm_eval else 10
    results = [(item(rng, "", ["text"])["text"], rng.choices((0, 1), k=tries)) for _ in range(ITEMS // tries)]
    benchmark = harness_logs.write_jsonl(folder / "b.jsonl", [{"question": text} for text, _ in results])
    corpus = harness_logs.write_jsonl(folder / "c.jsonl", [{"text": text} for text, _ in results[:100]])
    scan = "--benchmark", benchmark, "--corpus", corpus, "--exact-only", "--output", folder / "report.json"
    subprocess.run([sys.executable, CHECK, *scan], capture_output=True)
    return [
        "--report",
        folder / "report.json",
        "--scores",
        write(Path(tempfile.mkdtemp(dir=folder)), results),
    ]


def parsing_seconds(arguments):
    started = time.process_time()
    for path in (path for path in arguments if isinstance(path, Path)):
        for file in path.iterdir() if path.is_dir() else [path]:
            text = file.read_text()
            list(map(json.loads, text.splitlines() if file.suffix == ".jsonl" else [text]))
    return time.process_time() - started


def command_seconds(arguments):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([sys.executable, CHECK, *arguments], capture_output=True)
    assert any(map(json.loads(done.stdout).get, ("modelAudit", "scoreImpact"))), done.stdout[:500]
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main(folder):
    gc.disable()
    rng = random.Random(0)
    plain = ("score", "logLikelihood", "referenceLogLikelihood")
    every = ("tokenLogprobs", "tokenMeans", "tokenDeviations", "text")
    cases = {
        "score, log-likelihood and reference": lambda: as_files(folder, sets(rng, *plain)),
        "the same in an audit file": lambda: as_audit_file(folder, sets(rng, *plain)),
        f"{TOKENS} token log-probabilities": lambda: as_files(folder, sets(rng, "tokenLogprobs")),
        "the same with text": lambda: as_files(folder, sets(rng, "tokenLogprobs", "text")),
        "the same with means and deviations": lambda: as_files(folder, sets(rng, *every)),
        "50 shards of 250 shuffles": lambda: as_ordering(folder, rng),
        "lm-evaluation-harness, to a report": lambda: as_log(folder, rng, harness_logs.lm_eval),
        "Inspect, to a report": lambda: as_log(folder, rng, harness_logs.inspect_json),
        "HELM, to a report": lambda: as_log(folder, rng, harness_logs.helm),
    }
    print(f"| Input ({ITEMS:,} items) | Parsing | Command | Budget |  (CPU seconds, best of 2)")
    missed = False
    for name, write in cases.items():
        if not any(part in name for part in sys.argv[1:] or [""]):
            continue
        arguments = write()
        parsing, command = (
            min(timer(arguments) for _ in range(2)) for timer in (parsing_seconds, command_seconds)
        )
        missed |= command > 3 * parsing + 1
        print(f"| {name} | {parsing:.2f} | {command:.2f} | {3 * parsing + 1:.2f} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
