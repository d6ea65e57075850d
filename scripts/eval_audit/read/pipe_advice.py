"""The command line that pipes in a file which another program must unpack."""

import os
import shlex
import sys

_SKILL = os.path.normpath(os.path.join(os.path.abspath(__file__), *[os.pardir] * 4))


def parquet_converter() -> list[str]:
    return ["python3", _from_here("examples/parquet_to_jsonl.py")]


def pipe_command(unpacker: list[str], path: str, flag: str) -> str:
    """This run's own command where it names the file, with the files of that kind beside it piped too."""
    arguments = sys.argv[1:]
    program = ["python3", _from_here("scripts/check.py")] if _has("scripts/check.py") else ["eval-audit"]
    folder, extension = os.path.dirname(path), os.path.splitext(path)[1]
    if path not in arguments:  # it was met in a folder
        files = (
            os.path.join(shlex.quote(folder), "*" + shlex.quote(extension))
            if folder and extension
            else shlex.quote(path)
        )
        return f"{shlex.join(unpacker)} {files} | {shlex.join([*program, flag])} - ..."
    start = arguments.index(path)
    end = start + 1
    if flag == "--corpus" and extension:
        while start and arguments[start - 1].endswith(extension):
            start -= 1
        while end < len(arguments) and arguments[end].endswith(extension):
            end += 1
    command = [*program, *arguments[:start], "-", *arguments[end:]]
    return f"{shlex.join([*unpacker, *arguments[start:end]])} | {shlex.join(command)}"


def _has(name: str) -> bool:
    return os.path.isfile(os.path.join(_SKILL, name))


def _from_here(name: str) -> str:
    return os.path.join(_SKILL, name) if _has(name) and os.getcwd() != _SKILL else name
