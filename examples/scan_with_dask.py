#!/usr/bin/env python3
"""Scan a corpus on a Dask cluster, and print the report that one run would give. Needs dask.distributed.

python3 examples/scan_with_dask.py --scheduler ADDRESS --shards 64 -- --benchmark B --corpus /data/train

Every worker needs this package installed, and must see the inputs under the same paths.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from distributed import Client, LocalCluster, as_completed

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parent.parent / "scripts"))

from eval_audit.cli import EXIT_CODES, run
from eval_audit.cli.arguments import parse_arguments
from eval_audit.options import SEARCH_OPTIONS, Options, flag_of

# All else, such as a model's scores, is the merge's business.
SHARD_OPTIONS = (*SEARCH_OPTIONS, "audit_file", "corpus", "clean_output", "remove", "cache")


def scan_shard(arguments: Sequence[str], shard: str) -> str:
    """The text of one part. It travels back through Dask, so only cleaning needs a shared folder."""
    with tempfile.TemporaryDirectory() as folder:
        part = Path(folder, "part.json")
        # Dask has a process for each core already.
        status, text = run([*arguments, "--shard", shard, "--workers", "1", "--output", str(part)])
        if status == "invalid":
            raise RuntimeError(json.loads(text)["error"])
        return part.read_text(encoding="utf-8")


def scan(client: Client, shards: int, arguments: Sequence[str]) -> tuple[str, str]:
    """The status and the report, for the arguments of check.py. Dask runs a lost worker's shard again."""
    asked = {name: value for name, value in parse_arguments(list(arguments)).items() if value is not None}
    # Refuses before the long scan.
    Options({name: asked[name] for name in asked.keys() - {"format"}})
    for_shards = _flags({name: value for name, value in asked.items() if name in SHARD_OPTIONS})
    names = [f"{number}/{shards}" for number in range(1, shards + 1)]
    running = as_completed([client.submit(scan_shard, for_shards, name, pure=False) for name in names])
    with tempfile.TemporaryDirectory() as folder:
        parts = [str(Path(folder, f"{number}.json")) for number in range(shards)]
        for part, future in zip(parts, running):
            Path(part).write_text(future.result(), encoding="utf-8")
        return run(_flags({**asked, "corpus": None, "workers": None, "cache": None, "merge": parts}))


def _flags(options: dict[str, object]) -> list[str]:
    flags = [str(options["audit_file"])] if "audit_file" in options else []
    for name, value in options.items():
        if name != "audit_file" and value is not None:
            values = value if isinstance(value, list) else [value]
            flags += [flag_of(name) + ("" if each is True else f"={each}") for each in values]
    return flags


@contextmanager
def connected(scheduler: str | None) -> Iterator[Client]:
    if scheduler:
        with Client(scheduler) as client:
            yield client
    else:
        with local_cluster() as cluster, Client(cluster) as client:
            yield client


def local_cluster(workers: int | None = None) -> LocalCluster:
    # The scheduler serves HTTP even with no dashboard, on every interface unless it is told otherwise.
    http = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(
        host="127.0.0.1",
        n_workers=workers,
        threads_per_worker=1,
        dashboard_address=None,
        scheduler_kwargs=http,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="default: a cluster on this machine")
    parser.add_argument("--shards", type=int, default=8, metavar="N", help="default: 8")
    parser.add_argument("arguments", nargs="+", help="after --, the arguments of check.py")
    flags = parser.parse_args()
    try:
        with connected(flags.scheduler) as client:
            status, text = scan(client, flags.shards, flags.arguments)
    except Exception as error:  # a traceback would exit 1, which means "review"
        status, text = "invalid", json.dumps({"status": "invalid", "error": str(error)}) + "\n"
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    sys.exit(EXIT_CODES[status])


if __name__ == "__main__":
    main()
