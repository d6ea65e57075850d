"""The report as Markdown that fits in a pull request or an agent's context, however large the audit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import counted
from ..report.types import Issue, Note, Report
from .highlight import Segment, shared_segments
from .markdown_text import code, fenced, prose, table_row
from .matches import QUOTED, MatchGroup, match_groups, measures
from .outline import FINDINGS, GAPS, NEXT, NOTES, PROVENANCE, Outline, outline
from .parts import Result, Section, Table
from .plain import Name, cut, cut_name, one_line
from .sources import place

# In bytes of UTF-8, which are never fewer than characters however those are counted.
SIZE_LIMIT = 10_000
_COLUMNS = 10


class Room(NamedTuple):
    """The most of each thing to show: the first three in characters, the rest in entries."""

    message: int
    name: int
    quote: int
    issues: int
    ids: int
    matches: int
    notes: int
    sections: int
    rows: int


# Each is tried in turn. The last fits whatever the report holds.
_ROOMS = (
    Room(1200, 80, 300, issues=40, ids=10, matches=3, notes=12, sections=4, rows=10),
    Room(800, 64, 200, issues=40, ids=5, matches=2, notes=8, sections=4, rows=6),
    Room(600, 64, 160, issues=40, ids=5, matches=1, notes=5, sections=4, rows=6),
    Room(600, 64, 160, issues=40, ids=3, matches=1, notes=5, sections=2, rows=3),
    Room(400, 48, 0, issues=40, ids=3, matches=0, notes=3, sections=1, rows=3),
    Room(500, 48, 160, issues=40, ids=3, matches=1, notes=3, sections=0, rows=0),
    Room(300, 40, 0, issues=40, ids=2, matches=0, notes=0, sections=0, rows=0),
    Room(140, 32, 0, issues=20, ids=0, matches=0, notes=0, sections=0, rows=0),
    Room(80, 32, 0, issues=8, ids=0, matches=0, notes=0, sections=0, rows=0),
    Room(40, 24, 0, issues=2, ids=0, matches=0, notes=0, sections=0, rows=0),
)


def markdown(report: Report) -> str:
    content, groups = outline(report), match_groups(report)
    for room in _ROOMS:
        text = "\n\n".join(_Draft(room).blocks(report, content, groups)) + "\n"
        if len(text.encode()) < SIZE_LIMIT:
            break
    return text


class _Draft:
    """Writes within one `Room`, and keeps count of what that leaves out."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.left_out = Counter[str]()

    def blocks(self, report: Report, content: Outline, groups: list[MatchGroup]) -> Iterator[str]:
        yield f"# {content.verdict}: {self._text(content.subject)}"
        yield content.reason
        yield self._overview(content)
        findings = self._first(content.findings, self.room.issues, "finding")
        gaps = self._first(content.gaps, self.room.issues, "gap")
        yield from _part(FINDINGS, [self._entry(issue) for issue in findings])
        yield from _part(GAPS, [*map(self._entry, gaps)])
        yield from _part(NEXT, self._steps(findings + gaps))
        yield from self._matches(groups)
        for section in self._first(content.sections, self.room.sections, "detailed section"):
            yield from self._section(section)
        yield from _part(NOTES, [*map(self._entry, self._first(report["notes"], self.room.notes, "note"))])
        absent = [f"- {content.absent}"] if content.absent else []
        scope = f"- Scope: {self._text(report['scope'])}"
        yield from _part(PROVENANCE, [scope, *absent, *self._facts(content.provenance)])
        omitted = ", ".join(counted(count, noun) for noun, count in self.left_out.items() if count)
        yield (f"Left out here: {omitted}. " if omitted else "") + (
            "Totals are exact, and … marks cut text. `--output FILE` saves the full report, and "
            "`--report FILE --format html` draws it with charts."
        )

    def _first[T](self, entries: Sequence[T], most: int, noun: str) -> list[T]:
        self.left_out[noun] += len(entries[most:])
        return list(entries[:most])

    def _text(self, text: str) -> str:
        if isinstance(text, Name):
            return code(cut_name(text, self.room.name))
        return prose(text, self.room.message)

    def _overview(self, content: Outline) -> str:
        results = {each: each.value for each in Result} | {Result.FOUND: f"**{Result.FOUND.value}**"}
        rows = [
            [title, results[outcome], self._text(headline)]
            for title, outcome, headline in content.checks
            if outcome is not Result.ABSENT
        ]
        return _table(["Check", "Result", "Detail"], rows, 3)

    def _entry(self, entry: Note) -> str:
        line = f"- {self._text(Name(entry['code']))}: {self._text(entry['message'])}"
        ids = self._first(entry["ids"], self.room.ids, "id")
        if not ids:
            return line
        rest = len(entry["ids"]) - len(ids)
        more = f" and {rest:,} more" if rest else ""
        return f"{line} Ids: {', '.join(self._text(Name(name)) for name in ids)}{more}."

    def _steps(self, issues: list[Issue]) -> list[str]:
        first_with: dict[str, str] = {}
        for issue in issues:
            first_with.setdefault(issue["remedy"], issue["code"])
        return [
            f"{number}. {self._text(Name(name))}: {self._text(remedy)}"
            for number, (remedy, name) in enumerate(first_with.items(), 1)
        ]

    def _matches(self, groups: list[MatchGroup]) -> Iterator[str]:
        if groups and self.room.matches:
            yield from ("## Matches", QUOTED)
        for group in groups:
            samples = self._first(group.samples, self.room.matches, "matched item")
            if samples:
                yield from (f"### {group.title}: {len(samples):,} of {len(group.samples):,}", group.meaning)
            for sample in samples:
                match = sample["matches"][0]
                figures = self._text(", ".join(measures(sample, match)))
                yield f"Item {self._text(Name(sample['id']))} in {self._text(place(match))}: {figures}."
                item, source = (_quote(side, self.room.quote) for side in shared_segments(sample, match))
                yield fenced([f"item:   {item}", f"source: {source}"])

    def _section(self, section: Section) -> Iterator[str]:
        yield f"## {section.title}"
        if section.facts:
            yield "\n".join(self._facts(section.facts))
        for table in section.tables:
            yield from self._figures(table)

    def _facts(self, facts: Sequence[tuple[str, str]]) -> list[str]:
        return [f"- {self._text(label)}: {self._text(value)}" for label, value in facts]

    def _figures(self, table: Table) -> Iterator[str]:
        rows = self._first(table.rows, self.room.rows, "table row")
        shown = f", {len(rows):,} of {len(table.rows):,} rows" if table.rows[len(rows) :] else ""
        head = self._first(table.head, _COLUMNS, "table column")
        shown += f", {len(head):,} of {len(table.head):,} columns" if table.head[_COLUMNS:] else ""
        yield f"{table.caption}{shown}:"
        names = [self._text(name) if isinstance(name, Name) else name for name in head]
        yield _table(names, [[*map(self._text, row[:_COLUMNS])] for row in rows], table.labels)


def _quote(segments: list[Segment], most: int) -> str:
    """Text that is too long starts at its longest shared stretch, so that both sides show the same place."""
    pieces = [piece for piece, _ in segments]
    if len(one_line("".join(pieces))) > most:
        start = max(range(len(pieces)), key=lambda at: len(pieces[at]) * segments[at][1])
        pieces[:start] = "…" if start else ""
    return cut(one_line("".join(pieces)), most)


def _part(title: str, lines: list[str]) -> list[str]:
    return [f"## {title}", "\n".join(lines)] if lines else []


def _table(head: Sequence[str], rows: list[list[str]], labels: int) -> str:
    alignment = ["---"] * labels + ["--:"] * (len(head) - labels)
    return "\n".join(map(table_row, [list(head), alignment, *rows]))
