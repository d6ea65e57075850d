"""This run's own command line, changed to pipe in a file that another program must unpack."""

import os
import shlex

from ..errors import NeedsPipe
from ..files import STDIN
from ..read.unpackers import piped


def pipe_advice(error: NeedsPipe, arguments: list[str]) -> str:
    """Corpus files of the same kind beside it are piped too."""
    if error.name == STDIN:
        return f"{STDIN}: {error.cause}; give the file by name, and the error will show how to pipe it in"
    words = [word for given in arguments for word in (given.split("=", 1) if given[:2] == "--" else [given])]
    start, extension = words.index(error.name), os.path.splitext(error.name)[1]
    end = start + 1
    if extension and [word for word in words[:start] if word[:2] == "--"][-1:] == ["--corpus"]:
        while words[start - 1].endswith(extension):
            start -= 1
        while end < len(words) and words[end].endswith(extension):
            end += 1
    rest = shlex.join([*words[:start], "-", *words[end:]])
    return f"{error.name}: {piped(error, shlex.join(words[start:end]), rest)}"
