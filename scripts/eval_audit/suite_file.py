"""The suite file, which names each benchmark and says where its items are."""

from typing import Annotated, TypedDict

from .shapes import Entries, Key, Rule, number

_Text = Annotated[
    str,
    Rule(
        "non-empty text",
        lambda value: value if type(value) is str and value.strip() else None,
        type="string",
        minLength=1,
    ),
]


def _as_names(value: object) -> list[str] | None:
    names = [value] if isinstance(value, str) else value
    return (
        names if type(names) is list and names and all(type(name) is str and name for name in names) else None
    )


_Names = Annotated[
    list[str],
    Rule("a name or a list of names", _as_names, type=["string", "array"], items={"type": "string"}),
]


class SuiteEntry(TypedDict):
    name: Annotated[_Text, Key("the benchmark's name in the report", required=True)]
    files: Annotated[_Names, Key("its files or folders, relative to the suite file", required=True)]
    questionField: Annotated[_Names | None, Key("as --question-field")]
    choicesField: Annotated[_Names | None, Key("as --choices-field")]
    answerField: Annotated[_Names | None, Key("as --answer-field")]
    passageField: Annotated[_Names | None, Key("as --passage-field")]
    idField: Annotated[_Names | None, Key("as --id-field")]
    filter: Annotated[_Text | None, Key("as --filter")]


class SuiteFile(TypedDict):
    formatVersion: Annotated[int | None, number(1, 1, whole=True), Key("the version of this file's format")]
    benchmarks: Annotated[
        list[SuiteEntry],
        Entries(non_empty=True, unique="name"),
        Key("in the order of the report", required=True),
    ]
