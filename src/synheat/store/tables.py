"""The tidy tables of an analysis, by the names of their files."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from synheat.result import Columns
from synheat.results import Results

MOST_POINTS = 1400
"""Distances and heat are written for up to this many points: a million pairs, as many as a spreadsheet opens."""


def _columns(result: Any) -> Columns | None:
    return None if result is None else result.columns()


def _all_pairs(result: Any) -> Columns | None:
    return None if result is None or len(result.names) > MOST_POINTS else result.columns()


def _sweep(over: str) -> Callable[[Results], Columns | None]:
    return lambda found: _columns(next((sweep for sweep in found.sweeps if sweep.over == over), None))


def _fits(found: Results) -> Columns | None:
    if found.baseline is None:
        return None
    own, shuffled = found.baseline.observed_fit.columns(), found.baseline.shuffled_fit.columns()
    return {**own, "value_shuffled": shuffled["value"], "error_shuffled": shuffled["error"]}


def _languages(found: Results) -> Columns:
    languages = found.table.language_info
    return {
        "language": found.table.languages,
        "name": [one.name for one in languages],
        "family": [one.family for one in languages],
        "lineage": [found.lineages.names[label] for label in found.lineages.labels],
        "coverage": [found.info.language_coverage[one.id] for one in languages],
    }


TABLES: dict[str, Callable[[Results], Columns | None]] = {
    "relations": lambda found: _columns(found.pairs),
    "rules": lambda found: _columns(found.rules),
    "effects": lambda found: _columns(found.effects),
    "signal": lambda found: _columns(found.signal),
    "audit": lambda found: _columns(found.audit),
    "clusters": lambda found: _columns(found.clusters),
    "recoverability": lambda found: _columns(found.recoverability),
    "coordinates": lambda found: _columns(found.coordinates),
    "recovery-curve": lambda found: _columns(found.coordinates and found.coordinates.curve),
    "weights": lambda found: _columns(found.weights),
    "languages": _languages,
    "tree": lambda found: _columns(found.tree),
    "tree-families": lambda found: _columns(found.tree and found.tree.agreement),
    "distances": lambda found: _all_pairs(found.distances),
    "distances-l1": lambda found: _all_pairs(found.paper_distances),
    "edges": lambda found: found.graph.columns(),
    "nodes": lambda found: _columns(found.structure),
    "components": lambda found: found.structure.component_columns() if found.structure else None,
    "cliques": lambda found: found.structure.clique_columns() if found.structure else None,
    "chance-edges": lambda found: _columns(found.chance),
    "heat": lambda found: _all_pairs(found.heat),
    "eigenmap": lambda found: found.eigenmap.columns(),
    "projection": lambda found: _columns(found.projection),
    "neighbours-kept": lambda found: _columns(found.preservation),
    "landscape": lambda found: _columns(found.landscape),
    **{f"sweep-{over}": _sweep(over) for over in ("epsilon", "nearest", "farthest")},
    "sweep-shuffled": lambda found: _columns(found.baseline),
    "fit": _fits,
    "random-fits": lambda found: found.random_fits.columns(),
}
"""Each gives ``None`` where the analysis has no such result."""
