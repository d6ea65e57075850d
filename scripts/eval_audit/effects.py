"""Refuses an option that the evidence given leaves without effect."""

from .audit_file import OPTION_NAMES, JudgeInput, LeakSettings, ModelInput
from .errors import InputError
from .evidence import Benchmark
from .options import Options, flag_of
from .read.audit_file import AuditInput, is_searched
from .shapes import keys_of

_LABELS = ("evalSuite", "version", "observedAt")  # they name any report


def check_effects(
    options: Options, given: AuditInput, benchmark: Benchmark, judge: object, model: object
) -> None:
    """`judge` and `model` are their evidence, if there is any."""
    makes_report = not options.write_plan
    has_use = {
        **dict.fromkeys(keys_of(LeakSettings), makes_report and is_searched(benchmark, options)),
        **dict.fromkeys(keys_of(JudgeInput), bool(judge)),
        **dict.fromkeys(keys_of(ModelInput), bool(model)),
        **dict.fromkeys(_LABELS, makes_report),
    }
    has_use["seed"] |= not makes_report
    unused = [OPTION_NAMES[key] for key in options.settings if not has_use[key]]
    if options.filter and not (options.scores or options.fresh_scores or benchmark.logs):
        unused.append("filter")
    if unused:
        raise InputError(f"{flag_of(unused[0])} has no effect: the evidence that it applies to was not given")
