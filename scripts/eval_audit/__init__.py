"""Tells whether an LLM benchmark score can be trusted. See docs/python.md."""

from .auditing import audit
from .errors import InputError
from .matcher import FlaggedItem, Matcher
from .version import __version__

__all__ = ["FlaggedItem", "InputError", "Matcher", "__version__", "audit"]
