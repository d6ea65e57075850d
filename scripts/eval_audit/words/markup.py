"""The normaliser's rules for HTML, Markdown links, string escapes and LaTeX.

Each pattern starts with one fixed byte, which the regular expression engine finds at the speed of a copy.
"""

import re
from functools import lru_cache
lazy from html import unescape

from . import FOLD

_GREEK_NAMES = """
alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi
psi omega
"""
_GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξπρστυφχψω"))
# LaTeX commands that render as a symbol, a font or a space. Dialects differ in these, and none is a word.
_SILENT_NAMES = """
approx ast bar big bigg bmod boldsymbol boxed cap cdot cdots cfrac circ cup dfrac displaystyle div dots emph
emptyset equiv exists forall frac ge geq geqslant gt hat in infty int langle lceil ldots le left leftarrow
leftrightarrow leq leqslant lfloor lt mathbb mathbf mathcal mathit mathrm mbox mid nabla ne neg neq notin
operatorname overline partial pm prod qquad quad rangle rceil rfloor right rightarrow sim sqrt subset
subseteq sum text textbf textit textrm tfrac times to underline vec
"""
_SILENT = frozenset(_SILENT_NAMES.split())
_PLAIN_TAGS = "a|b|i|u|em|strong|mark|code|span|sub|sup|p|br ?|div|li|ul|ol|td|tr|font"
# A long value may be prose, as in alt="...", and its tag then stays.
_ATTRIBUTE = (
    r"""\s{1,99}(?:(?:class|style|href|src|id)="[^"<>\xff]{0,999}"|[\w:-]{1,40}="""
    r"""(?:"[^"<>\xff]{0,24}"|'[^'<>\xff]{0,24}'|[\w#%.-]{1,24}(?=[\s>])))"""
)
_NAME = "[a-z][a-z0-9]{0,11}"
TAG = rf"(?a)<(?:/{_NAME}|(?:{_PLAIN_TAGS})/?|{_NAME}(?:{_ATTRIBUTE}){{1,30}} ?/?)>"


@lru_cache(maxsize=4096)
def _entity(written: bytes) -> bytes:
    return unescape(unescape(written.decode())).encode("ascii", FOLD)  # escaped twice is common: &amp;#39;


@lru_cache(maxsize=4096)
def _escape(written: bytes) -> bytes:
    """What follows a backslash: an escaped character, a LaTeX command, or neither."""
    name = written.lstrip(b"\\").decode()
    if re.match("u[0-9a-fA-F]{4}", name):
        units = bytes.fromhex(re.sub(r"\\*u", "", name))
        return units.decode("utf-16-be", "replace").encode("ascii", FOLD)
    command = name.lower().removeprefix("var")
    if command in _GREEK:
        return f" {_GREEK[command]} ".encode("ascii", FOLD)
    if command in _SILENT:
        return b" "
    return b" " + (name[1:] if name[0] in "nrt" and name not in ("tan", "tanh") else name).encode()


_RULES = [
    (
        b"&",
        rb"&(?:amp;)?(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});",
        lambda found: _entity(found[0]),
    ),
    (
        b"\\",
        rb"\\(?:u[0-9a-fA-F]{4}(?:\\{1,8}u[0-9a-fA-F]{4}){0,64}|[A-Za-z]{1,20})",
        lambda found: _escape(found[0]),
    ),
    (b"<", TAG.encode(), b" "),
    (b"](h", rb"\]\(https?://[^\s)]{1,500}\)", b" "),
]


def without_markup(data: bytes) -> bytes:
    for start, pattern, replacement in _RULES:
        if start in data:
            data = re.sub(pattern, replacement, data)  # type: ignore[call-overload]
    return data
