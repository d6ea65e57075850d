"""The results of several files, or of several attempts, as one row for each item."""

import math
import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import chain
from typing import Any

from ...errors import InputError, listed
from ...evidence.model import Column, ItemScores, Results
from ...files import short_names


def check_is_one_model(parts: Sequence[Results]) -> None:
    if len(models := {part.model for part in parts if part.model}) > 1:
        raise InputError(
            f"{parts[0].source['file']}: found logs of {listed(sorted(models))}, expected one model's"
        )


def merged(parts: Sequence[Results]) -> tuple[Results, list[int]]:
    """Also, for each row, the number of its first attempt among all the rows of the parts."""
    check_is_one_model(parts)
    first = parts[0]
    if len(parts) == 1 and len(set(first.ids)) == len(first.ids):
        return first, list(range(len(first.ids)))
    files = short_names([part.source["file"] for part in parts], os.path.basename)
    names = [(file, name) for file, part in zip(files, parts) for name in part.ids]
    attempts: dict[Hashable, list[int]] = defaultdict(list)
    keys = chain.from_iterable(
        zip(part.ids, part.text if part.logged else [part.has_ids or file] * len(part.ids))
        for file, part in zip(files, parts)
    )
    for at, key in enumerate(keys):
        attempts[key].append(at)
    firsts = [own[0] for own in attempts.values()]
    clash = len({names[at][1] for at in firsts}) < len(firsts)

    def column(field: str) -> list[Any]:
        return list(chain.from_iterable(getattr(part, field) for part in parts))

    def means(field: str) -> Column:
        values = column(field)
        return [mean_of([values[at] for at in own]) for own in attempts.values()]

    ids = [":".join(names[at]) if clash else names[at][1] for at in firsts]
    tokens, texts = (list(map(column(field).__getitem__, firsts)) for field in ("tokens", "text"))
    return first._replace(
        ids=ids,
        score=means("score"),
        log_likelihood=means("log_likelihood"),
        reference=means("reference"),
        control=means("control"),
        tokens=tokens,
        text=texts,
        logged=None,
    ), firsts


def mean_of(values: Column) -> float | None:
    known = [value for value in values if value is not None]
    return math.fsum(known) / len(known) if known else None


def item_scores_of(parts: Sequence[Results], joined: Sequence[list[int]]) -> ItemScores | None:
    """`joined` has the item of each row of each part. None if no row has a score."""
    attempts, files = defaultdict[int, Column](list), Counter[int]()
    for part, items in zip(parts, joined):
        unscored = [name for name, score in zip(part.ids, part.score) if score is None]
        # A harness leaves an attempt that crashed out of its own figure too.
        if 0 < len(unscored) < len(part.ids) and not part.from_harness:
            raise InputError(
                f"{part.source['file']}: score: found none for {listed(unscored)}, "
                "expected one for every item; write 0 where the model gave no answer"
            )
        files.update(set(items))
        for item, score in zip(items, part.score):
            attempts[item].append(score)
    means = {item: own[0] if len(own) == 1 else mean_of(own) for item, own in sorted(attempts.items())}
    by_item = {item: mean for item, mean in means.items() if mean is not None}
    averaged = sum(count > 1 for count in files.values())
    return ItemScores(by_item, averaged, [part.source for part in parts]) if by_item else None
