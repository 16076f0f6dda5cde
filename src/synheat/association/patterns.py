"""Descriptions of related pairs: their states, direction, support in independent groups, and third variables."""

from dataclasses import dataclass

import numpy as np

from synheat.association.pair_tests import PairTests
from synheat.association.score_test import ColumnTests
from synheat.compiled import kernel, popcount
from synheat.result import Array

DIRECTIONS = ("", "a->b", "b->a", "both")
TRENDS = ("counted", "adjusted", "")
"""Where two states go together: in the plain counts, only after the test's adjustment, or in neither."""
NEARLY_ALWAYS = 0.9
"""The least share of languages that "nearly always" stands for, in relations and by default in rules."""
_NEARLY_NONE = 0.15
"""A cell counts as empty when it holds at most this share of what independence would put there."""
_LEFT_OVER = 0.25
_SEEN_TOGETHER = 0.6
_ALL_BUT = 0.95
_FIXED = 0.98
"""A state fixes another parameter's when this share of its languages agree in it."""


@dataclass(frozen=True, eq=False)
class Patterns:
    """For each pair, "a in this state goes with b in that".

    State ``2k + 1`` is column ``k``, and ``2k`` is its absence.
    """

    a_state: Array
    b_state: Array
    sign: Array
    direction: Array
    """An index into `DIRECTIONS`."""
    exceptions: Array
    scope: Array
    """What is said leaves out the languages where ``a`` is undefined (1), or ``b`` (2), or either (3)."""
    trend: Array
    """An index into `TRENDS`."""


def patterns(tests: PairTests, a: Array, b: Array) -> Patterns:
    """Describe the pairs of parameters ``a``, ``b`` by their two columns with the smallest p."""
    columns, variable = tests.column_tests, tests.model.columns.parameter
    binary = np.bincount(variable)[variable] == 1
    if len(variable) == tests.table.shape[1]:
        i, j = a, b
    else:
        # Between two multistate parameters, states that go together say more than states that avoid each other.
        avoid = (tests.column_z <= 0) & ~binary & ~binary[:, None]
        key = np.where(avoid | (tests.column_z == 0), np.finfo(float).max, tests.column_p)
        left, right = np.nonzero(key == tests.by_parameter(np.minimum, key)[np.ix_(tests.owner, tests.owner)])
        leading = np.zeros((2, *tests.overlap.shape), dtype=np.int64)
        leading[:, tests.owner[left], tests.owner[right]] = left, right
        i, j = leading[:, a, b]
    sign = np.sign(tests.column_z[i, j]).astype(np.int8)
    count, first, second, both = (
        columns.overlap[i, j],
        columns.first[i, j],
        columns.first[j, i],
        columns.both[i, j],
    )
    # A negative relation is stated through the other state of a binary side; "undefined" is kept where possible.
    flip_b = (sign < 0) & binary[j] & ~(tests.applicability[j] & binary[i] & ~tests.applicability[i])
    flip_a = (sign < 0) & binary[i] & ~flip_b
    both = np.where(flip_b, first - both, np.where(flip_a, second - both, both))
    first, second = np.where(flip_a, count - first, first), np.where(flip_b, count - second, second)
    only_a, only_b = first - both, second - both
    forward = (sign != 0) & (only_a * count <= _NEARLY_NONE * first * (count - second))
    backward = (sign != 0) & (only_b * count <= _NEARLY_NONE * second * (count - first))
    forward &= both >= NEARLY_ALWAYS * first.astype(float)
    backward &= both >= NEARLY_ALWAYS * second.astype(float)
    exceptions = only_a * (forward | ~backward) + only_b * backward
    signed = binary & ~tests.applicability
    a_state, b_state, tendency = 2 * i + ~flip_a, 2 * j + ~flip_b, ~forward & ~backward
    scope_a = _needs_scope(tests, i, b_state, backward, tendency)
    scope_b = _needs_scope(tests, j, a_state, forward, tendency)
    counted = both.astype(float) * count > first.astype(float) * second
    adjusted = (sign > 0) | flip_a | flip_b
    return Patterns(
        a_state,
        b_state,
        sign * (signed[i] & signed[j]),
        (forward + 2 * backward).astype(np.int8),
        exceptions.astype(np.int32),
        scope_a + np.int8(2) * scope_b,
        np.where(counted, np.int8(0), np.int8(2) - adjusted),
    )


