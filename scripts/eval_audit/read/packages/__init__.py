"""The only code that needs a package. It is loaded when a file that needs it is met."""

from importlib import import_module
from types import ModuleType

from ...errors import NeedsPackage


def package(module: str, name: str) -> ModuleType:
    """`name` is the file that needs it."""
    try:
        return import_module(module)
    except ImportError:
        needed = module.partition(".")[0]
        raise NeedsPackage(name, f"needs the package {needed}: python3 -m pip install {needed}") from None
