"""Results that are worth keeping, in bounded memory."""

from typing import TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Memo(dict[_Key, _Value]):
    """Forgets everything when the sizes of its values pass the limit."""

    def __init__(self, limit: int) -> None:
        self.limit, self.size = limit, 0

    def keep(self, key: _Key, value: _Value, size: int) -> _Value:
        self.size += size
        if self.size > self.limit:
            self.clear()
            self.size = size
        self[key] = value
        return value
