"""Ratios of counts between all points, from the bits that they share.

A pair's numerator, denominator and overlap are each a sum of multiples of ``popcount(a & b)`` over a few planes of
bits. So is any mix of the three, and one loop serves every distance: it can carry them as fields of one integer,
or give ``numerator - bound * denominator``, whose sign finds neighbours without a division.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from synheat.compiled import kernel, popcount, subroutine
from synheat.result import Array

NUMERATOR, DENOMINATOR, OVERLAP = np.eye(3, dtype=np.int64)
_BITS = 21
_FIELD = (1 << _BITS) - 1
_AS_FIELDS = (1, 1 << _BITS, 1 << 2 * _BITS)
MOST_FEATURES = _FIELD // 2
_PRECISION = 1 << 16
"""A bound is rounded up to a multiple of one over this, to screen pairs in whole numbers."""
_TILE = 256
"""Points whose words lie side by side: a loop over them is vectorised, and they stay in the cache for many rows."""
_ONE = np.uint64(1)


def packed(mask: Array) -> Array:
    """Each row of a boolean matrix as 64-bit words, a multiple of four of them."""
    words = np.zeros((len(mask), -(-mask.shape[1] // 256) * 32), dtype=np.uint8)
    bits = np.packbits(np.ascontiguousarray(mask), axis=1)
    words[:, : bits.shape[1]] = bits
    return words.view(np.uint64)


def bit_counts(words: Array) -> Array:
    """The number of set bits in each row."""
    return np.bitwise_count(words).sum(axis=1, dtype=np.int64)


def _aligned(words: Array) -> Array:
    """A copy that starts on a cache line, where the vectorised loops run about 1.5 times as fast."""
    spare = np.empty(words.size + 8, dtype=words.dtype)
    copy = spare[-spare.ctypes.data % 64 // 8 :][: words.size].reshape(words.shape)
    copy[:] = words
    return copy


@dataclass(frozen=True, eq=False)
class BitPlanes:
    """Points as bits. A bit that two points share in word w adds ``factors[w]`` to their three counts.

    The counts start from ``factors[-1]``, with the ``own`` part of both points added to the numerator.
    """

    points: int
    tiles: Array
    factors: Array
    own: Array

    @classmethod
    def stack(cls, planes: Sequence[tuple[Array, Array]], own: Array, start: Array) -> BitPlanes:
        """From planes of `packed` words, each with its factors."""
        factors = np.array([*(factor for plane, factor in planes for _ in range(plane.shape[1])), start])
        tile_count, words = -(-len(own) // _TILE), len(factors) - 1
        order = np.minimum(np.arange(tile_count * _TILE), len(own) - 1)  # the last point fills up the last tile
        rows = np.hstack([plane for plane, _ in planes]).take(order, axis=0)
        tiles = _aligned(rows.reshape(tile_count, _TILE, words).transpose(0, 2, 1))
        return cls(len(own), tiles, factors, _aligned(own[order]))

    def fill(self, first: int, ratios: Array, overlap: Array | None = None) -> None:
        """Write the rows from ``first`` on: numerator / denominator, and the overlap if it is wanted."""
        overlap = np.empty((0, 0), dtype=np.int16) if overlap is None else overlap
        _fill(self.tiles, self.factors, self.own, _aligned(self.own[:_TILE]), first, ratios, overlap)

    def least(self, first: int, last: int, count: int, sign: int) -> tuple[Array, Array]:
        """The entries of ``sign * ratio`` that are among the ``count`` smallest of their row, ties included.

        Returns their flat positions in the rows ``first:last``, and their ratios. The diagonal is left out.
        """
        shared = (self.tiles, self.factors, self.own, _aligned(self.own[:_TILE]))
        best = np.full((last - first, count + 1), np.inf)
        floors = np.full((last - first, len(self.tiles)), -np.inf)
        if 3 * count < len(self.tiles) and not self.factors[:-1, 1].any():
            # With one denominator for all, each tile's least ratio comes cheaply, and rules out most tiles.
            _floors(*shared, first, sign, floors)
            best[:] = np.partition(floors, count)[:, count, None]
        best[:, count] = -np.inf
        cells, values = np.empty(len(best) * self.points, dtype=np.int64), np.empty(len(best) * self.points)
        found = _screen(*shared, _aligned(self.own[:_TILE]), self.points, first, sign, floors, best, cells, values)
        cells, values = cells[:found], values[:found]
        kept = values <= best[cells // self.points, 0]
        return cells[kept], sign * values[kept]


@subroutine
def _mix(tiles: Array, factors: Array, own: Array, sums: Array, tile: int, point: int, by: tuple[int, ...]) -> int:
    """Write the counts between ``point`` and a tile's points, weighted ``by`` and summed; return the least sum."""
    words, home, place = tiles.shape[1], point // _TILE, point % _TILE
    # Unsigned positions spare the test for a negative index, which would keep the loop from being vectorised.
    left = np.uint64(tile * _TILE)
    start = by[0] * (factors[words, 0] + own[point]) + by[1] * factors[words, 1] + by[2] * factors[words, 2]
    least = 0
    for w in range(0, words, 4):
        a, b = tiles[home, w, place], tiles[home, w + 1, place]
        c, d = tiles[home, w + 2, place], tiles[home, w + 3, place]
        factor = by[0] * factors[w, 0] + by[1] * factors[w, 1] + by[2] * factors[w, 2]
        least = 1 << 62
        for j in range(np.uint64(_TILE)):
            shared: int = popcount(a & tiles[tile, w, j]) + popcount(b & tiles[tile, w + 1, j])
            shared += popcount(c & tiles[tile, w + 2, j]) + popcount(d & tiles[tile, w + 3, j])
            total = (sums[j] if w else start + by[0] * own[left + j]) + factor * shared
            sums[j] = total
            least = min(least, total)
    return least


