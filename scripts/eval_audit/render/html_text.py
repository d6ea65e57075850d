"""Building HTML and SVG. Text is escaped unless it is already `Markup`, so none can be forgotten."""

from collections.abc import Iterable
from html import escape

from .parts import Table
from .plain import Name, cut_name, visible

NAME_LIMIT = 160


class Markup(str):
    """Finished HTML."""


def joined(children: Iterable[str]) -> Markup:
    return Markup("".join(map(_markup, children)))


def _markup(child: str) -> str:
    if isinstance(child, Markup):
        return child
    if isinstance(child, Name):
        return tag("code", cut_name(child, NAME_LIMIT))
    return escape(visible(child), quote=False)


def tag(name: str, *children: str, **attributes: str | float) -> Markup:
    """`class_` gives `class`, and `aria_label` gives `aria-label`. An attribute that is empty is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_attribute(value)}"'
        for key, value in attributes.items()
        if value != ""
    )
    return Markup(f"<{name}{written}>{joined(children)}</{name}>")


def _attribute(value: str | float) -> str:
    return escape(visible(value)) if isinstance(value, str) else f"{round(value, 1):g}"


def folded(summary: str, *children: str) -> Markup:
    return tag("details", tag("summary", summary), *children)


def table_html(table: Table) -> Markup:
    def row(name: str, cells: Iterable[str]) -> Markup:
        tags = (
            tag(name, cell, class_=f"n {getattr(cell, 'shade', '')}".strip() * (at >= table.labels))
            for at, cell in enumerate(cells)
        )
        return tag("tr", *tags)

    caption = tag("caption", table.caption) if table.caption else ""
    body = tag("tbody", *(row("td", cells) for cells in table.rows))
    cue = tag("p", "The table scrolls sideways →", class_="cue") if len(table.head) > 2 else ""
    return tag("div", cue, tag("table", caption, tag("thead", row("th", table.head)), body), class_="scroll")
