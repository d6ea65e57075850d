"""Each corpus file's tally, kept under a hash of the file and of all else that decides it."""

import hashlib
import json
import os
from concurrent.futures import ThreadPoolExecutor

from ..errors import InputError
from ..evidence import Place
from ..files import save_text, suffix
from ..matcher import Matcher
from ..measure.overlap.tally import Removal, Tally
from ..read.corpus.listing import CorpusFile
from ..version import __version__
from .saved_tally import digest_of, identity_of, restored_tally, saved_tally
from .work import Listed

FORMAT_VERSION = 1
_BLOCK = 2**20


class Cache:
    def __init__(self, folder: str, matcher: Matcher, removing: int) -> None:
        self.folder = folder
        self.job = digest_of([FORMAT_VERSION, __version__, identity_of(matcher), removing])
        self.entries: dict[int, tuple[str, CorpusFile, object]] = {}  # a file's entry, itself and its state
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise InputError(f"--cache: {folder} cannot be written ({error.strerror})") from None

    def load(self, files: list[Listed], threads: int) -> tuple[Tally, list[Listed]]:
        """The tally of the files that it has, and the others."""
        tally, missing = Tally(), []
        with ThreadPoolExecutor(threads) as pool:
            for entry, found in zip(files, pool.map(self._load, files)):
                tally.merge(found) if found else missing.append(entry)
        return tally, missing

    def save(self, number: int, tally: Tally) -> None:
        """Not where the file changed meanwhile, or could not be read: that may not last."""
        if number not in self.entries or tally.file(number).is_cut_short:
            return
        path, file, state = self.entries[number]
        if _state(file) == state:
            content = saved_tally(tally) | {"removals": tally.removals}
            check = digest_of([os.path.basename(path), content])
            save_text(
                path, [json.dumps({"formatVersion": FORMAT_VERSION, "sha256": check, "content": content})]
            )

    def _load(self, entry: Listed) -> Tally | None:
        number, file, _ = entry
        # A pointer's meaning depends on the file beside it.
        if file.size is None or suffix(file.name) == "dvc":
            return None
        try:
            state, digest = _state(file), hashlib.sha256()
            with open(file.path, "rb") as stored:
                while block := stored.read(_BLOCK):
                    digest.update(block)
            # A file's name decides its format.
            name = digest_of(
                [self.job, digest.hexdigest(), os.path.basename(file.name), file.path == file.root]
            )
            path = os.path.join(self.folder, f"{name}.json")
            self.entries[number] = path, file, state
            with open(path, "rb") as saved:
                envelope = json.load(saved)
            if envelope["sha256"] != digest_of([os.path.basename(path), content := envelope["content"]]):
                return None
        except OSError, ValueError, LookupError, TypeError, RecursionError:
            return None
        tally = restored_tally(content)
        tally.removals = [Removal(*removal) for removal in content["removals"]]
        return _renumbered(tally, number)


def _state(file: CorpusFile) -> object:
    try:
        status = os.stat(file.path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _renumbered(tally: Tally, number: int) -> Tally:
    """Moves one file's tally to its place in this listing."""

    def moved(place: Place) -> Place:
        return number, place[1], place[2]

    tally.files = {number: tally.files.popitem()[1]}
    tally.canaries = [(moved(place), quote) for place, quote in tally.canaries]
    tally.removals = [removal._replace(place=moved(removal.place)) for removal in tally.removals]
    tally.pairs = {key: found._replace(place=moved(found.place)) for key, found in tally.pairs.items()}
    for item in tally.items.values():
        item.matches = [match._replace(place=moved(match.place)) for match in item.matches]
    return tally
