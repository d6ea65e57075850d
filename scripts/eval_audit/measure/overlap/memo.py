"""Results that are worth keeping, in bounded memory."""

from collections.abc import Callable


class Memo[Key, Value](dict[Key, Value]):
    """Forgets everything when the sizes of its values pass the limit."""

    def __init__(self, limit: int) -> None:
        self.limit, self.size = limit, 0

    def keep(self, key: Key, value: Value, size: int) -> Value:
        self.size += size
        if self.size > self.limit:
            self.clear()
            self.size = size
        self[key] = value
        return value


class Remembered[Key, Value](Memo[Key, Value]):
    """Looking up a key gives the function's result for it. `size_of` weighs a key."""

    def __init__(
        self, function: Callable[[Key], Value], limit: int, size_of: Callable[[Key], int] = lambda _: 1
    ) -> None:
        super().__init__(limit)
        self.function, self.size_of = function, size_of

    def __missing__(self, key: Key) -> Value:
        return self.keep(key, self.function(key), self.size_of(key))
