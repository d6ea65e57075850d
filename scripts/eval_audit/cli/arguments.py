"""The command line."""

import argparse
from typing import Any, NoReturn, get_args

from ..audit_file import OPTION_NAMES, SETTINGS
from ..errors import InputError
from ..options import ITEM_FIELDS, flag_of
from ..shapes import Strictness
from ..version import __version__

_EPILOG = """examples:
  %(prog)s examples/synthetic.json
  %(prog)s --benchmark test.jsonl --corpus train/ --format markdown --output report.json
  %(prog)s --benchmark benchmarks/* --corpus mix/ --clean-output cleaned/
  %(prog)s --judge-log gpt-4_pair.jsonl
  %(prog)s --scores benchmark.jsonl --fresh-scores fresh.jsonl

exit codes:
  0  pass     everything asked for was assessed and nothing was found
  1  review   a limit is breached, or evidence is missing, too thin or unread
  2  invalid  bad input or a failure; prints {"status": "invalid", "error": "..."}"""

_LEVELS = list(get_args(Strictness))

# By group: each option, the value that its flag takes, and its help.
_FLAGS: dict[str, list[tuple[str, str | list[str], str]]] = {
    "leaks into training data": [
        ("benchmark", "PATH...", "each file or folder is a benchmark: JSONL, JSON, CSV, Parquet or text"),
        ("suite", "FILE", "JSON that gives each benchmark its name, files and fields"),
        ("corpus", "PATH...", "training files or folders to search; - is standard input"),
        *(
            (name, "NAME...", f"the benchmark's {name.replace('_', ' ')}, if it is not recognised")
            for name in ITEM_FIELDS
        ),
        ("corpus_field", "NAME...", "read only these fields of a corpus row (default: every string)"),
        ("filter", "NAME", "a samples file's filter (default: the first), or HELM's split (default: test)"),
        ("clean_output", "DIR", "write the corpus there without its leaking rows"),
        ("remove", _LEVELS, "what cleaning removes, with the levels before it (default leaks)"),
        ("fail_on", _LEVELS, "what needs review, with the levels before it (default suspects)"),
        ("write_review", "FILE", "save the undecided pairs of a suspect and a passage, as JSONL"),
        ("decisions", "FILE...", "JSONL of pairs and verdicts, copy or different; a filled-in review is one"),
        ("cache", "DIR", "keep each corpus file's result there, and scan only what has changed"),
        ("workers", "N", "processes to scan with (default: one per core)"),
        ("shard", "I/N", "scan only shard I of N, from 1, and save it to --output"),
        ("merge", "PART...", "the saved shards, in place of --corpus"),
    ],
    "judge bias": [
        (
            "judge_log",
            "FILE...",
            "MT-Bench, AlpacaEval, Arena-Hard, JudgeBench, WildBench, battles or a table",
        ),
        ("judge_winner", "COLUMN...", "in any other table: the winner, or the winner in each order"),
        ("judge_score", "COLUMN", "or the grade of a single answer"),
        ("judge_answers", "COLUMN...", "the answers A and B, or the one that was graded"),
        ("judge_lengths", "COLUMN...", "or their lengths"),
        ("judge_order", "COLUMN", "which answer was shown first"),
        ("judge_id", "COLUMN", "what two rows share that judge one pair in both orders"),
        ("winners_are_positions", "", "in a table of winners, A means shown first and B shown second"),
    ],
    "memorisation by a model": [
        (
            "scores",
            "PATH...",
            "per-item results: rows, or logs of lm-eval, Inspect, EvalPlus, HELM or lighteval",
        ),
        ("fresh_scores", "PATH...", "the same on items it cannot have seen"),
        ("ordering", "FILE...", "log-probabilities of the published and of shuffled orders"),
        ("control_ordering", "FILE...", "the same from a model that cannot have seen the benchmark"),
        (
            "reference_scores",
            "PATH...",
            "such a model's scores or log-likelihoods on the benchmark, to subtract",
        ),
        ("fresh_reference_scores", "PATH...", "its results on the fresh set"),
        ("score_field", "NAME", "the column or metric that holds the score"),
        ("write_item_scores", "FILE", "save every item's Min-K and other scores as JSONL"),
        ("write_plan", "FILE", "save the texts and orders for a model to score, and audit nothing"),
        ("fresh_benchmark", "FILE", "items that the model cannot have seen, to add to the plan"),
        ("plan_shards", "N", "shards per benchmark file (default 50; fewer for a small file)"),
        ("plan_shuffles", "N", "shuffles per shard (default 50)"),
        ("scored_plan", "FILE", "the plan as the model scored it"),
        ("control_plan", "FILE", "the plan as scored by a model that cannot have seen the benchmark"),
    ],
    "output": [
        ("format", ["json", "markdown", "html"], "what standard output gets"),
        ("report", "FILE", "open a saved JSON report, to draw it or to add --scores"),
        ("output", "FILE", "also save the full JSON report"),
    ],
    "settings (each overrides the audit file's key)": [
        (OPTION_NAMES[name], "" if key.default is False else "TEXT", key.help)
        if key.default is None or key.default is False
        else (OPTION_NAMES[name], "N", f"{key.help} (default {key.default})")
        for name, key in SETTINGS.items()
    ],
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see --help")


class _Once(argparse.Action):
    """A second use of a flag would otherwise drop the first one's evidence in silence."""

    def __call__(
        self, parser: argparse.ArgumentParser, flags: argparse.Namespace, value: object, _: object = None
    ) -> None:
        if getattr(flags, self.dest) is not None:
            parser.error(f"{self.option_strings[0]} was given twice and takes one value")
        setattr(flags, self.dest, value)


def _help_layout(prog: str) -> argparse.HelpFormatter:
    # With no width given, argparse imports shutil and three compressors to ask the terminal.
    return argparse.RawDescriptionHelpFormatter(prog, max_help_position=32, width=100)


def parse_arguments(arguments: list[str]) -> dict[str, object]:
    """`format` and the options, by name. Each is None where its flag is absent."""
    parser = _Parser(
        usage="%(prog)s [AUDIT] [options]",
        description="Can this LLM benchmark score be trusted? Checks leaks, memorisation and judge bias.",
        epilog=_EPILOG,
        formatter_class=_help_layout,
        allow_abbrev=False,
    )
    parser.add_argument(
        "audit_file", nargs="?", metavar="AUDIT", help="the audit file (JSON); - is standard input"
    )
    parser.add_argument("--version", action="version", version=f"eval-contamination-audit {__version__}")
    for title, flags in _FLAGS.items():
        group = parser.add_argument_group(title)
        for name, value, help in flags:
            group.add_argument(flag_of(name), help=help, **_taking(value, name))
    return vars(parser.parse_args(arguments))


def _taking(value: str | list[str], name: str) -> dict[str, Any]:
    """How argparse takes a flag's value, from its entry in the table."""
    if isinstance(value, list):
        return {"choices": value}
    if value.endswith("..."):
        return {"nargs": "+", "action": "extend", "metavar": value.removesuffix("...")}
    if not value:
        return {"action": "store_const", "const": True}
    if name == "workers":
        return {"metavar": value}
    kind = str if value != "N" else float if name in OPTION_NAMES.values() else int
    return {"action": _Once, "metavar": value, "type": kind}
