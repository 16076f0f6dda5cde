"""Which rows of a wide table are languages, going by their cells and never by their place."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from synheat.errors import InputError, OptionError, not_found
from synheat.io.columns import value_columns
from synheat.io.grid import BLANK, Grid, clean
from synheat.io.headings import ABOUT, CORNER, NAMING, NOTES, is_remark, is_total, role
from synheat.io.raw import Choices
from synheat.io.spellings import Kind, Kinds, is_numbering, plain

LANGUAGE, LABELS, DESCRIPTIONS, OTHER = ROLES = "language", "header", "description", "ignore"
_TYPE = re.compile(r"<\w{3}>|binary|bool(ean)?|logical|factor|categorical|nominal|int(eger)?|numeric|string", re.I)
_NUMBER = re.compile(r"-?\d*[.,]?\d+ ?%?")


def chosen_rows(choices: Choices, grid: Grid, *roles: str) -> dict[int, str]:
    """Those of the roles that ``rows=`` gives, by position. A row is named by its number or by one of its cells."""
    given: dict[int, str] = {}
    for name, word in choices:
        if word in roles:
            code = grid.words.index(clean(name)) if clean(name) in grid.words else -1
            found = grid.lines == int(name) if name.isdecimal() else (grid.codes == code).any(axis=1)
            if not found.any():
                raise OptionError(
                    f"{grid.name} has nothing called {name!r} to read as {word}. Check the name or number."
                )
            given |= dict.fromkeys(np.flatnonzero(found).tolist(), word)
    return given


def check_row_roles(choices: Choices) -> None:
    """Refuse a role that no language's row could have."""
    for _, word in choices:
        if word not in ROLES:
            raise OptionError(not_found("role, for what could be a language,", word, ROLES))


