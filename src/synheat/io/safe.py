"""Atomic output: files are written in a hidden staging folder, and then moved into place."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from synheat.errors import OptionError


def refuse_existing(path: Path) -> None:
    """Refuse a name that is taken. Call it before long work, or before the first of several files."""
    if os.path.lexists(path):
        raise OptionError(f"{path} exists already, and is left as it is. Choose another name, or remove it first.")


def remove_if_empty(folders: Iterable[Path]) -> None:
    """Remove those of the folders that hold nothing."""
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


@contextmanager
def existing(folder: Path) -> Iterator[None]:
    """Make a folder for the block. It is removed again if it is left empty, as are parents that were made."""
    missing = [one for one in (folder, *folder.parents) if not one.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        remove_if_empty(missing)


@contextmanager
def staging(folder: Path, prefix: str = ".synheat-") -> Iterator[Path]:
    """A hidden folder within ``folder``, which is removed afterwards.

    It is not made by `tempfile`: on Windows, files keep that folder's owner-only permissions when moved out of it.
    """
    stage = folder / f"{prefix}{os.urandom(4).hex()}"
    with existing(folder):
        stage.mkdir()
        try:
            yield stage
        finally:
            shutil.rmtree(stage, ignore_errors=True)


@contextmanager
def synced_file(path: Path, errors: str = "strict") -> Iterator[TextIO]:
    """A UTF-8 stream to a new file, which is flushed to the disk when the block ends."""
    with path.open("x", encoding="utf-8", errors=errors, newline="") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def _staged(path: Path) -> Iterator[Path]:
    """Where to write what will be moved to ``path``, which must not exist."""
    refuse_existing(path)
    try:
        with staging(path.parent) as stage:
            yield stage / path.name
    except OSError as error:
        raise OptionError(f"{path} cannot be written: {error.strerror or error}. Choose another place.") from None


@contextmanager
def new_file(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """A UTF-8 stream whose text appears at ``path`` once the block has ended without an error."""
    path = Path(path)
    with _staged(path) as staged:
        with synced_file(staged) as stream:
            yield stream
        try:
            os.link(staged, path)  # unlike a rename, this fails if the name has been taken meanwhile
        except OSError:  # that, or a disk without hard links
            refuse_existing(path)
            staged.rename(path)


@contextmanager
def new_folder(path: str | os.PathLike[str]) -> Iterator[Path]:
    """An empty folder whose files appear at ``path`` together, once the block has ended without an error."""
    path = Path(path)
    with _staged(path) as staged:
        staged.mkdir()
        yield staged
        refuse_existing(path)
        staged.rename(path)
