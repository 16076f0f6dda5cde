"""Exact vertex connectivity of a graph that grows by batches of edges.

Connectivity never falls as edges come, and is at most the least degree and the size of any known cut. Only where
those bounds differ is it worked out, by Even's method: no cut has fewer than k points if none separates any two in
a core of k points, and each other point in turn has k disjoint paths to the core and the points before it. A core
stays good as edges come, and serves until the connectivity passes its level.

Disjoint paths are held as a matching. Each point outside the set of sources has one predecessor: a neighbour, or
itself if no path runs through it. The points that precede nobody are the paths' ends. A point has k paths from the
sources when k ends lie among its neighbours, so the paths found for one point mostly serve the next as they are.
Sets of points are rows of 64-bit words, and each point is linked to itself.
"""

from __future__ import annotations

import numpy as np

from synheat.compiled import kernel, popcount, subroutine
from synheat.result import Array

_ONE = np.uint64(1)
_SETS = 7
_CORE, _TODO, _ENDS, _SEEN, _SIDE, _REACH, _SPARE = range(_SETS)
"""Rows of the sets. The best cut known lies between _SIDE and all that is outside _REACH, its neighbourhood."""
_LISTS = 7
_DEGREE, _ORDER, _TALLY, _BEFORE, _AFTER, _QUEUE, _PARENT = range(_LISTS)


