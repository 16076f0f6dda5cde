"""Results to standard output; notes and progress to standard error."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from synheat import runtime
from synheat.cli.escaping import printable
from synheat.keywords import as_flags

if TYPE_CHECKING:
    from synheat.result import Columns

_quiet = ContextVar("quiet", default=False)


def is_quiet() -> bool:
    return _quiet.get()


def note(*lines: str) -> None:
    """Tell the user something beside the result, unless --quiet."""
    if not is_quiet():
        with suppress(BrokenPipeError):  # nobody is reading, which is no reason to stop the work
            for line in lines:
                print(printable(as_flags(line)), file=sys.stderr, flush=True)


@contextmanager
def notes(*, quiet: bool) -> Iterator[None]:
    """Show notes and progress inside the block, or neither."""
    token = _quiet.set(quiet)
    try:
        with runtime.listening(lambda message: note(f"{message} ...")):
            yield
    finally:
        _quiet.reset(token)


def result(found: Any, *, brief: Sequence[str] = ()) -> None:
    """Print a result's notes, and then its columns: on a terminal only the ``brief`` ones, if any are named."""
    note(*found.notes)
    columns = found.columns()
    show({name: columns[name] for name in brief} if brief and sys.stdout.isatty() else columns)


def show(columns: Columns, *, first: Sequence[bool] = ()) -> None:
    """Print a result: CSV to a file or pipe; on a terminal a table, with the rows marked ``first`` on top."""
    if sys.stdout.isatty():
        from synheat.cli.terminal import table_lines

        print("\n".join(table_lines(columns, first, shutil.get_terminal_size().columns)))
    else:
        from synheat.io.tidy import write_csv

        write_csv(columns, sys.stdout)
