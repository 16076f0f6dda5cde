"""What a graph is made of: components, hubs, cliques, cycles, clustering and connectivity."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from synheat.errors import check_whole
from synheat.geometry.cliques import largest_cliques
from synheat.geometry.clustering import grow_clustering
from synheat.geometry.connectivity import grow_connectivity
from synheat.geometry.graph import Graph
from synheat.result import Array, Columns, Result

_HUBS = 10


@dataclass(frozen=True)
class Component:
    """Two or more points that edges hold together."""

    members: tuple[str, ...]
    """By falling degree, then by name."""
    edges: int
    betti: int
    """Its number of independent cycles: 0 for a tree."""
    connectivity: int


@dataclass(frozen=True, eq=False)
class Structure(Result):
    """The measures of a graph. The arrays have a value for each of the ``names``."""

    names: tuple[str, ...]
    component: Array
    """From 0: a position in ``components``, or past their end for a point in ``isolated``."""
    degree: Array
    triangles: Array
    clustering: Array
    """The share of pairs of a point's neighbours that are joined; 0 with fewer than two."""
    components: tuple[Component, ...]
    """Largest first."""
    isolated: tuple[str, ...]
    hubs: tuple[str, ...]
    """Up to ten points of the highest degree, if that is above the mean of the points that have edges."""
    cliques: tuple[tuple[str, ...], ...]
    """The largest sets of three points or more that are all joined, and to which no point can be added."""
    betti: int
    """The first Betti number: edges - points + components, lone points included."""
    connectivity: int
    """The fewest points whose removal splits the graph, or leaves one point; 0 if it is split already."""
    notes: tuple[str, ...] = ()

    def columns(self) -> Columns:
        return {
            "name": self.names,
            "component": self.component + 1,
            "degree": self.degree,
            "triangles": self.triangles,
            "clustering": self.clustering,
        }

    def component_columns(self) -> Columns:
        """A row for each component that has edges. `columns` gives the members."""
        return {
            "component": range(1, len(self.components) + 1),
            "size": [len(one.members) for one in self.components],
            **{
                name: [getattr(one, name) for one in self.components] for name in ("edges", "betti", "connectivity")
            },
            "hub": [one.members[0] for one in self.components],
        }

    def clique_columns(self) -> Columns:
        """A row for each member of each clique."""
        return {
            "clique": [number for number, clique in enumerate(self.cliques, 1) for _ in clique],
            "size": [len(clique) for clique in self.cliques for _ in clique],
            "name": [name for clique in self.cliques for name in clique],
        }


def structure(graph: Graph, *, cliques: int = 20) -> Structure:
    """The components, hubs, cliques, cycles, clustering and vertex connectivity of a graph.

    Parameters
    ----------
    graph
        The graph. Its weights play no part.
    cliques
        How many of the largest maximal cliques to list.

    Returns
    -------
    Structure
        The measures of each point, of each component and of the whole.

    References
    ----------
    Bron and Kerbosch (1973). Finding all cliques of an undirected graph. Communications of the ACM 16, 575-577.
    Even (1975). An algorithm for determining whether the connectivity of a graph is at least k. SIAM Journal on
        Computing 4, 393-396.

    Examples
    --------
    >>> from synheat.geometry.distances import Distances
    >>> from synheat.geometry.graph import epsilon_graph
    >>> kite = Distances.from_pairs(dict.fromkeys([("A", "B"), ("B", "C"), ("A", "C"), ("C", "D")], 1))
    >>> found = structure(epsilon_graph(kite, epsilon=2))
    >>> found.hubs, found.cliques, found.betti, found.connectivity
    (('C',), (('A', 'B', 'C'),), 1, 1)
    """
    points = len(graph.names)
    check_whole("The number of cliques to list", cliques, 0)
    degree = graph.degrees
    ranked = np.array(sorted(range(points), key=lambda i: (-degree[i], graph.names[i])))
    joined = ranked[degree[ranked] > 0]
    grown = grow_clustering(graph.names, graph.a * points + graph.b, np.array([len(graph.a)]))
    components = _components(graph, joined)
    largest, exact = largest_cliques(graph, cliques)
    return Structure(
        names=graph.names,
        component=graph.components,
        degree=degree,
        triangles=grown.triangles,
        clustering=grown.coefficients,
        components=components,
        isolated=tuple(graph.names[i] for i in ranked[len(joined) :]),
        hubs=tuple(graph.names[i] for i in joined[:_HUBS] if degree[i] * len(joined) > 2 * len(graph.a)),
        cliques=largest,
        betti=sum(component.betti for component in components),
        connectivity=components[0].connectivity if components and grown.components[0] == 1 else 0,
        notes=() if exact else ("The graph has too many cliques to search: there may be larger ones than these.",),
    )


def _grouped(labels: Array) -> list[Array]:
    """The positions that hold each label, in order."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels)))[:-1]


def _components(graph: Graph, joined: Array) -> tuple[Component, ...]:
    labels, place = graph.components, np.empty(len(graph.names), dtype=np.int64)
    found = []
    for ranks, edges in zip(_grouped(labels[joined]), _grouped(labels[graph.a]), strict=True):
        members, size = joined[ranks], len(ranks)
        place[members] = np.arange(size)
        inner = place[graph.a[edges]] * size + place[graph.b[edges]]
        connectivity = int(grow_connectivity(size, inner, np.array([len(edges)]))[0])
        names = tuple(graph.names[i] for i in members)
        found.append(Component(names, len(edges), len(edges) - size + 1, connectivity))
    return tuple(found)
