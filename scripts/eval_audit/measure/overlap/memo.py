"""Results that are worth keeping, in bounded memory."""

from collections.abc import Callable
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


class Remembered(Memo[_Key, _Value]):
    """Looking up a key gives the function's result for it. `size_of` weighs a key."""

    def __init__(
        self, function: Callable[[_Key], _Value], limit: int, size_of: Callable[[_Key], int] = lambda _: 1
    ) -> None:
        super().__init__(limit)
        self.function, self.size_of = function, size_of

    def __missing__(self, key: _Key) -> _Value:
        return self.keep(key, self.function(key), self.size_of(key))