@dataclass(frozen=True)
class Rows:
    """The rows under a header. ``unit`` is what the file calls one: transposed, it is a column."""

    body: Grid
    header: list[str]
    roles: list[str]
    kind: Kinds
    unit: str

    @cached_property
    def _cells(self) -> NDArray[np.int32]:
        return self.body.codes[:, [not one for one in self.roles]]

    @cached_property
    def _marked(self) -> NDArray[np.bool_]:
        """The parameters whose states are mostly yes, no or a digit."""
        return value_columns(self._cells, self.kind)

    @cached_property
    def _usual(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """The cells that are a mark or a recurring category, and the parameters in which nearly all are."""
        usual = (self.kind[self._cells] < Kind.OTHER) & (self._cells != BLANK)
        regular = self._marked.copy()
        for j in np.flatnonzero(~self._marked):
            codes, at, counts = np.unique(self._cells[:, j], return_inverse=True, return_counts=True)
            usual[:, j] |= ((counts > 1) & (codes != BLANK))[at]
            regular[j] = 3 * np.count_nonzero(codes) <= counts[codes != BLANK].sum() > 0
        return usual, regular

    @cached_property
    def _digits(self) -> NDArray[np.bool_]:
        """The cells that are a digit above 1."""
        return self.kind[self._cells] == Kind.DIGIT

    @cached_property
    def _alone_with_digits(self) -> NDArray[np.bool_]:
        rows = self._digits.any(axis=1)
        return rows & (rows.sum() == 1)

    @cached_property
    def _counts(self) -> NDArray[np.intp]:
        return self._digits.sum(axis=0)

    @cached_property
    def _sums(self) -> NDArray[np.intp]:
        return np.isin(self.kind[self._cells], (Kind.YES, Kind.PLUS)).sum(axis=0)

    @cached_property
    def names(self) -> list[str]:
        """Each row's name, or nothing."""
        codes = np.zeros(len(self.body.codes), dtype=np.int32)
        for wanted in ("first", "name", "id", "label", "row numbers", "glottocode", "iso")[::-1]:
            for j in (j for j, one in enumerate(self.roles) if one == wanted):
                if wanted != "row numbers" or role(self.header[j]) in NAMING:
                    codes = np.where(self.body.codes[:, j] != BLANK, self.body.codes[:, j], codes)
        return self.body.text(codes)

    def label(self, i: int) -> str:
        """A row's name, or else its first text."""
        return self.names[i] or next(filter(None, self.body.text(self.body.codes[i])), "")

    def classified(self, given: dict[int, str]) -> list[str]:
        """The role of each row."""
        (usual, _), filled, names = self._usual, self.body.filled(), self.names
        values = np.count_nonzero(self._cells, axis=1)
        # Only a row with an odd name, or with few of the usual cells, needs a closer look.
        odd = (2 * usual.sum(axis=1) <= values) | (filled <= 2) | self._alone_with_digits
        roles, headings = [LANGUAGE] * len(names), set(self.header)
        for i, name in enumerate(names):
            if i in given:
                roles[i] = given[i]
            elif (
                odd[i] or len(name) < 2 or is_total(name) or role(name) or ABOUT.fullmatch(name) or name in headings
            ):
                roles[i] = self._role(i)
        # After an empty row at the foot, a block of bare texts is a footer, unless the whole file is double-spaced.
        has_values = usual.any(axis=1) | (filled > 2)
        for i in np.flatnonzero(~has_values & (values > 0)).tolist():
            has_values[i] = " " not in self.body.words[self._cells[i].max()]
        last = max((i for i in np.flatnonzero(has_values).tolist() if roles[i] == LANGUAGE), default=0)
        gaps = np.flatnonzero(np.diff(self.body.lines) > 1)
        if (gaps >= last).any() and 2 * (gaps < last).sum() <= last:
            start = gaps[gaps >= last][0] + 1
            roles[start:] = [given.get(i, OTHER) for i in range(start, len(roles))]
        return roles

    def _role(self, i: int) -> str:
        row, name, label = self.body.text(self.body.codes[i]), self.names[i], self.label(i)
        filled, texts = self._cells[i] != BLANK, [word for word in row if word]
        cells, usual = self.body.text(self._cells[i, filled]), int(self._usual[0][i].sum())
        unnamed = not name and any(self.names)
        if row == self.header or is_total(label) or self._is_summary(i, named=role(label) == "total"):
            return OTHER
        if is_remark(label) and not usual and (len(texts) == 1 or 2 * len(texts) <= len(row) + 1):
            return OTHER
        if len(texts) == 2 < len(row) and name and len(name) == 1 < len(texts[1]) - 2 and not name.isalpha():
            return OTHER  # a symbol and its meaning
        if self._has_letters(i, texts) or (len(cells) > 1 and not usual and all(map(_TYPE.fullmatch, cells))):
            return OTHER  # each column's type
        is_parameter = name and (name, "") in zip(self.header, self.roles, strict=True)  # as in a key
        if ABOUT.fullmatch(name):
            return DESCRIPTIONS if 2 * len(set(cells)) > len(filled) > usual else OTHER
        if (role(name) == "aside" or NOTES.search(name) or is_parameter) and 2 * usual <= len(cells):
            return OTHER
        if unnamed or (role(name) in (*CORNER, "description") and cells):
            if 2 * usual <= len(cells) or (len(cells) > 2 and is_numbering(cells) and self._marked.all()):
                return LABELS if 2 * len(cells) > len(filled) else OTHER
            return LANGUAGE
        return self._role_of_unusual(i, label) if 4 * usual < len(cells) else LANGUAGE

    def _has_letters(self, i: int, texts: list[str]) -> bool:
        """Whether a row has a letter for each column's type, as in m, m, f, f. Elsewhere f would be false."""
        letters = [word for word in texts if len(word) == 1 and word.isalpha()]
        if self.names[i] not in letters or 4 * len(letters) <= 3 * len(texts) or len(texts) < 3:
            return False
        has_them = np.isin(self._cells, np.setdiff1d(self._cells[i], [BLANK])).any(axis=1)
        return letters.count(self.names[i]) > 2 or bool(has_them.sum() == 1 < len(self.names) - 3)

    def _is_summary(self, i: int, *, named: bool) -> bool:
        """Whether a row has the sums of the columns, or large numbers and shares where others have yes and no."""
        words = list(map(plain, self.body.text(self._cells[i, self._marked])))
        numbers = np.array(
            [len(word.lstrip("-")) > 1 and bool(_NUMBER.fullmatch(word)) for word in words], dtype=bool
        )
        is_count = (self._counts > self._digits[i])[self._marked]
        if (named and numbers.any()) or (2 * (numbers & ~is_count).sum() > len(words) and len(set(words)) > 1):
            return True
        sums = self._sums[self._marked] - np.array([word == "1" for word in words], dtype=int)
        enough = named or (len(words) > 2 and self._alone_with_digits[i])
        return bool(enough and sums.max(initial=0) > 1 and words == list(map(str, sums)))

    def _role_of_unusual(self, i: int, label: str) -> str:
        """A named row with next to none of the usual cells is a language, unless it has words all along."""
        usual, regular = self._usual
        strange = (self._cells[i] != BLANK) & ~usual[i]
        words = self.body.text(self._cells[i, strange & self._marked])
        phrases = len(set(words)) == self._marked.sum() > 1 and all(" " in word for word in words)
        if phrases or len(set(words)) > max(4, self._marked.sum() / 2):
            return DESCRIPTIONS
        if 4 * (strange & regular).sum() >= 3 * regular.sum() > 6:
            row = label if self.names.count(label) == 1 and not label.isdecimal() else str(self.body.lines[i])
            raise InputError(
                f"{self.body.name}: {self.unit} {self.body.lines[i]} ({label[:30]}) has none of the states that "
                f"the other {self.unit}s have, so it may be no language. "
                f"Add `{self.unit}s={ {row: 'language'} }` or `{self.unit}s={ {row: 'ignore'} }`."
            )
        return LANGUAGE
