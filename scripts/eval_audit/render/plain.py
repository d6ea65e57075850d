"""Text from inputs made safe to show, and numbers as both formats print them."""

import re
import unicodedata
from collections.abc import Callable, Sequence

NO_FIGURE = "–"

_HIDDEN_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
# The two joiners are part of Persian and Indic spelling, and cannot reorder text.
_MAYBE_HIDDEN = re.compile("[^ -~\n\t\u200c\u200d]")


class Name(str):
    """An id, or the name of a file or a model: a user's text, to be set apart from ours."""


def visible(text: str) -> str:
    """Control, direction and other invisible characters are spelt out, so that they show and do nothing."""
    return _MAYBE_HIDDEN.sub(_spelt, text.replace("\r\n", "\n"))


def _spelt(found: re.Match[str]) -> str:
    return ascii(found[0])[1:-1] if unicodedata.category(found[0]) in _HIDDEN_CATEGORIES else found[0]


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def cut_name(name: str, most: int) -> str:
    """Loses the middle, because paths and ids differ most at their ends."""
    name = one_line(name)
    return name if len(name) <= most else name[: most // 3] + "…" + name[most // 3 + 1 - most :]


def whole(count: int | None) -> str:
    return NO_FIGURE if count is None else f"{count:,}"


def decimal(value: float | None) -> str:
    if value is None:
        return NO_FIGURE
    return f"{value:,.0f}" if 999 < abs(value) < 1e9 else f"{value:.3g}"


def p_value(value: float | None) -> str:
    return NO_FIGURE if value is None else f"{value:.2g}"


def percent(share: float | None) -> str:
    """Rounding never makes 0% of something, nor 100% of less than all."""
    if share is None:
        return NO_FIGURE
    for places in range(1, 8):
        text = f"{share:.{places}%}"
        if share in (0, 1) or float(text[:-1]) not in (0, 100):
            break
    return text


def between(interval: Sequence[float] | None, show: Callable[[float], str]) -> str:
    return f"{show(interval[0])} to {show(interval[1])}" if interval else NO_FIGURE


def estimate(value: float | None, interval: Sequence[float] | None, show: Callable[[float], str]) -> str:
    figure = NO_FIGURE if value is None else show(value)
    return f"{figure} (95% interval {between(interval, show)})" if interval else figure


def sentence(clause: str) -> str:
    return clause[:1].upper() + clause[1:] + "."
