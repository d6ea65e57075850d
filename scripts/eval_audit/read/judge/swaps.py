"""Joins the records that judged one pair once in each order."""

from collections import defaultdict

from ...evidence.judge import TIE, Judged, Judgements, Verdict


def with_swaps(groups: Judgements) -> Judgements:
    """Two models have one group, whichever of them a record names first."""
    joined: Judgements = {}
    for key, records in groups.items():
        mirror = key._replace(models=key.models[::-1])
        if mirror in joined and len(records[0].verdicts) == 1:
            # Whether or not a harness shuffles, it shows a pair and its mirror image in opposite orders.
            mirrored = {record.id for record in records} & {record.id for record in joined[mirror]} - {None}
            own, other = (_ordered(side, mirrored) for side in (joined[mirror], records))
            joined[mirror] = [*own, *map(_turned, other)]
        else:
            joined[key] = records
    return {key: _paired(records) if key.pairwise else records for key, records in joined.items()}


def _ordered(records: list[Judged], ids: set[str | None]) -> list[Judged]:
    return [one._replace(shown_first=1) if one.id in ids and not one.shown_first else one for one in records]


def _turned(record: Judged) -> Judged:
    name, verdicts, lengths, has_error, first, _, _ = record
    turned = tuple([verdict if isinstance(verdict, str) else 1 - verdict for verdict in verdicts[::-1]])
    return Judged(name, turned, lengths and lengths[::-1], has_error, first and 3 - first)


def _paired(records: list[Judged]) -> list[Judged]:
    ids = [{record.id for record in records if record.shown_first == side} - {None} for side in (1, 2)]
    if not (twice := ids[0] & ids[1]):
        return records
    waiting: dict[object, list[int]] = defaultdict(list)
    paired: list[Judged] = []
    for record in records:
        if record.id in twice and record.shown_first:
            if places := waiting[record.id, record.lengths, 3 - record.shown_first]:
                at = places.pop()
                both = sorted([paired[at], record], key=lambda one: one.shown_first or 0)
                paired[at] = record._replace(verdicts=tuple(map(_whole, both)), shown_first=None)
                continue
            waiting[record.id, record.lengths, record.shown_first].append(len(paired))
        paired.append(record)
    return paired


def _whole(record: Judged) -> Verdict:
    """A weighted verdict as a win, a loss or a tie."""
    verdict: Verdict = record.verdicts[0]
    return verdict if isinstance(verdict, str) or verdict == TIE else float(verdict > TIE)
