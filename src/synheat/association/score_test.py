"""The score test for two indicator columns: is the sum of their residuals' products far from 0?"""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from synheat.association.null_model import NullModel
from synheat.association.saddlepoint import cumulants, normal_score
from synheat.result import Array
from synheat.runtime import map_threads

_TINY = 1e-9
_CELLS_AT_ONCE = 1 << 14
_TILE = 128


@dataclass(frozen=True, eq=False)
class ColumnTests:
    """Square arrays, columns by columns. Everything is taken over the languages known in both."""

    overlap: Array
    first: Array
    """In how many of them the first column is present; the transpose is the same for the second."""
    both: Array
    correlation: Array
    """Of the residuals."""
    rss: Array
    """The first column's residual sum of squares."""
    model_z: Array
    """The normal score of the residuals' products, if the null model is right."""


def column_tests(model: NullModel) -> ColumnTests:
    """Test every two columns, on sums that are averaged over the visiting orders."""
    # A variable's columns are known in the same languages, so one of them stands for all.
    _, one_each, variable = np.unique(model.columns.parameter, return_index=True, return_inverse=True)
    known, present = model.columns.known[:, one_each].astype(np.float32), model.columns.present.astype(np.float32)
    overlap = (model.counted(known).T @ known).take(variable, axis=1)[variable]
    counted, products = model.counted(present), model.columns.products
    first, both = products(counted, known).take(variable, axis=1), products(counted, present)
    del present, counted
    rss, sums = np.zeros((len(variable), len(one_each)), np.float32), np.zeros((4, *both.shape), np.float32)
    for fitted, residual in model.fits():
        power = model.counted(residual)
        sums[0] += products(power, residual)
        # One column is held fixed and the other taken as drawn from the null model, and then the other way round.
        # Keeping the smaller score makes the test hold if either column's model is right.
        power = power * residual
        rss += products(power, known)
        for k, cumulant in enumerate(cumulants(fitted), start=1):
            if k > 1:
                power *= residual
            sums[k] += products(power, cumulant)
    sums /= len(model.blocks)
    rss /= len(model.blocks)
    total, rss = sums[0], rss.take(variable, axis=1)
    varies = (first > 0) & (first < overlap)
    varies &= varies.T
    size = np.zeros_like(total)
    rows = max(_CELLS_AT_ONCE // len(total), 1)
    for top in range(0, len(total), rows):
        some = slice(top, top + rows)
        size[some][varies[some]] = np.abs(normal_score(*(one[some][varies[some]] for one in sums)))
    correlation = total / np.sqrt(rss * rss.T + _TINY) * varies
    return ColumnTests(overlap, first, both, correlation, rss, np.sign(total) * np.minimum(size, size.T))


def robust_z(model: NullModel, model_z: Array) -> Array:
    """`ColumnTests.model_z`, but no larger than the agreement between blocks of languages bears out."""
    sums = np.zeros((2, *model_z.shape), dtype=np.float32)
    for (_, residual), blocks in zip(model.fits(), model.blocks, strict=True):
        _jackknife(_by_block(residual, blocks), _by_block(model.columns.known, blocks), sums)
    sums /= len(model.blocks)
    upper = np.triu(robust_score(np.abs(model_z), np.abs(sums[0]), sums[1]))
    return np.sign(model_z) * np.maximum(upper, upper.T)


def robust_score(model_z: Array, total: Array, variance: Array) -> Array:
    """The test's normal score: ``model_z``, but no larger than ``total`` over its jackknife standard error."""
    return np.minimum(model_z, total / np.sqrt(variance + _TINY))


def block_variance(part: Array, share: Array, total: Array) -> Array:
    """What one block adds to the jackknife variance of ``total``, when it gives ``part`` and is due a ``share``."""
    return ((part - share * total) / np.maximum(1 - share, 1e-3)) ** 2


def _by_block(values: Array, blocks: Array) -> Array:
    """Blocks by languages by columns, with rows of 0 to fill the smaller blocks."""
    sizes = np.bincount(blocks)
    sizes = sizes[sizes > 0]
    stacked = np.zeros((len(sizes), sizes.max(), values.shape[1]), dtype=np.float32)
    stacked[np.arange(sizes.max()) < sizes[:, None]] = values[np.argsort(blocks, kind="stable")]
    return stacked


def _jackknife(residual: Array, known: Array, sums: Array) -> None:
    """Add the residuals' products, and their jackknife variance, to the upper triangles of ``sums``.

    A block is compared with its share of the total, so a relation that holds everywhere has little variance,
    and one that a single family supplies has as much as its whole size.
    """
    squares = residual * residual
    tiles = [slice(left, left + _TILE) for left in range(0, residual.shape[2], _TILE)]

    def add(tile: tuple[slice, slice]) -> None:
        a, b = tile
        products = residual[..., a].swapaxes(1, 2) @ residual[..., b]
        total = products.sum(axis=0)
        sums[0, a, b] += total
        if len(residual) > 1:
            share = squares[..., a].swapaxes(1, 2) @ known[..., b]
            share *= known[..., a].swapaxes(1, 2) @ squares[..., b]
            np.sqrt(share, out=share)
            share /= share.sum(axis=0) + _TINY
            sums[1, a, b] += block_variance(products, share, total).sum(axis=0)

    map_threads(add, combinations_with_replacement(tiles, 2))