@subroutine
def _ratio(fields: int) -> float:
    """The ratio of two packed counts. With a denominator of 0, it is 0 if the points overlap, and else NaN."""
    return (fields & _FIELD) / max(fields >> _BITS & _FIELD, min(fields >> 2 * _BITS, 1))


@kernel
def _fill(tiles: Array, factors: Array, own: Array, sums: Array, first: int, ratios: Array, overlap: Array) -> None:
    for tile in range(len(tiles)):
        left = np.uint64(tile * _TILE)
        for row in range(len(ratios)):
            _mix(tiles, factors, own, sums, tile, first + row, _AS_FIELDS)
            for j in range(np.uint64(min(_TILE, ratios.shape[1] - tile * _TILE))):
                fields = sums[j]
                ratios[row, left + j] = _ratio(fields)
                if len(overlap):
                    overlap[row, left + j] = fields >> 2 * _BITS


@kernel
def _floors(tiles: Array, factors: Array, own: Array, sums: Array, first: int, sign: int, floors: Array) -> None:
    for tile in range(len(tiles)):
        for row in range(len(floors)):
            floors[row, tile] = _mix(tiles, factors, own, sums, tile, first + row, (sign, 0, 0)) / factors[-1, 1]


@kernel
def _screen(
    tiles: Array,
    factors: Array,
    own: Array,
    sums: Array,
    fields: Array,
    points: int,
    first: int,
    sign: int,
    floors: Array,
    best: Array,
    cells: Array,
    values: Array,
) -> int:
    """Keep each row's smallest values in ``best``, in descending order. Record each candidate, and count them."""
    found = 0
    for turn in range(len(tiles)):
        tile = (first // _TILE + turn) % len(tiles)  # relatives tend to be adjacent, and tighten the bounds early
        width = min(_TILE, points - tile * _TILE)
        for row in range(len(best)):
            point, top = first + row, best[row, 0]
            bound = np.int64(min(top, _FIELD) * _PRECISION) + 1
            by = (sign * _PRECISION, -bound, 0)
            if floors[row, tile] > top or _mix(tiles, factors, own, sums, tile, point, by) > 0:
                continue
            _mix(tiles, factors, own, fields, tile, point, _AS_FIELDS)
            for left in range(0, width, 64):
                hits = np.uint64(0)
                for j in range(np.uint64(min(64, width - left))):
                    hits |= np.uint64(sums[np.uint64(left) + j] <= 0) << np.uint64(j)
                while hits:
                    place = left + popcount(~hits & (hits - _ONE))
                    hits &= hits - _ONE
                    other, value = tile * _TILE + place, sign * _ratio(fields[place])
                    if value <= top and other != point:
                        cells[found], values[found] = row * points + other, value
                        found += 1
                        k = 0
                        while best[row, k + 1] > value:
                            best[row, k] = best[row, k + 1]
                            k += 1
                        best[row, k] = value
                        top = best[row, 0]
    return found
