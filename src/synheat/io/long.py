"""The long layout: a row for each language, parameter and value."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from synheat.errors import InputError, OptionError, counted, listed
from synheat.io import limits, metadata
from synheat.io.columns import chosen, no_states, with_given
from synheat.io.grid import BLANK, Grid
from synheat.io.headings import ABOUT, LEVELS, NAMING, is_fact, role
from synheat.io.raw import Choices, Options, RawTable
from synheat.io.spellings import SEVERAL, Kind, Kinds, folded, identity, kinds

_MAX_MERGES = 200


def long_roles(grid: Grid, headings: list[str], kind: Kinds, options: Options) -> list[str] | None:
    """The columns' roles, if the options, the headings or the shape show that each row gives one value."""
    given, body = chosen(options.columns, headings, grid.numbers, strict=False), grid.codes[1:]
    roles = [role(heading) for heading in headings]
    roles = with_given(["" if one in given.values() else one for one in roles], given, headings, grid)

    def different(*columns: int) -> int:
        return len(np.unique(body[:, columns[0]].astype(np.int64) * len(grid.words) + body[:, columns[-1]]))

    def first(wanted: tuple[str, ...]) -> int | None:
        # A bare ID or name is that of the row or the parameter, if another column names the language.
        found = [j for one in wanted for j in range(len(roles)) if roles[j] == one]
        return min(found, key=lambda j: (j not in given, headings[j].casefold() in ("id", "name")), default=None)

    key, parameter, value = first(NAMING), first(("parameter",)), first(("value",))
    unread = [j for j, heading in enumerate(headings) if heading and not roles[j]]
    if key is not None and (value is not None or (parameter is not None and len(unread) == 1)):
        repeats = 1.5 * different(key) <= len(body)
        if value is None and repeats:
            value = unread[0]
        if parameter is None and repeats:  # a column that repeats, but never for one language
            others = (j for j, one in enumerate(roles) if j != key and one in ("", "name", "label", "description"))
            found = [j for j in others if different(j) < len(body) == different(key, j)]
            if len(set(map(different, found))) != 1:
                raise InputError(
                    f"{grid.name} has a row for each value, but no one column that clearly names the parameters. "
                    "Say which does, as in `columns={'NAME': 'parameter'}`."
                )
            parameter = min(
                found, key=lambda j: (kind[body[:, j]].min() < Kind.OTHER, roles[j] != "name", headings[j])
            )
        if parameter is not None and value is not None:
            headed = (
                parameter not in given
                and headings[key].casefold() != "id"
                and (kind[body[:, parameter]] >= Kind.DIGIT).any()
            )
            if repeats or headed or value in given:
                places = {key: "id", parameter: "parameter", value: "value"}
                own = [one in NAMING and different(key) != different(key, j) for j, one in enumerate(roles)]
                return [
                    places.get(j, "" if own[j] or one in places.values() else one) for j, one in enumerate(roles)
                ]
    if "value" in given.values() and not options.transpose:
        raise OptionError("A long table needs the three roles language, parameter and value in `columns=`.")
    if body.shape[1] == 3 and not given and not set(roles[1:]) & {*LEVELS, "area"} and roles[2] not in NAMING:
        are_words = (kind[body[:, 1]] == Kind.OTHER).all()
        if are_words and 2 < 1.5 * max(different(0), different(1)) <= different(0, 1):
            return (
                ["parameter", "id", "value"]
                if roles[0] == "parameter" or roles[1] == "name" or ABOUT.fullmatch(headings[0])
                else ["id", "parameter", "value"]
            )
    return None


def merge_spellings(grid: Grid, roles: list[str]) -> Grid:
    """The grid with names merged that differ only in case or typography, unless both give the same cell."""
    pair = [roles.index("id"), roles.index("parameter")]
    changes: list[str] = []
    for own, other in (pair, pair[::-1]):
        column = grid.codes[:, own]
        counts = np.bincount(column)
        usual: dict[str, int] = {}
        for code in sorted(np.flatnonzero(counts).tolist(), key=lambda code: (-counts[code], grid.words[code])):
            first = usual.setdefault(folded(grid.words[code]), code)
            if first != code and len(changes) < _MAX_MERGES:
                partners = grid.codes[:, other]
                if not np.isin(partners[column == code], partners[column == first]).any():
                    column[column == code] = first
                    changes.append(f"{grid.words[code]!r} as {grid.words[first]!r}")
    return (
        grid.with_notes(f"Read {listed(changes)}. To keep them apart, add `match_case=True`.") if changes else grid
    )


