"""Targets in one block of bytes, for forked workers.

Reading an object changes its reference count, so a worker soon has its own copy of every page of targets.
"""

import marshal
from array import array
from collections.abc import Sequence
from typing import Any, cast

from ...evidence import Item
from .memo import Remembered
from .targets import Target

_REMEMBERED_BYTES = 2**20
_PAGE = 4096


def _pack(target: Target) -> bytes:
    item = target.item._replace(passage="", excerpt=None, row=None)[:] if target.role == "item" else ()
    return marshal.dumps(target._replace(passage=b"", item=cast(Item, item))[:])


class PackedTargets(Sequence[Target]):
    def __init__(self, targets: Sequence[Target]) -> None:
        # Passages stay as they are: they are few, and many targets share one.
        self._passages = [target.passage for target in targets]
        self._item_passages = [target.item.passage for target in targets]
        # So do long targets: only the first page of each is copied.
        self._long = {at: target for at, target in enumerate(targets) if len(target.asked) > _PAGE}
        self._data, self._ends = bytearray(), array("Q", [0])
        for number, target in enumerate(targets):
            if number not in self._long:
                self._data += _pack(target)
            self._ends.append(len(self._data))
        self._unpacked = Remembered(self._unpack, _REMEMBERED_BYTES, self._size)

    def __len__(self) -> int:
        return len(self._passages)

    def __getitem__(self, number: Any) -> Any:
        return self._long.get(number) or self._unpacked[number]

    def _size(self, number: int) -> int:
        return self._ends[number + 1] - self._ends[number]

    def _unpack(self, number: int) -> Target:
        bare = Target(*marshal.loads(self._data[self._ends[number] : self._ends[number + 1]]))
        item = Item(*bare.item)._replace(passage=self._item_passages[number]) if bare.item else None
        return bare._replace(passage=self._passages[number], item=item or self[bare.owner].item)
