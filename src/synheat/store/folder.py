"""A folder of results that is replaced whole or not at all, and that the user may keep files in too.

A manifest lists each file of ours with its checksum. Anything else, or anything changed since, is the user's.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from synheat.errors import OptionError, listed
from synheat.io.safe import existing, remove_if_empty, staging, synced_file
from synheat.runtime import progress

_STAGE = ".synheat-unfinished-"
_LOCK = ".synheat-lock"
_WAIT_SECONDS = 600
_NAME = re.compile(r"([\w-]+/)?[\w-]+\.\w+")
_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def _checksum(path: Path) -> str | None:
    """Of a plain file. A link is never ours."""
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@dataclass
class Stage:
    """New files, in a hidden folder until all are written. They are put in place in the order written."""

    path: Path
    checksums: dict[str, str | None] = field(default_factory=dict)

    @contextmanager
    def open(self, name: str) -> Iterator[TextIO]:
        """A UTF-8 stream for the file ``name``, such as ``tables/rules.csv``."""
        path = self.new(name)
        with synced_file(path, errors="backslashreplace") as stream:
            yield stream
        self.checksums[name] = _checksum(path)

    def write(self, name: str, content: str | bytes) -> None:
        """Write a whole file."""
        with self.open(name) as stream:
            if isinstance(content, str):
                stream.write(content)
            else:
                stream.buffer.write(content)

    def new(self, name: str) -> Path:
        return self.path / f"new {name.replace('/', ' ')}"

    def old(self, name: str) -> Path:
        return self.path / f"old {name.replace('/', ' ')}"


class Destination:
    """The files that one ``job`` keeps in a folder. Different jobs can share a folder.

    ``origin`` stands for what the new files are made from, and is kept in the manifest.
    """

    origin = ""

    def __init__(self, folder: str | os.PathLike[str], job: str) -> None:
        if not os.fspath(folder):
            raise OptionError('`folder=` needs a name. For the current folder, give a full stop: `folder="."`')
        self.folder = Path(os.path.expanduser(folder))
        self.manifest = f".synheat-{job}.json"

    def check(self, names: Iterable[str]) -> None:
        """Before long work: refuse a folder that cannot be written, or where one of these names is the user's."""
        with self._locked():
            self._refuse_taken(names, self.ours())

    def recorded(self) -> dict[str, list[str]]:
        """The manifest: each file's checksum, or both the old and the new one if a run was cut off."""
        path = self.folder / self.manifest
        if not os.path.lexists(path):
            return {}
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            files = json.loads(path.read_bytes())["files"]
            if all(_NAME.fullmatch(name) and isinstance(sums, list) for name, sums in files.items()):
                return files
        raise OptionError(
            f"{path}, the list of the files that synheat wrote there, is damaged. "
            "Choose another folder with `folder=`."
        )

    def recorded_origin(self) -> str:
        """The ``origin`` of the files that are there, if it is known."""
        if not self.recorded():
            return ""
        return str(json.loads((self.folder / self.manifest).read_bytes()).get("origin", ""))

    def ours(self) -> dict[str, str]:
        """The files that are still as we wrote them, with their checksums."""
        return {
            name: checksum
            for name, sums in self.recorded().items()
            if not self._blocked(name) and (checksum := _checksum(self.folder / name)) and checksum in sums
        }

    @contextmanager
    def replacing(self) -> Iterator[Stage]:
        """The files written in the block replace our earlier ones, once it has ended without an error."""
        with self._locked():
            self.recorded()
            for leftover in self.folder.glob(_STAGE + "?" * 8):  # of a killed run, as no other has the lock
                shutil.rmtree(leftover, ignore_errors=True)
            with staging(self.folder, _STAGE) as path:
                stage = Stage(path)
                yield stage
                self._commit(stage)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Have the folder to ourselves, once any other run has saved. The system frees a killed run's lock."""
        from filelock import FileLock, Timeout

        nearest = next(one for one in (self.folder, *self.folder.absolute().parents) if os.path.lexists(one))
        if not os.path.isdir(nearest):
            raise OptionError(f"{nearest} is not a folder, and is left as it is. Choose another with `folder=`.")
        lock = FileLock(self.folder / _LOCK, mode=0o666)  # a colleague can take over from a killed run
        with self._explained(), existing(self.folder):
            try:
                lock.acquire(timeout=1)
            except Timeout:
                progress(f"Waiting for another run that is saving to {self.folder}")
                lock.acquire(timeout=_WAIT_SECONDS)
            try:
                yield
            finally:
                with suppress(OSError):  # Windows removes it on release
                    os.unlink(lock.lock_file)
                lock.release()

    def _blocked(self, name: str) -> bool:
        """Whether a file or a link stands where the name's subfolder should be."""
        parent = (self.folder / name).parent
        return parent != self.folder and (parent.is_symlink() or (parent.exists() and not parent.is_dir()))

    def _refuse_taken(self, names: Iterable[str], ours: dict[str, str]) -> None:
        taken = {
            name.partition("/")[0] if self._blocked(name) else name
            for name in names
            if self._blocked(name) or (name not in ours and os.path.lexists(self.folder / name))
        }
        if taken:
            them = "it" if len(taken) == 1 else "them"
            why = f"synheat did not write {them}"
            if taken & self.recorded().keys():
                why = f"you have changed {them} since the last run"
            raise OptionError(
                f"{self.folder} holds {listed(sorted(taken))}, and {why}. Nothing was overwritten. "
                f"Rename or move {them}, or choose another folder with `folder=`."
            )

    def _commit(self, stage: Stage) -> None:
        ours = self.ours()
        # A file that has the right content already is left alone, and stays the user's if it was.
        changed = [name for name, new in stage.checksums.items() if _checksum(self.folder / name) != new]
        self._refuse_taken(changed, ours)
        stale = [name for name in ours if name not in stage.checksums]
        after = {name: [new] for name, new in stage.checksums.items() if name in ours or name in changed}
        during = after | {name: [old, *after.get(name, ())] for name, old in ours.items()}
        head = {"about": "The files that synheat wrote here.", "origin": self.origin}
        for label, files in (("during", during), ("after", after)):
            stage.write(label, json.dumps({**head, "files": files}, indent=1))
        steps = [
            ("during", self.manifest),
            *((name, name) for name in (*stale, *changed)),
            ("after", self.manifest),
        ]

        subfolders = {(self.folder / name).parent for name in (*self.recorded(), *changed)} - {self.folder}
        done: list[tuple[Path, Path]] = []
        with _uninterrupted():
            try:
                for label, name in steps:
                    target = self.folder / name
                    target.parent.mkdir(exist_ok=True)
                    if target.exists():
                        _keep(target, stage.old(label))
                    done.append((stage.old(label), target))
                    if label in stale:
                        target.unlink()
                    else:
                        os.replace(stage.new(label), target)
            except BaseException:
                _undo(done)
                raise
            finally:
                remove_if_empty(subfolders)
                shutil.rmtree(stage.path, ignore_errors=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OptionError(
                f"{self.folder} cannot be written: {error.strerror or error}. Earlier results are as they were. "
                "Make room, close any program that is using the folder, or choose another with `folder=`."
            ) from None


def _keep(path: Path, backup: Path) -> None:
    """A second name for a file, so that it can be put back without ever having been missing."""
    try:
        os.link(path, backup)
    except OSError:  # a disk without hard links
        shutil.copy2(path, backup)


def _undo(done: list[tuple[Path, Path]]) -> None:
    for backup, target in reversed(done):
        with suppress(OSError):  # the file that could not be replaced cannot be put back, and need not be
            if backup.exists():
                os.replace(backup, target)
            elif backup.parent.exists():
                target.unlink()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and requests to stop until the block has ended."""
    held: list[int] = []
    stops = _STOPS if threading.current_thread() is threading.main_thread() else []
    before = {stop: signal.signal(stop, lambda number, _: held.append(number)) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)
        for number in held:
            signal.raise_signal(number)
