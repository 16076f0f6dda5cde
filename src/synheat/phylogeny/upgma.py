"""UPGMA: join the two closest groups, by their mean distance, until one is left."""

import numpy as np

from synheat.compiled import kernel
from synheat.result import Array

_STRETCH, _FAR_BEHIND, _CACHE_LINE = 64, 200, 8


def upgma(distances: Array, leaves: int) -> tuple[Array, Array]:
    """Parents and branch lengths, from condensed distances or from square ones, which are overwritten.

    The tree is the same either way, but for the numbers of its inner nodes. The square form is several times as
    fast, which repays compiling it only in the bootstrap of a large table.
    """
    parents, heights = np.full(2 * leaves - 1, -1), np.zeros(2 * leaves - 1)
    if distances.ndim == 2:
        np.fill_diagonal(distances, np.inf)
        work = np.ones(leaves, np.int64), *np.zeros((2, leaves), np.int64), np.zeros((leaves, 4), np.int64)
        _chain(distances, np.arange(leaves), *work, parents, heights)
    else:
        from scipy.cluster.hierarchy import linkage

        joins = linkage(distances, "average")
        parents[joins[:, :2].astype(np.intp)] = leaves + np.arange(leaves - 1)[:, None]
        heights[leaves:] = joins[:, 2] / 2
    return parents, heights[parents] - heights


@kernel
def _chain(
    distances: Array,
    node: Array,
    size: Array,
    chain: Array,
    seen: Array,
    joins: Array,
    parents: Array,
    heights: Array,
) -> int:
    """The nearest-neighbour chain algorithm (Müllner 2011), with ties broken as in SciPy.

    Writing a column is slow, so a row catches up with the ``joins`` that it has not ``seen`` when it is next read.
    One that is far behind is first read in order, which brings it into the cache sooner than the joins' jumps do.
    The count that is returned only keeps the compiler from dropping those reads.
    """
    leaves = len(distances)
    done = length = first = fetched = 0
    while done < leaves - 1:
        if length == 0:
            while size[first] == 0:
                first += 1
            chain[0], length = first, 1
        for place in range(max(length - 2, 0), length):
            row = distances[chain[place]]
            for i in range(0, leaves if done - seen[chain[place]] > _FAR_BEHIND else 0, _CACHE_LINE):
                fetched += row[i] > 0
            for k in range(np.uint64(seen[chain[place]]), np.uint64(done)):  # unsigned places need no checks
                p, q = np.uint64(joins[k, 0]), np.uint64(joins[k, 1])
                row[p], row[q] = np.inf, (joins[k, 2] * row[p] + joins[k, 3] * row[q]) / (joins[k, 2] + joins[k, 3])
            seen[chain[place]] = done
        last = chain[length - 1]
        before = closest = chain[length - 2] if length > 1 else last
        row = distances[last]
        least = row[before]
        for left in range(0, leaves, _STRETCH):
            # Few stretches hold a closer group, and a loop that only asks whether one does is vectorised.
            stretch, closer = row[left : left + _STRETCH], False
            for i in range(len(stretch)):
                closer |= stretch[i] < least
            for i in range(len(stretch) if closer else 0):
                if stretch[i] < least:
                    least, closest = stretch[i], left + i
        if closest != before:
            chain[length] = closest
            length += 1
            continue
        a, b = min(last, before), max(last, before)
        gone, kept, m, n = distances[a], distances[b], size[a], size[b]
        for i in range(leaves):
            kept[i] = (m * gone[i] + n * kept[i]) / (m + n)
        joins[done, 0], joins[done, 1], joins[done, 2], joins[done, 3] = a, b, m, n
        parents[node[a]] = parents[node[b]] = leaves + done
        node[b], heights[leaves + done], size[a], size[b] = leaves + done, least / 2, 0, m + n
        done, length = done + 1, length - 2
        seen[b] = done
    return fetched