def _first_occurrences(column: NDArray[np.int32], words: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The row where each distinct word first stands, and each row's word as a position among those."""
    first = np.full(words, len(column))
    np.minimum.at(first, column, np.arange(len(column)))
    rows = np.sort(first[first < len(column)])
    first[column[rows]] = np.arange(len(rows))
    return rows, first[column]


def read_long(grid: Grid, roles: list[str], options: Options) -> RawTable:
    """The table in rows whose columns have the roles ``id``, ``parameter`` and ``value``, and any metadata."""
    languages, parameters, values = (grid.codes[:, roles.index(one)] for one in ("id", "parameter", "value"))
    if not len(values):
        raise InputError(f"{grid.name} has a header but no values. Add a row for each language and parameter.")
    for what, column in (("language", languages), ("parameter", parameters)):
        if len(lines := grid.lines[column == BLANK]):
            raise InputError(
                f"{grid.name}: no {what} is named in row {listed(lines)}. Fill it in, or remove the row."
            )
    language_rows, i = _first_occurrences(languages, len(grid.words))
    parameter_rows, j = _first_occurrences(parameters, len(grid.words))
    limits.check_shape(grid.name, len(language_rows), len(parameter_rows))

    distinct, value = _first_occurrences(values, len(grid.words))
    words = ["", *grid.text(values[distinct]), SEVERAL]
    value += 1
    codes = np.zeros((len(language_rows), len(parameter_rows)), dtype=np.int32)
    codes[i, j] = value
    records = metadata.records(_facts(grid, roles, language_rows, i), roles)
    raw = RawTable(grid.name, codes, words, records, grid.text(parameters[parameter_rows]), notes=list(grid.notes))
    if (codes[i, j] != value).any():
        _resolve_duplicates(raw, i, j, value, options)
    if "description" in roles:
        descriptions = grid.text(grid.codes[parameter_rows, roles.index("description")])
        raw.descriptions = dict(zip(raw.parameters, descriptions, strict=True))
    return raw


def free_text(raw: RawTable, options: Options) -> list[str]:
    """The parameters that hold measurements or text, by the rule for a wide table's columns."""
    is_state, found = kinds(raw.words, options) > Kind.UNDEFINED, []
    for key, column in zip(raw.parameters, raw.codes.T, strict=True):
        cells = column[is_state[column]]
        if no_states([raw.words[code] for code in np.unique(cells)], len(cells), len(column)):
            found.append(key)
    return found


def set_aside(raw: RawTable, doubtful: Collection[str], choices: Choices) -> RawTable:
    """The table without the parameters that the user ignores, nor the ``doubtful`` ones that they do not keep."""
    given = chosen(choices, raw.parameters, ())
    aside = sorted(key for j, key in enumerate(raw.parameters) if key in doubtful and j not in given)
    kept = [j for j, key in enumerate(raw.parameters) if given.get(j) != "aside" and key not in aside]
    note = f"Set aside parameters that hold measurements or free text: {listed(aside)}."
    few = (key for key in aside if len(np.unique(raw.codes[:, raw.parameters.index(key)])) <= limits.STATES)
    if key := next(few, ""):
        note += f" To keep one of up to {limits.STATES} states, add `columns={ {key: 'parameter'} }`."
    notes = [note] * bool(aside)
    if not kept:
        raise InputError(" ".join([f"{raw.name} has no parameter with states.", *notes]))
    if len(kept) == len(raw.parameters):
        return raw
    parameters = [raw.parameters[j] for j in kept]
    return replace(raw, codes=raw.codes[:, kept], parameters=parameters, notes=[*raw.notes, *notes])


def _facts(grid: Grid, roles: list[str], rows: NDArray[np.intp], language: NDArray[np.intp]) -> Grid:
    """A row for each language, with the commonest entry among its rows for each fact."""
    result = grid.take(rows)
    for j, one in enumerate(roles):
        if is_fact(one) or one in NAMING[1:]:
            pairs, counts = np.unique(language * len(grid.words) + grid.codes[:, j], return_counts=True)
            entries = zip(counts.tolist(), *np.divmod(pairs, len(grid.words)), strict=True)
            for _, i, code in sorted(entries, key=lambda e: (e[2] != BLANK, e[0], grid.words[e[2]])):
                result.codes[i, j] = code
    return result


def _resolve_duplicates(
    raw: RawTable, i: NDArray[np.intp], j: NDArray[np.intp], value: NDArray[np.intp], options: Options
) -> None:
    """Resolve cells given twice: a value overrides an unknown, and two different values give unknown."""
    known = kinds(raw.words, options)[value] > Kind.UNKNOWN
    i, j, value = i[known], j[known], value[known]
    raw.codes[i, j] = value
    states = np.unique(
        [identity(word, match_case=bool(options.match_case)) for word in raw.words], return_inverse=True
    )[1]
    differs = states[raw.codes[i, j]] != states[value]
    i, j = i[differs], j[differs]
    raw.codes[i, j] = len(raw.words) - 1
    places = sorted({f"{raw.parameters[b]} in {raw.languages[a]['id']}" for a, b in zip(i, j, strict=True)})
    if places:
        raw.notes.append(
            f"Read as unknown {counted(len(places), 'cell')} with two different values: {listed(places)}."
        )
