"""The command line."""

import argparse
from typing import NoReturn

from ..audit_file import OPTION_NAMES, Settings
from ..errors import InputError
from ..options import ITEM_FIELDS, flag_of
from ..shapes import keys_of
from ..version import __version__

_EPILOG = """examples:
  %(prog)s examples/synthetic.json
  %(prog)s --benchmark test.jsonl --corpus train/ --format markdown --output report.json
  %(prog)s --benchmark test.jsonl --corpus train/ --clean-output cleaned/
  %(prog)s --judge-log gpt-4_pair.jsonl
  %(prog)s --scores benchmark.jsonl --fresh-scores fresh.jsonl

exit codes:
  0  pass     everything asked for was assessed and nothing was found
  1  review   a limit is breached, or evidence is missing, too thin or unread
  2  invalid  bad input or a failure; prints {"status": "invalid", "error": "..."}"""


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
    """The options by name, None where a flag is absent, and `format`."""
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
    _add_leak_flags(parser.add_argument_group("leaks into training data"))
    _add_judge_flags(parser.add_argument_group("judge bias"))
    _add_model_flags(parser.add_argument_group("memorisation by a model"))
    _add_output_flags(parser.add_argument_group("output"))
    _add_settings(parser.add_argument_group("settings (each overrides the audit file's key)"))
    return vars(parser.parse_args(arguments))


def _add_files(group: argparse._ArgumentGroup, flag: str, help: str, metavar: str = "FILE") -> None:
    group.add_argument(flag, nargs="+", action="extend", metavar=metavar, help=help)


def _add_leak_flags(group: argparse._ArgumentGroup) -> None:
    _add_files(
        group, "--benchmark", "the benchmark's items: JSONL, JSON, CSV or lm-evaluation-harness samples"
    )
    _add_files(group, "--corpus", "training files or folders to search; - is standard input", "PATH")
    for name in ITEM_FIELDS:
        _add_files(
            group, flag_of(name), f"the benchmark's {name.replace('_', ' ')}, if it is not recognised", "NAME"
        )
    _add_files(
        group, "--corpus-field", "read only these fields of a corpus row (default: every string)", "NAME"
    )
    group.add_argument(
        "--filter",
        action=_Once,
        metavar="NAME",
        help="the lm-evaluation-harness filter to use (default: the first)",
    )
    group.add_argument(
        "--clean-output", action=_Once, metavar="DIR", help="write the corpus there without its leaking rows"
    )
    group.add_argument(
        "--remove", choices=["leaks", "suspects"], help="sure leaks (default), or suspects too"
    )
    group.add_argument("--workers", metavar="N", help="processes to scan with (default: one per core)")
    group.add_argument(
        "--shard", action=_Once, metavar="I/N", help="scan only shard I of N, from 1, and save it to --output"
    )
    _add_files(group, "--merge", "the saved shards, in place of --corpus", "PART")


def _add_judge_flags(group: argparse._ArgumentGroup) -> None:
    _add_files(
        group, "--judge-log", "logs of MT-Bench, AlpacaEval, Arena-Hard or JudgeBench, or our own rows"
    )
    group.add_argument(
        "--winners-are-positions",
        action="store_true",
        help="in a log of our own rows, A means shown first and B shown second",
    )


def _add_model_flags(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--scores", action=_Once, metavar="FILE", help="per-item results on the benchmark")
    group.add_argument(
        "--fresh-scores", action=_Once, metavar="FILE", help="the same on items it cannot have seen"
    )
    _add_files(group, "--ordering", "log-probabilities of the published and of shuffled orders")
    _add_files(group, "--control-ordering", "the same from a model that cannot have seen the benchmark")
    for flag, metavar, help in (
        ("--reference-scores", "FILE", "such a model's log-likelihoods on the benchmark, to subtract"),
        ("--fresh-reference-scores", "FILE", "its log-likelihoods on the fresh set"),
        ("--score-field", "NAME", "the column or lm-evaluation-harness metric that holds the score"),
        ("--write-item-scores", "FILE", "save every item's Min-K and other scores as JSONL"),
        ("--write-plan", "FILE", "save the texts and orders for a model to score, and audit nothing"),
        ("--fresh-benchmark", "FILE", "items that the model cannot have seen, to add to the plan"),
        ("--plan-shards", "N", "shards per benchmark file (default 50; fewer for a small file)"),
        ("--plan-shuffles", "N", "shuffles per shard (default 50)"),
        ("--scored-plan", "FILE", "the plan as the model scored it"),
        ("--control-plan", "FILE", "the plan as scored by a model that cannot have seen the benchmark"),
    ):
        group.add_argument(
            flag, action=_Once, type=int if metavar == "N" else str, metavar=metavar, help=help
        )


def _add_output_flags(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--format", choices=["json", "markdown", "html"], default="json", help="what standard output gets"
    )
    group.add_argument("--report", action=_Once, metavar="FILE", help="draw a saved JSON report again")
    group.add_argument("--output", action=_Once, metavar="FILE", help="also save the full JSON report")


def _add_settings(group: argparse._ArgumentGroup) -> None:
    for name, key in keys_of(Settings).items():
        flag, help = flag_of(OPTION_NAMES[name]), key.help
        if key.default is False:
            group.add_argument(flag, action="store_const", const=True, help=help)
        elif key.default is None:
            group.add_argument(flag, action=_Once, metavar="TEXT", help=help)
        else:
            group.add_argument(
                flag, action=_Once, type=float, metavar="N", help=f"{help} (default {key.default})"
            )
