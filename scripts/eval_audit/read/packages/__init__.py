"""The only code that needs a package. Each is loaded when a file that needs it is met."""

from importlib import import_module
from types import ModuleType

from ...errors import NeedsPackage


def package(module: str, requirement: str, name: str) -> ModuleType:
    """`name` is the file that needs it."""
    try:
        return import_module(module)
    except ImportError:
        raise NeedsPackage(
            name, f"needs the package {requirement}: python3 -m pip install {requirement}"
        ) from None
