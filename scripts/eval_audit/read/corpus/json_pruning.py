"""Removes the smallest whole records that hold a leak from a JSON value, and changes no other byte."""

import re
from collections import Counter
from typing import Any, NamedTuple

from ..decoding import size_of
from ..json_rows import decode_all
from .cutting import Cut, Cutter, lines_in

# A list of objects with one of these keys is a conversation, which is one record.
_TURN_KEYS = frozenset(("role", "from", "speaker"))
_SEPARATOR = re.compile(r"[\s,:]*").match
_MANY = 20  # a record's own list of strings, such as its turns, is shorter


class _Member(NamedTuple):
    """`label` is the text of its key and colon, and `before` the comma and spaces that lead to it."""

    before: str
    label: str
    key: str
    raw: str
    value: Any


def pruned(text: str, line: int, cutter: Cutter, is_record: bool) -> str:
    """Nothing if the value must go whole. Unless it `is_record`, it is a file that may wrap records."""
    raw, start = text.strip("\ufeff \t\r\n"), len(text) - len(text.lstrip("\ufeff \t\r\n"))
    rest = _Pruner(cutter).record(raw, line + lines_in(text[:start]), (), is_record)
    return rest and text[:start] + rest + text[start + len(raw) :]


class _Pruner:
    def __init__(self, cutter: Cutter) -> None:
        self.cutter = cutter

    def record(self, raw: str, line: int, keys: tuple[str, ...], is_record: bool = True) -> str:
        cuts, earlier = self.cutter.cuts, len(self.cutter.cuts)
        rest = self._inside(raw, line, keys, is_record, False)
        if rest != raw and not self.cutter.in_rows([decode_all(rest)[0]], keys)[0]:
            return rest
        del cuts[earlier:]
        return ""

    def _inside(self, raw: str, line: int, keys: tuple[str, ...], in_record: bool, is_column: bool) -> str:
        members, closing = _members(raw) if raw[0] in "[{" else ([], "")
        has_records = any(
            type(member.value) in (list, dict) and len(member.value) > _MANY for member in members
        )
        if not members or (_is_one_record(members) and not has_records):
            return raw
        are_records = _are_records(members, in_record)
        lengths = Counter(len(member.value) for member in members if type(member.value) is list)
        rows = [{member.key: member.value} if member.label else member.value for member in members]
        kept: list[str] = []
        for at, (member, found) in enumerate(zip(members, self.cutter.in_rows(rows, keys))):
            line += lines_in(member.before)
            path, rest = (*keys, member.key) if member.label else keys, member.raw
            if found and are_records:
                # In parallel lists, a record's place ties it to the other lists' entries.
                rest = self.record(rest, line, path) or '""' * (is_column and type(member.value) is str)
            elif found and type(member.value) is str:
                rest = '""' if has_records and not in_record else rest
            elif found:
                is_parallel = type(member.value) is list and lengths[len(member.value)] > 1
                rest = self._inside(rest, line, path, in_record, is_parallel)
            if rest in ("", '""') and rest != member.raw:
                comma = member.before if kept else members[at + 1].before if members[at + 1 :] else ""
                size = size_of(member.raw) - len(rest) + (0 if rest else size_of(member.label) + len(comma))
                self.cutter.cuts.append(Cut(line, size, found))
            if rest:
                kept.append((member.before if kept else "") + member.label + rest)
            line += lines_in(member.label + member.raw)
        return raw[0] + members[0].before + "".join(kept) + closing


def _members(raw: str) -> tuple[list[_Member], str]:
    """Those of an array or an object, and the text after the last."""
    members, done = [], 1
    while raw[start := _SEPARATOR(raw, done).end()] not in "]}":  # type: ignore[union-attr]
        key, at = "", start
        if raw[0] == "{":
            key, at = decode_all(raw, start)
            at = _SEPARATOR(raw, at).end()  # type: ignore[union-attr]
        value, end = decode_all(raw, at)
        members.append(_Member(raw[done:start], raw[start:at], key, raw[at:end], value))
        done = end
    return members, raw[done:]


def _is_one_record(members: list[_Member]) -> bool:
    """A notebook's cell, or a conversation."""
    if members[0].label:
        return any(member.key == "cell_type" for member in members)
    # A record of its own may have such a key too, but has an id.
    return all(
        type(value) is dict and not _TURN_KEYS.isdisjoint(value) and "id" not in value
        for *_, value in members
    )


def _are_records(members: list[_Member], in_record: bool) -> bool:
    """Whether they are a collection's entries, and not one record's fields or parts."""
    kinds = {type(member.value) for member in members}
    if not members[0].label:
        return not in_record or kinds == {dict} or len(members) > _MANY
    if kinds == {dict} and len(members) > 1 and len({frozenset(member.value) for member in members}) == 1:
        return True
    are_ids = len(members) > _MANY or all(any(map(str.isdigit, member.key)) for member in members)
    return len(kinds) == 1 and are_ids and (not in_record or len(members) > _MANY)
