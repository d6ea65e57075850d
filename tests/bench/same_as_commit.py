"""Whether this checkout writes the same bytes as a commit does, on the examples and the public data.

python3 tests/bench/same_as_commit.py COMMIT
"""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from corpora import DATA, ROOT

EXAMPLES = ROOT / "examples"
CLEAN = ["--clean-output", "cleaned", "--remove", "suspects"]


def cases():
    yield from ([path] for path in sorted(EXAMPLES.glob("*.json")))
    benchmark = ["--benchmark", EXAMPLES / "benchmark.jsonl"]
    yield [*benchmark, "--corpus", EXAMPLES / "corpus", "--scores", EXAMPLES / "scores.csv", *CLEAN]
    yield [*benchmark, "--write-plan", "plan.jsonl"]
    for path in [*sorted(EXAMPLES.glob("judge_*")), *sorted(DATA.glob("judges/*.gz"))]:
        yield ["--judge-log", path]
    for path in sorted([*DATA.glob("leak_experiment/k*.csv"), *DATA.glob("**/lm_eval/*.gz")]):
        yield ["--scores", path, "--write-item-scores", "items.jsonl"]
    for path in sorted(DATA.glob("suite/*.gz")):
        yield ["--benchmark", path, "--corpus", DATA / "mix", "--exact-only"]
    for path in sorted(DATA.glob("ground/*/benchmark.jsonl.gz")):
        scan = ["--benchmark", path, "--corpus", path.with_name("corpus.jsonl.gz")]
        yield [*scan, *CLEAN]
        yield [*scan, "--shard", "1/2"]


def outputs(scripts, arguments):
    """Exit codes, standard output in each format, and every file that was written."""
    with tempfile.TemporaryDirectory() as folder:

        def run(*flags):
            done = subprocess.run(
                [sys.executable, scripts / "check.py", *flags], cwd=folder, capture_output=True
            )
            return done.returncode, done.stdout, done.stderr

        answers = [run(*arguments, *([] if "--write-plan" in arguments else ["--output", "saved.json"]))]
        answers += [run("--report", "saved.json", "--format", form) for form in ("markdown", "html")]
        files = {
            path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
        }
        return answers, files


def differs(earlier, arguments):
    return outputs(earlier, arguments) != outputs(ROOT / "scripts", arguments)


def main():
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        archive = subprocess.check_output(["git", "archive", sys.argv[1], "scripts"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        every = list(cases())
        changed = [
            case
            for case, found in zip(every, pool.map(partial(differs, Path(folder, "scripts")), every))
            if found
        ]
    for case in changed:
        print("differs:", *case)
    print(f"{len(every) - len(changed)} of {len(every)} runs give the same bytes")
    sys.exit(bool(changed))


if __name__ == "__main__":
    main()
