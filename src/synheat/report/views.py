"""The graphs that the page can draw: fixed nodes, and the shortest edges in the order that epsilon adds them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from synheat.geometry.coding import split_states
from synheat.geometry.graph import Graph, epsilon_graph
from synheat.labels import LONGEST, short_labels
from synheat.report.words import DISTANCE_NAMES, joining, point_noun
from synheat.result import Array

if TYPE_CHECKING:
    from synheat.geometry.distances import Distances
    from synheat.results import Results

MOST_EDGES = 20_000
"""The most edges that a slider reaches. A browser redraws this many in well under a second."""
_FEW_POINTS = 20
_ROWS_AT_ONCE = 512
_SLIDER_STEPS = 500
_BESIDE = 0.018
"""How far, as a share of the picture, the states of one parameter stand from its place."""


@dataclass(frozen=True)
class View:
    """A graph under one distance. The page shows the edges strictly shorter than an epsilon of up to ``most``."""

    title: str
    distance: str
    noun: str
    nodes: dict[str, Any]
    edges: dict[str, Any]
    epsilon: float | None
    """Where the slider starts. ``None`` starts with the ``chosen`` edges, which ``rule`` describes."""
    rule: str
    significant: bool
    """Whether the ``chosen`` edges are chosen for being significant."""
    most: float
    step: float
    tested: bool
    """Whether edges have a ``chance``: 0 if untested, 1 if shuffles rarely give it, 2 if chance explains it."""
    caps: tuple[str, ...]


def views(analysis: Results) -> list[View]:
    """The analysis's graph, and a second for comparison: under l1 if it used dependence, and else the reverse."""
    from synheat.plotting.layout import positions

    graph = analysis.graph
    owners = _owners(analysis, graph.names, graph.distance)
    places = unit_square(positions(graph.names, *_layout_edges(analysis)))
    found = [_view(analysis, analysis.distances, graph, owners, places)]
    if other := _comparison(analysis):
        distances, start = other
        theirs = _owners(analysis, distances.names, distances.distance)
        found.append(_view(analysis, distances, start, theirs, _matching_places(theirs, owners, places)))
    return found


