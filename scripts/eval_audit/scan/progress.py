"""One line of progress on standard error, where that is a terminal."""

import os
import time
from contextlib import suppress

_INTERVAL = 0.25


class ProgressLine:
    def __init__(self, total: int | None) -> None:
        self.total, self.done = total, 0
        self.started = self.shown = time.monotonic()
        self.enabled = os.isatty(2)

    def advance(self, size: int) -> None:
        self.done += size
        if not self.enabled or not self.done or (now := time.monotonic()) - self.shown < _INTERVAL:
            return
        self.shown = now
        rate = self.done / (now - self.started)
        line = f"scanned {self.done / 1e6:,.0f} MB at {rate / 1e6:,.1f} MB/s"
        if self.total:
            minutes, seconds = divmod(round(max(0, self.total - self.done) / rate), 60)
            line += f", {min(1, self.done / self.total):.0%}, {minutes}:{seconds:02} left"
        self._show(line)

    def clear(self) -> None:
        if self.shown != self.started:
            self._show("")

    def _show(self, line: str) -> None:
        with suppress(OSError):
            os.write(2, f"\r{line:70}\r".encode())