def _needs_scope(tests: PairTests, column: Array, other_state: Array, concluded: Array, tendency: Array) -> Array:
    """Whether a sentence must say that it leaves out the languages where this column's parameter is undefined.

    A value is only counted where it is defined. The rest would be exceptions if they have the other state and this
    value is ``concluded`` from it, and any of them would move the shares of a ``tendency``.
    """
    needed = np.zeros(len(column), dtype=bool)
    blank = np.full(tests.table.shape[1], -1)
    blank[tests.owner[tests.applicability]] = np.flatnonzero(tests.applicability)
    blank = blank[tests.owner]  # for each column, the one that says where its parameter is undefined
    some = np.flatnonzero(((blank >= 0) & ~tests.applicability)[column])
    own, (other, present) = blank[column[some]], np.divmod(other_state[some], 2)
    first, both = tests.column_tests.first, tests.column_tests.both[own, other]
    with_state = np.where(present, both, first[own, other] - both)
    left_out = first[own, np.where(blank[other] >= 0, blank[other], other)]
    needed[some] = (concluded[some] & (with_state > 0)) | (tendency[some] & (left_out > 0))
    return needed


def _state_masks(tests: PairTests) -> Array:
    """States by languages, numbered as in `Patterns`: where each holds."""
    columns = tests.model.columns
    return np.stack([(columns.known & ~columns.present).T, columns.present.T], axis=1).reshape(
        -1, len(columns.known)
    )


def lineage_support(tests: PairTests, described: Patterns, labels: Array) -> Array:
    """The independent groups with a language that has both states, or those with one that has neither, if fewer."""
    order = np.argsort(labels, kind="stable")
    ends = np.diff(labels[order], append=-1) != 0
    bits = np.pad(np.vstack([_state_masks(tests)[:, order], ends]), ((0, 0), (0, -len(labels) % 64)))
    words = np.ascontiguousarray(np.packbits(bits, axis=1, bitorder="little")).view("<u8")
    support = np.full(len(described.a_state), len(labels), dtype=np.int32)
    for flip in (0, 1):
        _min_group_count(words, described.a_state ^ flip, described.b_state ^ flip, support)
    return support


@kernel
def _min_group_count(words: Array, first: Array, second: Array, least: Array) -> None:
    """The last row marks each group's last bit. Adding ones to the other bits carries into it if any is set."""
    ends = words[len(words) - 1]
    for k in range(len(first)):
        count, carry = 0, np.uint64(0)
        for w in range(len(ends)):
            held = words[first[k], w] & words[second[k], w]
            inner = ~ends[w]
            partial = (held & inner) + inner
            total = partial + carry
            carry = np.uint64((partial < inner) | (total < partial))
            count += popcount((total | held) & ends[w])
        least[k] = min(least[k], count)


def third_parameters(tests: PairTests, a: Array, b: Array, described: Patterns, selected: Array) -> Array:
    """For each of the ``selected`` pairs, a parameter that accounts for it; else -1.

    Given the third, their partial correlation is within two standard errors of 0, or a small part of the whole.
    The third is tied more closely to each than they are to each other, or decides where one is undefined.
    A parameter that one of the two decides is no third, and a pair in which one decides the other has none.
    Nor is one that recodes either of the two, or that has the same parameter built in as one of them has.
    """
    columns, owner, decides = tests.column_tests, tests.owner, tests.entailed.inclusion > 0.5
    third = np.full(len(a), -1, dtype=np.int32)
    selected = selected[~(decides | decides.T)[a[selected], b[selected]]]
    variable, same_source = tests.model.columns.parameter, _recoding_the_same(tests)
    for start in range(0, len(selected), 512):
        some = selected[start : start + 512]
        i, j = described.a_state[some] // 2, described.b_state[some] // 2
        own, left, right = columns.correlation[i, j, None], columns.correlation[i], columns.correlation[j]
        partial = np.sign(own) * (own - left * right) / np.sqrt(np.maximum((1 - left**2) * (1 - right**2), 1e-6))
        fit = np.minimum(np.abs(left), np.abs(right)) > np.abs(own) + 1e-3
        for side in (i, j):
            fit |= tests.applicability[side, None] & decides[owner[side]][:, owner] & ~tests.applicability
        for side in (i, j):
            fit &= (owner != owner[side, None]) & ~(decides.T[owner[side]][:, owner] & tests.applicability)
            fit &= columns.overlap[side] >= _SEEN_TOGETHER * columns.overlap[i, j, None]
            fit &= tests.applicability[side, None] | ~(
                _recoding(tests, side) | same_source[variable[side]][:, variable]
            )
        partial[~fit | _restating(columns, described.a_state[some], described.b_state[some])] = np.inf
        allowed = np.abs(own[:, 0]) * np.maximum(2 / np.maximum(np.abs(columns.model_z[i, j]), 2), _LEFT_OVER)
        best = np.where(partial.min(axis=1) < allowed, owner[partial.argmin(axis=1)], -1)
        shared = decides[a[some]] & decides[b[some]] & (tests.applicability[i] & tests.applicability[j])[:, None]
        third[some] = np.where(shared.any(axis=1), shared.argmax(axis=1), best)
    return third