def grow_connectivity(points: int, edges: Array, ends: Array) -> Array:
    """The connectivity of each graph ``edges[:end]``, where the edge from a to b is the number ``a * points + b``.

    >>> grow_connectivity(3, np.array([1, 2, 5]), np.array([1, 2, 3])).tolist()
    [0, 1, 2]
    """
    words = -(-points // 64)
    links, sets = np.zeros((points, words), dtype=np.uint64), np.zeros((_SETS, words), dtype=np.uint64)
    everyone = np.arange(points)
    links[everyone, everyone // 64] = _ONE << (everyone % 64).astype(np.uint64)
    found = np.empty(len(ends), dtype=np.int64)
    _grow(edges, ends, links, sets, np.zeros((_LISTS, points + 1), dtype=np.int64), found)
    return found


@subroutine
def _bit(point: int) -> np.uint64:
    return _ONE << np.uint64(point & 63)


@subroutine
def _lowest(w: int, word: np.uint64) -> int:
    """The first point in the ``w``-th word of a set."""
    return 64 * w + popcount(~word & (word - _ONE))


@kernel
def _grow(edges: Array, ends: Array, links: Array, sets: Array, lists: Array, found: Array) -> None:
    points, words = links.shape
    known, done, level, costly = np.int64(0), 0, np.int64(0), False
    for step in range(len(ends)):
        for edge in range(done, ends[step]):
            a, b = edges[edge] // points, edges[edge] % points
            for _ in range(2):
                links[a, b >> 6] |= _bit(b)
                lists[_DEGREE, a] += 1
                if sets[_SIDE, a >> 6] & _bit(a):
                    sets[_REACH, b >> 6] |= _bit(b)
                a, b = b, a
        done = ends[step]
        bound, side, reach = points - 1, 0, 0
        for point in range(points):
            bound = min(bound, lists[_DEGREE, point])
        for w in range(words):
            side += popcount(sets[_SIDE, w])
            reach += popcount(sets[_REACH, w])
        if 0 < reach < points:
            bound = min(bound, reach - side)
        if bound > max(known, level):
            # Where the last core took much rerouting, aim higher than needed, so that this one lasts.
            aim = max(bound, (bound + 4 * _h_index(lists)) // 5) if costly else bound
            _order(links, lists)
            level, rerouted = _choose_core(known, aim, links, sets, lists)
            bound, costly = min(bound, level), rerouted > points and (aim == bound or level > bound)
        if bound > known:
            for w in range(words):
                sets[_ENDS, w], sets[_TODO, w] = sets[_CORE, w], ~sets[_CORE, w]
            sets[_TODO, words - 1] &= ~np.uint64(0) >> np.uint64(-points & 63)
            known = _absorb(known, bound, links, sets, lists)[0]
        found[step] = known


@subroutine
def _order(links: Array, lists: Array) -> None:
    """Sort the points by the neighbours that they share with the point of least degree, most first.

    In a graph of a few dense groups, the first are then one group, and few pairs of them need testing.
    """
    points, words = links.shape
    least_degree = 0
    for point in range(points):
        lists[_TALLY, point] = 0
        if lists[_DEGREE, point] < lists[_DEGREE, least_degree]:
            least_degree = point
    lists[_TALLY, points] = 0
    for point in range(points):
        unshared = points
        for w in range(words):
            unshared -= popcount(links[least_degree, w] & links[point, w])
        lists[_QUEUE, point] = unshared
        lists[_TALLY, unshared] += 1
    for count in range(points):
        lists[_TALLY, count + 1] += lists[_TALLY, count]
    for point in range(points):
        lists[_TALLY, lists[_QUEUE, point]] -= 1
        lists[_ORDER, lists[_TALLY, lists[_QUEUE, point]]] = point


@subroutine
def _h_index(lists: Array) -> int:
    """The greatest h such that h points have h neighbours or more: no core can pass that level."""
    points = lists.shape[1] - 1
    for degree in range(points):
        lists[_TALLY, degree] = 0
    for point in range(points):
        lists[_TALLY, lists[_DEGREE, point]] += 1
    level, above = points, 0
    while above < level:
        level -= 1
        above += lists[_TALLY, level]
    return level


@subroutine
def _choose_core(known: int, level: int, links: Array, sets: Array, lists: Array) -> tuple[int, int]:
    """Fill the core with ``level`` points that no smaller cut separates, lowering the level to any cut found.

    Returns the level and the number of reroutings. At ``known``, any such points would do, so it stops.
    """
    points, words = links.shape
    for w in range(words):
        sets[_CORE, w] = 0
    size, rerouted = 0, 0
    for rank in range(points):
        point = lists[_ORDER, rank]
        if size < level and level > known and lists[_DEGREE, point] >= level:
            for w in range(words):
                sets[_ENDS, w], sets[_TODO, w] = links[point, w], sets[_CORE, w] & ~links[point, w]
            level, more = _absorb(known, level, links, sets, lists)
            sets[_CORE, point >> 6] |= _bit(point)
            size, rerouted = size + 1, rerouted + more
    return level, rerouted


@kernel  # as a subroutine, it would be compiled once for each of its two callers
def _absorb(known: int, bound: int, links: Array, sets: Array, lists: Array) -> tuple[int, int]:
    """The smallest cut between the sources (_ENDS) and any point of _TODO, clipped to ``known`` and ``bound``.

    Each point becomes a source once it has passed. Returns the cut's size and the number of reroutings.
    """
    points, words = links.shape
    rerouted = 0
    for may_reroute in range(2):  # first the points that need no new path
        for w in range(words):
            word = sets[_TODO, w]
            while word:
                target = _lowest(w, word)
                word &= word - _ONE
                paths = 0
                for v in range(words):
                    paths += popcount(links[target, v] & sets[_ENDS, v])
                if paths < bound:
                    if not may_reroute:
                        continue
                    for other in range(0 if rerouted else points):
                        lists[_BEFORE, other] = lists[_AFTER, other] = other
                    rerouted += 1
                    bound = _reroute(target, paths, bound, links, sets, lists)
                    if bound == known:
                        return bound, rerouted
                freed = lists[_BEFORE, target] if rerouted else target
                sets[_ENDS, freed >> 6] |= _bit(freed)
                sets[_TODO, w] ^= _bit(target)
    return bound, rerouted


@subroutine
def _reroute(target: int, paths: int, wanted: int, links: Array, sets: Array, lists: Array) -> int:
    """Bring ``wanted`` ends among the neighbours of ``target``, or as many as a cut allows, and keep that cut."""
    words = links.shape[1]
    before, queued = -1, 0
    while paths > before:
        before, queued = paths, 0
        for w in range(words):
            sets[_SEEN, w] = links[target, w]
            sets[_SPARE, w] = sets[_ENDS, w] & ~links[target, w]
        for w in range(words):
            roots = links[target, w] & ~sets[_ENDS, w]
            while roots:
                # To make the root an end, its successor needs another predecessor: search breadth first for a
                # chain of such exchanges that closes with a spare end.
                root = _lowest(w, roots)
                roots &= roots - _ONE
                head, v, newest, spare = queued, 0, root, -1
                while True:
                    successor = lists[_AFTER, newest]
                    lists[_QUEUE, queued] = successor
                    queued += 1
                    for u in range(words):
                        if links[successor, u] & sets[_SPARE, u]:
                            spare = _lowest(u, links[successor, u] & sets[_SPARE, u])
                            break
                    if spare >= 0:
                        break
                    while head < queued and not links[lists[_QUEUE, head], v] & ~sets[_SEEN, v]:
                        v += 1
                        if v == words:
                            head, v = head + 1, 0
                    if head == queued:
                        break
                    newest = _lowest(v, links[lists[_QUEUE, head], v] & ~sets[_SEEN, v])
                    sets[_SEEN, v] |= _bit(newest)
                    lists[_PARENT, newest] = lists[_QUEUE, head]
                if spare < 0:
                    continue
                sets[_SPARE, spare >> 6] ^= _bit(spare)
                sets[_SEEN, spare >> 6] |= _bit(spare)
                sets[_ENDS, spare >> 6] ^= _bit(spare)
                sets[_ENDS, w] |= _bit(root)
                while spare != root:
                    freed = lists[_BEFORE, successor]
                    lists[_BEFORE, successor], lists[_AFTER, spare] = spare, successor
                    spare, successor = freed, lists[_PARENT, freed]
                paths += 1
                if paths == wanted:
                    return paths
    for w in range(words):
        sets[_SIDE, w], sets[_REACH, w] = 0, sets[_SEEN, w]
    for k in range(queued):
        sets[_SIDE, lists[_QUEUE, k] >> 6] |= _bit(lists[_QUEUE, k])
    return paths
