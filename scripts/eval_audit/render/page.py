"""The report as one HTML page, which fetches nothing and can be read without its script."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256

from ..report.types import Note, Report
from .html_text import NAME_LIMIT, Markup, folded, joined, table_html, tag
from .impact import score_chart
from .judge import judge_charts
from .leaks import containment_chart
from .matches import match_groups
from .model import model_charts
from .outline import FINDINGS, GAPS, NEXT, NOTES, PROVENANCE, Outline, outline
from .page_matches import matches_html
from .page_script import SCRIPT
from .page_style import STYLE
from .parts import Section, Table
from .plain import Name, cut, cut_name

_SCRIPT_HASH = b64encode(sha256(SCRIPT.encode()).digest()).decode()
_POLICY = (
    f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{_SCRIPT_HASH}'; "
    "base-uri 'none'; form-action 'none'"
)
_HEAD = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">'
    f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
)
_MESSAGE_LIMIT = 2000
_OPEN_IDS = 6
_FOLDED_IDS = 2000
_OPEN_ROWS = 12


def html_page(report: Report) -> str:
    content = outline(report)
    parts = [(title, blocks) for title, blocks in _parts(report, content) if blocks]
    subject = cut_name(content.subject, NAME_LIMIT)
    body = [
        tag("header", tag("p", "Benchmark audit", class_="eyebrow"), tag("h1", subject)),
        tag("p", tag("strong", content.verdict), " ", content.reason, class_=f"verdict {report['status']}"),
        _overview(content),
        tag("nav", *(tag("a", title, href=f"#{_anchor(title)}") for title, _ in parts)),
        *(tag("section", tag("h2", title), *blocks, id=_anchor(title)) for title, blocks in parts),
    ]
    head = tag("head", _HEAD, tag("title", f"{content.verdict}: {subject}"), tag("style", Markup(STYLE)))
    page = tag("html", head, tag("body", tag("main", *body), tag("script", Markup(SCRIPT))), lang="en")
    return f"<!DOCTYPE html>\n{page}\n"


def _anchor(title: str) -> str:
    return title.lower().replace(" ", "-")


def _parts(report: Report, content: Outline) -> Iterator[tuple[str, list[Markup]]]:
    yield FINDINGS, [_entry(issue, "finding", issue["remedy"]) for issue in content.findings]
    absent = [tag("div", tag("p", content.absent), class_="entry gap")] if content.absent else []
    yield GAPS, [_entry(issue, "gap", issue["remedy"]) for issue in content.gaps] + absent
    impact, model, judge = report["scoreImpact"], report["modelAudit"], report["judgeAudit"]
    charts = {
        "summary": containment_chart(report),
        "scoreImpact": score_chart(impact) if impact else [],
        "modelAudit": model_charts(model) if model else [],
        "judgeAudit": judge_charts(judge) if judge else [],
    }
    for section in content.sections:
        yield section.title, _section(section, charts[section.key])
    groups = match_groups(report)
    yield "Matches", list(matches_html(report, groups)) if groups else []
    yield NOTES, [_entry(note, "note") for note in report["notes"]]
    settings = [
        [Name(key), Name(json.dumps(value, ensure_ascii=False))]
        for key, value in report["provenance"]["settings"].items()
        if value is not None
    ]
    every_setting = folded("Every setting", table_html(Table("", ["Setting", "Value"], settings, 2)))
    yield PROVENANCE, [tag("p", report["scope"]), _facts(content.provenance), every_setting]


def _overview(content: Outline) -> Markup:
    rows = []
    for title, outcome, headline in content.checks:
        cells = tag("th", title, scope="row"), tag("td", outcome.value), tag("td", _prose(headline))
        rows.append(tag("tr", *cells, class_=outcome.name.lower()))
    return tag("table", tag("tbody", *rows), class_="overview")


def _prose(text: str) -> Markup:
    pieces = re.split(r"(?<![\w-])(--[a-z][a-z-]{1,30})", cut(text, _MESSAGE_LIMIT))
    return joined(tag("code", piece, class_="flag") if at % 2 else piece for at, piece in enumerate(pieces))


def _entry(entry: Note, kind: str, remedy: str | None = None) -> Markup:
    lines = [tag("p", _prose(entry["message"]))]
    if remedy is not None:
        lines.append(tag("p", tag("b", f"{NEXT}: "), _prose(remedy), class_="aside"))
    ids = entry["ids"]
    first = joined([Name(entry["code"]), ": " * bool(ids), _ids(ids, 0, _OPEN_IDS)])
    rest = _ids(ids, _OPEN_IDS, _FOLDED_IDS)
    lines.append(tag("div", folded(first, rest) if rest else first, class_="ids"))
    return tag("div", *lines, class_=f"entry {kind}")


def _ids(ids: list[str], start: int, end: int) -> Markup:
    names = [part for name in ids[start:end] for part in (", ", Name(name))][1:]
    return joined([*names, f" and {len(ids) - end:,} more" if ids[end:] else ""])


def _section(section: Section, charts: list[Markup]) -> list[Markup]:
    blocks = [tag("div", *charts, _facts(section.facts), class_="charts")]
    for table in section.tables:
        blocks.append(table_html(table._replace(rows=table.rows[:_OPEN_ROWS])))
        if rest := table.rows[_OPEN_ROWS:]:
            blocks.append(folded(f"{len(rest):,} more", table_html(table._replace(caption="", rows=rest))))
    return blocks


def _facts(facts: Sequence[tuple[str, str]]) -> Markup:
    return tag("dl", *(tag("div", tag("dt", label), tag("dd", value)) for label, value in facts))
