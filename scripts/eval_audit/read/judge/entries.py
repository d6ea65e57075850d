"""What the readers of every format give."""

from typing import Any

from ...errors import shown
from ...evidence.judge import Judged

LogRow = dict[str, Any]
# The judge's name followed by the models', as the record has them; and the record.
Entry = tuple[tuple[Any, ...], Judged]
# By whether the records are pairwise, then the judge's name and the models'.
Buckets = dict[tuple[Any, ...], list[Judged]]


def failure_label(unparsed: Any) -> str:
    return unparsed[:40] if type(unparsed) is str and unparsed else shown(unparsed)