def _layout_edges(analysis: Results) -> tuple[Array, Array]:
    """The edges to lay the nodes out by: the graph's, and the strong relations that a larger epsilon may add."""
    graph, pairs = analysis.graph, analysis.pairs
    if graph.distance != "dependence" or pairs is None:
        return graph.a, graph.b
    strong = pairs.significant().take(slice(len(graph.names) * 3 // 2))
    position = {name: k for k, name in enumerate(graph.names)}
    node = np.array([position[name] for name in pairs.names])
    ends = np.sort([np.r_[graph.a, node[strong.a]], np.r_[graph.b, node[strong.b]]], axis=0)
    a, b = np.unique(ends, axis=1)
    return a, b


def _comparison(analysis: Results) -> tuple[Distances, Graph | None] | None:
    if analysis.paper_distances is not None:
        return analysis.paper_distances, analysis.chance.graph if analysis.chance else None
    if analysis.graph.of == "parameters" and analysis.pairs is not None:
        from synheat.geometry.distances import Distances

        pairs = analysis.pairs
        values = np.zeros((len(pairs.names),) * 2)
        values[pairs.a, pairs.b] = values[pairs.b, pairs.a] = np.where(pairs.overlap > 0, 1 - pairs.score, np.nan)
        distances = Distances(pairs.names, values, np.isfinite(values), "dependence")
        standing, found = np.full(values.shape, np.nan), pairs.significant()
        standing[found.a, found.b] = standing[found.b, found.a] = 1 - found.score
        return distances, replace(epsilon_graph(replace(distances, values=standing), epsilon=1), rule="significant")
    return None


def _owners(analysis: Results, names: tuple[str, ...], distance: str) -> Array:
    """Each point's row or column in the table. Except under dependence, a point may be one state."""
    table = analysis.table
    if analysis.graph.of == "parameters" and distance != "dependence":
        return split_states(table).owners
    position = {name: k for k, name in enumerate(getattr(table, analysis.graph.of))}
    return np.array([position[name] for name in names])


def unit_square(places: Array) -> Array:
    """The positions scaled into the unit square, with y downwards."""
    span = np.ptp(places, axis=0)
    return 0.5 + (places - places.min(axis=0) - span / 2) / np.where(span > 0, span, 1) * [1, -1]


def _matching_places(owners: Array, known: Array, places: Array) -> Array:
    """Each point where its parameter stands in the first view; a parameter that is not there, along the foot."""
    first, position = np.unique(known, return_index=True)
    home = np.zeros((max(owners.max(), known.max()) + 1, 2))
    home[first] = places[position]
    absent = np.setdiff1d(owners, known)
    home[absent] = np.column_stack(
        [(np.arange(len(absent)) + 0.5) / max(len(absent), 1), np.full(len(absent), 1.04)]
    )
    states = np.bincount(owners)[owners]
    turn = 2 * np.pi * np.arange(len(owners)) / states
    return home[owners] + _BESIDE * (states > 1)[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])


def _shortest(values: Array) -> tuple[Array, float]:
    """The pairs, as flat positions, under the largest limit that lets in at most `MOST_EDGES`; and the limit."""
    cells, limit, points = np.empty(0, dtype=np.intp), np.inf, len(values)
    for first in range(0, points, _ROWS_AT_ONCE):
        under = np.triu(values[first : first + _ROWS_AT_ONCE] < limit, first + 1)
        cells = np.append(cells, first * points + np.flatnonzero(under))
        if len(cells) > MOST_EDGES:
            lengths = values.ravel()[cells]
            limit = np.partition(lengths, MOST_EDGES)[MOST_EDGES]
            cells = cells[lengths < limit]
    return cells, float(limit)


def _slider(distances: Distances, limit: float) -> tuple[float, float]:
    """The slider's far end and its step."""
    reach = min(limit, distances.largest)
    if distances.distance == "l1":
        step = float(max(1, 10 ** np.ceil(np.log10(max(reach, 1) / _SLIDER_STEPS / 2))))
    else:
        step = 0.01 if reach > 0.2 else 0.001
    end = round(np.floor(reach / step + 1e-9) * step + (step if np.isinf(limit) else 0), 3)
    return min(float(end), limit, np.inf if distances.distance != "dependence" else 1), step


def _view(analysis: Results, distances: Distances, start: Graph | None, owners: Array, places: Array) -> View:
    points, caps = len(distances.names), []
    cells, limit = _shortest(distances.values)
    most, step = _slider(distances, limit)
    if np.isfinite(limit):
        caps.append(f"The slider stops at {most:g}, since the page holds at most {MOST_EDGES:,} edges.")
    chosen = np.empty(0, dtype=np.intp)
    epsilon: float | None
    if start is None:
        # About as many edges as the analysis's own graph has.
        lengths = np.append(np.sort(distances.values.ravel()[cells]), most)
        epsilon = round(float(np.ceil(lengths[min(len(analysis.graph.a), len(cells))] / step) * step), 3)
        epsilon = min(epsilon, most)
    elif start.rule == "epsilon":
        # Where every pair is held, any epsilon can be shown.
        most = max(most, min(start.value, limit)) if np.isfinite(start.value) else most
        epsilon = min(start.value, most)
        caps += [f"The analysis itself used {start.value:g}."] * bool(start.value > limit)
    else:
        epsilon, chosen = None, _flat(start)[np.argsort(start.lengths, kind="stable")[:MOST_EDGES]]
        if len(start.a) > MOST_EDGES:
            caps.append(f"Of this graph’s {len(start.a):,} edges, only the {MOST_EDGES:,} shortest are drawn.")
    cells = np.union1d(cells, chosen)
    cells = cells[np.argsort(distances.values.ravel()[cells], kind="stable")]
    chance = np.zeros(len(cells), dtype=int)
    test = analysis.chance if analysis.chance and analysis.chance.graph.distance == distances.distance else None
    if test:
        chance += np.isin(cells, _flat(test.graph)) * 1 + np.isin(cells, _flat(test.graph)[test.explained])
    name = DISTANCE_NAMES[distances.distance]
    return View(
        title=f"T{name[1:]}",
        distance=distances.distance,
        noun=point_noun(distances.of, distances.names, analysis.table),
        nodes={
            "name": distances.names,
            "owner": owners,
            **dict(zip("uv", places.round(4).T, strict=True)),
            "title": _labels(analysis, distances.names, owners),
        },
        edges={
            "a": cells // points,
            "b": cells % points,
            "distance": distances.values.ravel()[cells],
            "chosen": np.isin(cells, chosen) * 1,
            "chance": chance,
        },
        epsilon=epsilon,
        rule=f"joining {joining(start)}" if start else "",
        significant=start is not None and start.rule == "significant",
        most=most,
        step=step,
        tested=test is not None,
        caps=tuple(caps),
    )


def _flat(graph: Graph) -> Array:
    return graph.a.astype(np.intp) * len(graph.names) + graph.b


def _labels(analysis: Results, names: tuple[str, ...], owners: Array) -> list[str]:
    """A short name for each point. A graph of few points has room for longer ones."""
    table = analysis.table
    if analysis.graph.of == "languages":
        return [table.language_info[i].name or name for i, name in zip(owners, names, strict=True)]
    labels = short_labels(table, 2 * LONGEST if table.shape[1] <= _FEW_POINTS else LONGEST)
    return [labels.get(name, name) for name in names]
