"""Time --judge-log on 100,000 records against parsing the same JSON.

python3 tests/bench/judge_speed.py [PART_OF_A_NAME...]
"""

import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from corpora import DATA, ROOT

sys.path[:0] = [str(ROOT / folder) for folder in ("scripts", "tests")]

from judge_logs import answer, arena_hard_v01  # noqa: E402

RECORDS = 100_000
RUNS = 3
TABLE_FLAGS = ["--judge-lengths", "a", "b", "--judge-winner", "won", "--judge-order", "first"]
PARSE = """
import json, sys
with open(sys.argv[1], encoding="utf-8") as file:
    if sys.argv[1].endswith(".json"):
        json.load(file)
    else:
        for line in file:
            json.loads(line)
"""


def real_records(name):
    """The log's records over and over, under new ids and as ten models."""
    text = gzip.decompress(next(DATA.glob(f"*/{name}.gz")).read_bytes()).decode()
    rows = (
        json.loads(text)
        if name.endswith(".json")
        else [json.loads(line) for line in text.split("\n") if line]
    )
    id_key = next(key for key in ("question_id", "session_id", "instruction") if key in rows[0])
    model_key = next(key for key in ("model", "model_test", "model_2", "generator_2") if key in rows[0])
    for number in range(RECORDS):
        row = rows[number % len(rows)]
        yield row | {id_key: f"{number} {row[id_key]}", model_key: f"model-{number * 10 // RECORDS}"}


def audit_records(name):
    draw = random.Random(1)
    for number in range(RECORDS):
        if "position" in name:
            winners = draw.choices(("A", "B", "tie"), k=2)
            yield {"promptId": f"p{number}", "standardWinner": winners[0], "swappedWinner": winners[1]}
        else:
            yield {"responseLengthTokens": draw.randrange(2000), "score": draw.randrange(1, 11)}


def short_records(name):
    """Arena-Hard's shape with answers of a sentence or two, where the work per record weighs most."""
    draw = random.Random(1)
    for number in range(RECORDS):
        yield arena_hard_v01(number, draw.choices("AB", k=2), draw.choices(range(20, 300), k=2))


def battles(name):
    draw = random.Random(1)
    for number in range(RECORDS):
        row = {
            "question_id": number,
            "judge": f"voter {number}",
            "winner": draw.choice(("model_a", "model_b", "tie")),
        }
        for side, model in zip("ab", draw.sample(range(60), 2)):
            reply = {"role": "assistant", "content": answer(draw.randrange(100, 2000))}
            row |= {
                f"model_{side}": f"m{model}",
                f"conversation_{side}": [{"role": "user", "content": "Hi"}, reply],
            }
        yield row


def table_records(name):
    draw = random.Random(1)
    for _ in range(RECORDS):
        yield {
            "a": draw.randrange(2000),
            "b": draw.randrange(2000),
            "won": draw.choice("AB"),
            "first": draw.choice("AB"),
        }


def write(path, records):
    is_array = path.suffix == ".json"
    with path.open("w", encoding="utf-8") as file:
        for number, record in enumerate(records):
            if is_array:
                file.write(("," if number else "[") + "\n" + json.dumps(record, indent=2))
            else:
                file.write(json.dumps(record, ensure_ascii="arena" not in path.name) + "\n")
        file.write("\n]" if is_array else "")


def cost(*arguments):
    """CPU seconds and peak MB of one run."""
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in (0, 1), arguments
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


CASES = {
    "mtbench_pair_two_turns.jsonl": real_records,
    "mtbench_single_llama3.jsonl": real_records,
    "arena_hard_v01_llama3.jsonl": real_records,
    "alpaca_eval_1_gpt35_instruct.json": real_records,
    "alpaca_eval_2_claude2.json": real_records,
    "alpaca_eval_samba_coe.json": real_records,
    "wildbench_score.json": real_records,
    "battles.jsonl": battles,
    "table.jsonl": table_records,
    "arena_hard_short_answers.jsonl": short_records,
    "audit_position_rows.jsonl": audit_records,
    "audit_verbosity_rows.jsonl": audit_records,
}

if __name__ == "__main__":
    print(f"{'log':36}{'MB':>6}{'parse s':>9}{'audit s':>9}{'ratio':>7}{'peak MB':>9}")
    for name, records in CASES.items():
        if any(part in name for part in sys.argv[1:] or [""]):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, name)
                write(path, records(name))
                parse = min(cost("-c", PARSE, path) for _ in range(RUNS))[0]
                audit, peak = min(
                    cost(ROOT / "scripts" / "check.py", "--judge-log", path, *TABLE_FLAGS * ("table" in name))
                    for _ in range(RUNS)
                )
                size = path.stat().st_size / 1e6
            print(f"{name:36}{size:6.0f}{parse:9.2f}{audit:9.2f}{audit / parse:7.1f}{peak:9.0f}", flush=True)
