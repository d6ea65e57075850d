"""How often simulated judges are flagged, on the lengths of real logs.

python3 tests/bench/judge_detection.py [RUNS]
"""

import sys

from corpora import DATA, ROOT

sys.path[:0] = [str(ROOT / folder) for folder in ("scripts", "tests")]

from judge_simulation import real_lengths, scenarios, share_flagged  # noqa: E402

LOGS = DATA / "judges"
NAMES = (
    "alpaca_eval_1_gpt35_instruct.json.gz",
    "alpaca_eval_2_claude2.json.gz",
    "arena_hard_v01_llama3.jsonl.gz",
    "arena_hard_v2_gemini.jsonl.gz",
    "mtbench_pair_phi3.jsonl.gz",
    "mtbench_pair_two_turns.jsonl.gz",
)

if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 1000
    logs = [real_lengths(LOGS / name) for name in NAMES]
    print(f"Share of {runs} runs flagged, for each of: {', '.join(NAMES)}")
    for scenario in scenarios(logs[0]):
        shares = [share_flagged(lengths, scenario, runs, seed) for seed, lengths in enumerate(logs)]
        print(f"{scenario:32}", *(f"{share:7.1%}" for share in shares), flush=True)
