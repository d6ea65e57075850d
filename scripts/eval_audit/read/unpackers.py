"""The command that pipes in files which another program must unpack."""

import os
import shlex

from ..errors import NeedsPipe

_SKILL = os.path.normpath(os.path.join(os.path.abspath(__file__), *[os.pardir] * 4))


def piped(error: NeedsPipe, files: str, arguments: str) -> str:
    """`files` and `arguments` are already quoted for a shell."""
    unpacker = _python("examples/parquet_to_jsonl.py") if error.is_parquet else "zstd -dc"
    program = _python("scripts/check.py") if _has("scripts/check.py") else "eval-audit"
    return f"{error.cause}; pipe it in: {unpacker} {files} | {program} {arguments}"


def piped_from_folder(error: NeedsPipe) -> str:
    folder, extension = os.path.dirname(error.name), os.path.splitext(error.name)[1]
    alike = os.path.join(shlex.quote(folder), "*" + shlex.quote(extension))
    return piped(error, alike if folder and extension else shlex.quote(error.name), "--corpus - ...")


def _has(name: str) -> bool:
    return os.path.isfile(os.path.join(_SKILL, name))


def _python(name: str) -> str:
    path = os.path.join(_SKILL, name) if _has(name) and os.getcwd() != _SKILL else name
    return shlex.join(["python3", path])
