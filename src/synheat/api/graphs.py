"""The graph of a table and its eigenmap. Settings that are left out are chosen from the data."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from synheat.api.distances import check_epsilons, distance_name, distances, graph_distances
from synheat.errors import OptionError, counted
from synheat.geometry import landscape as landscapes
from synheat.geometry.distances import Distances
from synheat.geometry.eigenmap import Eigenmap, eigenmap
from synheat.geometry.graph import Graph, epsilon_graph, farthest_graph, nearest_graph
from synheat.geometry.overlap import comparable_languages
from synheat.runtime import one_blas_thread
from synheat.study import Study
from synheat.table import Table

_NEAREST_LANGUAGES = 10
_NEAREST_TO_PROJECT, _T_TO_PROJECT = 5, 0.25


def graph(
    table: Table | Study,
    *,
    of: str = "parameters",
    distance: str | None = None,
    epsilon: float | None = None,
    nearest: int | None = None,
    farthest: int | None = None,
    t: float | None = None,
) -> Graph:
    """A neighbour graph with heat-kernel weights.

    Parameters
    ----------
    of, distance
        As in `distances`.
    epsilon, nearest, farthest
        Join the points closer than ``epsilon``, or each to its n ``nearest`` or ``farthest``. With none of the
        three, parameters are joined as `landscape` chooses, which under ``dependence`` is by significant pairs
        alone; and each language with enough cells is joined to its 10 nearest.
    t
        An edge of length d weighs exp(-d² / t).

    Returns
    -------
    Graph
        Its notes say what was chosen.

    References
    ----------
    Ortegaray, Berwick and Marcolli (2018), Heat Kernel analysis of Syntactic Structures, arXiv:1803.09832.

    Examples
    --------
    >>> graph(Table.from_codes([[1, 1, 0], [0, 0, 1], [1, 0, 0]]), distance="l1", epsilon=2).edges
    [('P1', 'P2')]
    """
    rule: dict[str, Any] = {"epsilon": epsilon, "nearest": nearest, "farthest": farthest}
    return choose_graph(Study.of(table), of=of, distance=distance, t=t, **rule)[0]


def choose_graph(
    study: Study,
    *,
    of: str,
    distance: str | None,
    epsilon: float | None,
    nearest: int | None,
    farthest: int | None,
    t: float | None,
    dims: int = 2,
) -> tuple[Graph, landscapes.Landscape | None]:
    """`graph`, and the landscape that chose it if one did."""
    distance = distance_name(of, distance)
    if sum(rule is not None for rule in (epsilon, nearest, farthest)) > 1:
        raise OptionError("Give only one of `epsilon=`, `nearest=` and `farthest=`.")
    if epsilon is not None:
        check_epsilons(distance, [epsilon])
        return epsilon_graph(graph_distances(study, of, distance), epsilon=epsilon, t=t), None
    if nearest is not None:
        return nearest_graph(graph_distances(study, of, distance), nearest=nearest, t=t), None
    if farthest is not None:
        return farthest_graph(graph_distances(study, of, distance), farthest=farthest, t=t), None
    if of == "languages":
        return _language_graph(study.table, distance, t), None
    surveyed = landscape(study, distance=distance, dims=dims, ts=None if t is None else [t])
    if distance == "dependence":
        joined = epsilon_graph(_significant_distances(study), epsilon=surveyed.epsilon, t=surveyed.t)
        joined = replace(joined, rule="significant")
    else:
        joined = graph(study, distance=distance, epsilon=surveyed.epsilon, t=surveyed.t)
    return replace(joined, notes=(*joined.notes, surveyed.choice)), surveyed


@one_blas_thread()
def _significant_distances(study: Study) -> Distances:
    from synheat.association.distance import significant_distances

    return significant_distances(study.table, study.pair_tests)


def _language_graph(table: Table, distance: str, t: float | None) -> Graph:
    """Two languages that share one cell can be at distance 0, so those with too few cells get no edges."""
    kept, least = comparable_languages(table)
    if distance == "l1" or kept.sum() < 2:
        kept = np.ones_like(kept)
    rows = np.flatnonzero(kept)
    count = max(1, min(_NEAREST_LANGUAGES, len(rows) // 4))
    joined = graph(table.take(languages=rows), of="languages", distance=distance, nearest=count, t=t)
    notes = [f"Chose to join each language to its {count} nearest."]
    if not kept.all():
        notes.append(
            f"Gave no edges to {counted(len(kept) - len(rows), 'language')} with too few cells, so that any two "
            f"of the others have {counted(least, 'parameter')} in common. With `nearest=N`, all are joined."
        )
    return replace(joined, names=table.languages, a=rows[joined.a], b=rows[joined.b], notes=(*joined.notes, *notes))


def projection_graph(
    study: Study, *, of: str, distance: str | None, t: float | None, usual: Graph | None = None, **rule: Any
) -> Graph:
    """The graph to project with: `graph` (``usual``, if it is at hand), unless by default under dependence.

    That one leaves out every parameter without a significant relation, and may have no edge at all.
    """
    if distance_name(of, distance) != "dependence" or any(value is not None for value in rule.values()):
        return usual or graph(study, of=of, distance=distance, t=t, **rule)
    measured = distances(study)
    count = min(_NEAREST_TO_PROJECT, len(measured.names) - 1)
    joined = nearest_graph(measured, nearest=count, t=_T_TO_PROJECT if t is None else t)
    why = (
        f"So that all parameters count, the projection joins each to its {count} nearest, significant or not, "
        f"at t = {joined.t:g}."
    )
    return replace(joined, notes=(*joined.notes, why))


def embed(table: Table | Study, *, dims: int = 2, **options: Any) -> Eigenmap:
    """The Laplacian eigenmap of ``graph(table, **options)``.

    Parameters
    ----------
    dims
        The number of coordinates.

    Returns
    -------
    Eigenmap
        As `eigenmap` gives it.
    """
    return eigenmap(graph(table, **options), dims=dims)


def landscape(
    table: Table | Study,
    *,
    of: str = "parameters",
    distance: str | None = None,
    dims: int = 2,
    epsilons: Iterable[float] | None = None,
    ts: Iterable[float] | None = None,
) -> landscapes.Landscape:
    """The variance and outliers of the projection over a grid of epsilon and t, and the pair that it favours.

    Under ``dependence`` the graphs hold significant pairs alone, unless ``epsilons`` are given.

    Parameters
    ----------
    of, distance
        As in `distances`.
    dims
        The number of coordinates of the projection.
    epsilons, ts
        The grid. Each is chosen from the distances if it is left out.

    Returns
    -------
    Landscape
        A row for each point of the grid, and the chosen ``epsilon`` and ``t``.
    """
    study, distance = Study.of(table), distance_name(of, distance)
    epsilons = None if epsilons is None else list(epsilons)
    check_epsilons(distance, epsilons or ())
    survey = partial(landscapes.landscape, study.table, dims=dims, epsilons=epsilons, ts=ts)
    if distance != "dependence":
        return survey(distances(study, of=of, distance=distance))

    from synheat.association.distance import supported_epsilon

    if epsilons is not None:
        return survey(distances(study), max_epsilon=supported_epsilon(study.pair_tests))
    measured = _significant_distances(study)
    surveyed = survey(measured, max_epsilon=1)
    choice = _significant_choice(surveyed, int(np.triu(np.isfinite(measured.values), 1).sum()))
    return replace(surveyed, choice=choice, notes=(*surveyed.notes[:-1], choice))


def _significant_choice(surveyed: landscapes.Landscape, significant: int) -> str:
    if not significant:
        return "No pair of parameters is significant, so the default graph has no edges."
    edges = surveyed.edges[surveyed.epsilons == surveyed.epsilon][0]
    which = "every significant pair" if edges == significant else f"the closest {edges:,} significant pairs"
    return (
        f"Chose epsilon = {surveyed.epsilon:.15g} and t = {surveyed.t:.15g}, which joins {which} "
        f"({significant:,} in all) and no other."
    )
