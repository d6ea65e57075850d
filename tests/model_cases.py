"""Made-up results of a model, and audits of them."""

import random

from eval_audit.measure.model.section import ModelMeasures
from eval_audit.options import Options
from eval_audit.read.audit_file import read_audit_file, read_items
from eval_audit.read.model.gathering import read_model_evidence
from support import audit, write_json, write_jsonl

NO_OPTIONS = Options({})
NO_FILE = read_audit_file(NO_OPTIONS)


def rows(prefix, **columns):
    return [
        {"id": f"{prefix}{at}", **dict(zip(columns, values))}
        for at, values in enumerate(zip(*columns.values()))
    ]


def normal(seed, count, mean=-5.0, deviation=1.0):
    rng = random.Random(seed)
    return [rng.gauss(mean, deviation) for _ in range(count)]


def ordering(seed, shards=12, shuffles=20, lead=0.0):
    """Each shard has its own level; the published order is `lead` deviations above it."""
    rng = random.Random(seed)
    levels = [rng.uniform(-900, -300) for _ in range(shards)]
    return {
        "canonicalLogprobs": [rng.gauss(level + lead, 1) for level in levels],
        "shuffledLogprobs": [[rng.gauss(level, 1) for _ in range(shuffles)] for level in levels],
    }


def set_flags(folder, benchmark, fresh):
    return (
        *("--scores", write_jsonl(folder / "benchmark.jsonl", benchmark)),
        *("--fresh-scores", write_jsonl(folder / "fresh.jsonl", fresh)),
    )


def audit_sets(folder, benchmark, fresh, *flags):
    return audit(*set_flags(folder, benchmark, fresh), *flags)


def audit_ordering(folder, log, *flags):
    return audit("--ordering", write_json(folder / "ordering.json", log), *flags)


def section(**config):
    """The `modelAudit` section without a file, for simulations."""
    given = NO_FILE._replace(
        model=dict.fromkeys(["benchmarkItems", "freshItems", "ordering", "controlOrdering"]) | config
    )
    evidence = read_model_evidence(given, read_items(given, NO_OPTIONS), NO_OPTIONS)
    return ModelMeasures(evidence, given.settings, ()).section()


def notes(report):
    return {note["code"]: note for note in report["notes"]}


SHAPES = {
    "normal": lambda rng: rng.gauss(-6, 1),
    "skewed left": lambda rng: -rng.lognormvariate(0, 1),
    "skewed right": lambda rng: rng.lognormvariate(0, 1) - 500,
    "tied": lambda rng: -float(rng.choice((1, 1, 1, 1, 2, 3))),
}


def innocent_model(rng, shape, sizes, shards, shuffles, accuracy=0.6):
    """An audit in which nothing leaked: both sets, and all orders, come from one distribution."""
    draw = SHAPES[shape]

    def items(prefix, count):
        return rows(
            prefix,
            score=[float(rng.random() < accuracy) for _ in range(count)],
            logLikelihood=[draw(rng) for _ in range(count)],
            referenceLogLikelihood=[draw(rng) for _ in range(count)],
        )

    config = {"benchmarkItems": items("b", sizes[0]), "freshItems": items("f", sizes[1])} if sizes else {}
    if shards:
        config["ordering"] = {
            "canonicalLogprobs": [draw(rng) for _ in range(shards)],
            "shuffledLogprobs": [[draw(rng) for _ in range(shuffles)] for _ in range(shards)],
        }
    return config


def false_alarms(runs, *case):
    rng = random.Random(repr(case))
    return sum(section(**innocent_model(rng, *case))["outcome"] == "evidence" for _ in range(runs)) / runs