def _recoding(tests: PairTests, members: Array) -> Array:
    """``members`` by columns: whether the column's parameter has the member built into its states.

    It has if its states fix the member in most languages that have the member's state, and in most that lack it.
    So "OV and postpositions, OV and prepositions, VO and ..., other" recodes "OV".
    """
    columns, variable = tests.column_tests, tests.model.columns.parameter
    members, back = np.unique(members, return_inverse=True)
    binary, starts = np.bincount(variable)[variable] == 1, np.flatnonzero(np.diff(variable, prepend=-1))
    count, size = columns.overlap[members], columns.first.T[members]
    having, both = columns.first[members], columns.both[members]
    recodes = np.ones(count.shape, dtype=bool)
    for whole, inside in ((having, both), (count - having, size - both)):
        outside = whole - inside  # in a binary parameter's other state, which has no column
        fixed = inside * (inside >= _FIXED * size) + binary * outside * (outside >= _FIXED * (count - size))
        recodes &= 2 * np.add.reduceat(fixed, starts, axis=1)[:, variable] > whole
    return recodes[back]


def _recoding_the_same(tests: PairTests) -> Array:
    """Whether each two multistate variables recode the same third, as "SOV" and "OV and ..." do "OV"."""
    variable = tests.model.columns.parameter
    sizes = np.bincount(variable)
    several, same_source = np.flatnonzero(sizes > 1), np.zeros((len(sizes),) * 2, dtype=bool)
    if len(several) > 1:
        values, first = np.flatnonzero(~tests.applicability), np.searchsorted(variable, several)
        pieces = [_recoding(tests, values[k : k + 512])[:, first] for k in range(0, len(values), 512)]
        overlap = tests.column_tests.overlap  # a third that is known in few of the languages is fixed by accident
        seen = overlap[np.ix_(values, first)] >= _SEEN_TOGETHER * overlap[first, first]
        built_in = (np.vstack(pieces) & seen & (variable[values, None] != several)).astype(np.float32)
        same_source[np.ix_(several, several)] = built_in.T @ built_in > 0
    return same_source


def _restating(columns: ColumnTests, first: Array, second: Array) -> Array:
    """Pairs by columns: whether the column only says that both of the pair's states hold, or that neither does."""

    def inside(state: Array) -> Array:
        return columns.both[state // 2] == columns.first.T[state // 2] * (state % 2)[:, None]

    i, j = first // 2, second // 2
    both, only_first, only_second = columns.both[i, j], columns.first[i, j], columns.first[j, i]
    neither = columns.overlap[i, j] - only_first - only_second + both
    counts = np.array([[neither, only_second - both], [only_first - both, both]])
    restating = np.zeros((len(i), len(columns.both)), dtype=bool)
    for x, y in ((first, second), (first ^ 1, second ^ 1)):
        together = counts[x % 2, y % 2, np.arange(len(i))]
        restating |= inside(x) & inside(y) & (columns.first.T[i] >= _ALL_BUT * together[:, None])
    return restating
