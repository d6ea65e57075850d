"""The failures that the user can do something about."""


class InputError(Exception):
    """Bad input. The message names the file, the place and the cause."""


class Unreadable(InputError):
    """A file, or the rest of one, cannot be read. A corpus scan notes this and goes on."""

    def __init__(self, name: str, reason: str) -> None:
        self.name, self.reason = name, reason

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"


class CannotOpen(Unreadable):
    def __init__(self, name: str, error: OSError) -> None:
        super().__init__(name, f"cannot be opened ({error.strerror})")


class NeedsPipe(Unreadable):
    """Parquet or zstd, which another program must unpack."""

    def __init__(self, name: str, is_parquet: bool) -> None:
        self.is_parquet = is_parquet
        self.cause = "Parquet is not read directly" if is_parquet else "zstd needs Python 3.14"
        super().__init__(name, f"{self.cause}; convert it first")
