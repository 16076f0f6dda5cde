"""A table's cells as numbers: the vectors that the paper measures and projects."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from synheat.errors import OptionError, counted, not_found
from synheat.result import Array
from synheat.table import UNDEFINED, Table

POINTS = ("parameters", "languages")


@dataclass(frozen=True, eq=False)
class Coding:
    """A vector for each point: ``vectors[i, k]`` belongs to ``names[i]`` and ``features[k]``.

    A parameter with more than two states stands as one yes-or-no parameter a state, named ``ID=state``.
    """

    names: tuple[str, ...]
    features: tuple[str, ...]
    vectors: Array
    of: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class BinaryColumns:
    """A table as yes-or-no columns, a row for each language. A blank cell is neither plus nor minus."""

    names: tuple[str, ...]
    owners: Array
    """The position in the table of each column's parameter."""
    plus: Array
    minus: Array
    step: int
    """How far plus lies from minus in the paper's coding: 2 if the table has undefined cells, else 1."""
    multistate: int
    """How many parameters were split."""

    @property
    def coding_note(self) -> str:
        if self.step == 2:
            return "Cells are coded +1 for plus, -1 for minus, and 0 for undefined and unknown."
        return "Cells are coded 1 for plus, 0 for minus, and 0.5 for unknown."

    @property
    def split_notes(self) -> tuple[str, ...]:
        if not self.multistate:
            return ()
        which = counted(self.multistate, "parameter")
        return (f"Split {which} with more than two states into one column a state, named ID=state.",)


def check_points(of: str) -> None:
    """Refuse anything but ``parameters`` and ``languages``."""
    if of not in POINTS:
        raise OptionError(f"`of=`: {not_found('kind of point', str(of), POINTS)}")


def split_states(table: Table) -> BinaryColumns:
    """One column for a parameter with two states, the second being plus; else one for each state that occurs.

    >>> split_states(Table.from_codes([[1, 0], [0, 2]])).names
    ('P1', 'P2=0', 'P2=2')
    """
    names: list[str] = []
    states: list[int] = []
    owners = []
    for j, parameter in enumerate(table.parameter_info):
        if len(parameter.states) <= 2:
            own = {parameter.id: max(len(parameter.states) - 1, 0)}
        else:
            present = [code for code in np.unique(table.cells[:, j]).tolist() if code >= 0]
            own = {f"{parameter.id}={parameter.states[code]}": code for code in present} or {parameter.id: 0}
        names += own
        states += own.values()
        owners += [j] * len(own)
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise OptionError(f"{table.source.name}: {twice} names both a parameter and another's state. Rename one.")
    cells = table.cells if len(owners) == table.shape[1] else table.cells.take(owners, axis=1)
    plus = cells == np.array(states, dtype=np.int8)
    step = 2 if table.cells.min() == UNDEFINED else 1
    multistate = sum(len(parameter.states) > 2 for parameter in table.parameter_info)
    return BinaryColumns(tuple(names), np.array(owners), plus, (cells >= 0) ^ plus, step, multistate)


def coded(table: Table, *, of: str = "parameters") -> Coding:
    """The paper's vectors: 1, 0 and 0.5 for unknown; or, if any cell is undefined, +1, -1 and 0 for both blanks.

    >>> coded(Table.from_codes([[1, 0], [-1, 1]]), of="languages").vectors.tolist()
    [[1.0, 0.0], [0.5, 1.0]]
    """
    check_points(of)
    split = split_states(table)
    signs = split.plus.view(np.int8) - split.minus.view(np.int8)
    names, features = table.languages, split.names
    if of == "parameters":
        signs, names, features = signs.T, features, names
    vectors = np.array(signs, dtype=np.float64, order="C")
    if split.step == 1:
        vectors += 1
        vectors /= 2
    return Coding(names, features, vectors, of, (split.coding_note, *split.split_notes))
