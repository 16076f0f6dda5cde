"""The rows of a NEXUS MATRIX: wrapped or interleaved, and each exactly as long as the file says."""

from __future__ import annotations

import re
import string
from collections import deque
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from synheat.errors import InputError
from synheat.io import limits
from synheat.io.nexus_blocks import QUOTED, key, unquoted
from synheat.io.raw import Options
from synheat.io.spellings import SEVERAL

POLYMORPHIC = "\x01"
"""Stands for a cell with several states."""
_NAME = re.compile(rf'\s*({QUOTED}|"[^"]*"|\S+)')
_SET = re.compile(r"[({]([^(){}]*)[)}]")


def _one_symbol(found: re.Match[str]) -> str:
    members = set(found[1]) - set(" ,\t")
    return members.pop() if len(members) == 1 else POLYMORPHIC


@dataclass
class Matrix:
    """Reads ``count`` rows of ``width`` symbols under the settings of a FORMAT command."""

    name: str
    form: dict[str, str]
    count: int | None
    width: int
    noun: str

    def _cased(self, text: str) -> str:
        return text if "RESPECTCASE" in self.form else text.upper()

    def _setting(self, what: str, default: str) -> str:
        symbol = self._cased(self.form.get(what, default))
        if len(symbol) > 1 or not symbol.isascii():
            raise InputError(f"{self.name}: {what}={symbol[:20]} is not one plain symbol. Mend the FORMAT line.")
        return symbol

    @cached_property
    def symbols(self) -> str:
        """The states' symbols, in the order of their labels."""
        declared = "".join(self._cased(self.form.get("SYMBOLS", "")).split())
        spelled = re.sub(r"(\w)~(\w)", lambda ends: _between(ends[1], ends[2]), declared[:500])
        return "".join(dict.fromkeys(filter(str.isascii, spelled + string.digits)))

    @cached_property
    def gap(self) -> str:
        return self._setting("GAP", "" if "-" in self.symbols else "-")

    def spelled(self, symbol: str) -> str:
        """A symbol as a state. States are told apart in any case, so a small letter that counts is marked."""
        return f"{symbol}'" if symbol.islower() and symbol.upper() in self.symbols else symbol

    def special(self, options: Options) -> dict[str, str]:
        """The text for each symbol that is no state, or that the user has given a meaning."""
        words = {self.gap: "undefined", "?": "?", self._setting("MISSING", "?"): "?", POLYMORPHIC: SEVERAL}
        return words | {self._cased(token): token for token in (*options.unknown, *options.undefined)}

    @cached_property
    def _equated(self) -> dict[int, str]:
        """What each symbol of EQUATE stands for. Their case always counts."""
        text = _SET.sub(_one_symbol, self.form.get("EQUATE", ""))
        return {ord(symbol): meaning for symbol, meaning in re.findall(r"(\S)\s*=\s*(\S)", text)}

    def _cells(self, text: str) -> str:
        return self._cased("".join(_SET.sub(_one_symbol, text).split()).translate(self._equated))

    @cached_property
    def _allowed(self) -> dict[int, None]:
        """For `str.translate`, to leave only what is no symbol."""
        others = "".join(self.special(Options())) + self._setting("MATCHCHAR", "")
        return dict.fromkeys(map(ord, self.symbols + others))

    def read(self, text: str) -> tuple[list[str], NDArray[np.uint8]]:
        """The rows' names (empty under NOLABELS), and their symbols as bytes."""
        text = re.sub(r"[({][\w\s,]*+[)}]", lambda found: " ".join(found[0].split()), text)  # a set may be wrapped
        lines = deque(line for line in text.splitlines() if line.strip())
        if lines and lines[-1].strip().upper() in ("END", "ENDBLOCK"):  # the matrix lacks its own semicolon
            lines.pop()
        rows = self._interleaved(lines) if "INTERLEAVE" in self.form else self._sequential(lines)
        seen = set()
        for k, (label, cells) in enumerate(rows, 1):
            where = f"{self.name}: {self.noun} {label[:40] or k}"
            if label in seen and label and self.noun == "taxon":
                raise InputError(
                    f"{where} has two rows. Remove one or, if the matrix comes in parts, add INTERLEAVE."
                )
            seen.add(label)
            if strange := cells.translate(self._allowed):
                raise InputError(
                    f"{where} has the symbol {strange[0]!r}, which SYMBOLS does not list. "
                    "Add it there, or put a name that has spaces in single quotes."
                )
            if len(cells) != self.width:
                raise InputError(
                    f"{where} has {len(cells):,} states, but DIMENSIONS says {self.width:,}. Mend one of them."
                )
        if not rows or len(rows) != (self.count or len(rows)):
            last = f", the last being {rows[-1][0][:40]}" if rows and rows[-1][0] else ""
            raise InputError(
                f"{self.name}: the matrix has {len(rows):,} rows{last}, "
                f"but DIMENSIONS says {self.count or 'nothing'}. Mend one of them."
            )
        joined = "".join(cells for _, cells in rows).encode("ascii")
        symbols = np.frombuffer(joined, dtype=np.uint8).reshape(len(rows), self.width)
        if match := self._setting("MATCHCHAR", ""):
            symbols = np.where(
                symbols == ord(match), symbols[:, :1] if self.noun != "taxon" else symbols[0], symbols
            )
        return [label for label, _ in rows], symbols

    def _named(self, line: str) -> tuple[str, str]:
        found = _NAME.match(line) if "LABELS" in self.form else None
        return (unquoted(found[1]), line[found.end() :]) if found else ("", line)

    def _interleaved(self, lines: deque[str]) -> list[tuple[str, str]]:
        rows: dict[str | int, tuple[str, list[str]]] = {}
        for k, line in enumerate(lines):
            label, rest = self._named(line)
            _, parts = rows.setdefault(key(label) or k % (self.count or len(lines)), (label, []))
            parts.append(self._cells(rest))
        return [(label, "".join(parts)) for label, parts in rows.values()]

    def _take(self, text: str, count: int, lines: deque[str]) -> str:
        """A line's cells. If another row follows ``count`` of them, it is put back among the lines."""
        cells = self._cells(text)
        if len(cells) > count:
            own = re.match(rf"(?:\s*(?:{_SET.pattern}|\S)){{{count}}}+(?=\s+\S)", text)
            # A few symbols too many are a fault of this row, and no name.
            if own and (len(cells) >= count + self.width or cells.translate(self._allowed)):
                lines.appendleft(text[own.end() :])
                return self._cells(own[0])
        return cells

    def _sequential(self, lines: deque[str]) -> list[tuple[str, str]]:
        rows: list[tuple[str, str]] = []
        while lines:
            label, rest = self._named(lines.popleft())
            cells = self._take(rest, self.width, lines)
            while lines and len(cells) < self.width:
                more = self._take(lines.popleft(), self.width - len(cells), lines)
                if more.translate(self._allowed) or len(cells) + len(more) > self.width:
                    return [*rows, (label, cells)]  # the row is too short, which is told
                cells += more
            rows.append((label, cells))
            limits.check(self.name, len(rows), limits.LANGUAGES, "rows or more")
        return rows


def _between(first: str, last: str) -> str:
    """The symbols of a range such as ``A~F``."""
    return "".join(map(chr, range(ord(first), min(ord(last), 126) + 1)))
