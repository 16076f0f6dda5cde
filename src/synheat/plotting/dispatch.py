"""Which drawing a result gets."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from inspect import signature
from typing import Any, get_type_hints

from matplotlib.axes import Axes

from synheat.errors import OptionError, not_found
from synheat.plotting import curves, effects, graphs, landscapes, maps, matrices, rankings, trees
from synheat.plotting.page import Page
from synheat.plotting.rendering import own_settings
from synheat.table import Table

_DRAWINGS: tuple[Callable[..., None], ...] = (
    graphs.graph,
    graphs.chance_edges,
    maps.eigenmap,
    maps.projection,
    matrices.distances,
    matrices.heat_kernel,
    curves.sweep,
    curves.baseline,
    curves.gaussian_fit,
    curves.random_fits,
    curves.coordinates,
    rankings.evidence,
    rankings.lineages,
    landscapes.landscape,
    rankings.relations,
    rankings.clusters,
    rankings.rules,
    rankings.recoverability,
    rankings.weights,
    rankings.agreement,
    rankings.flattenings,
    rankings.neighbour_preservation,
    trees.tree,
    effects.effects,
    effects.breakdown,
    rankings.signal,
)
_BY_TYPE = {get_type_hints(draw)["result"]: draw for draw in _DRAWINGS}


def plot(
    result: object,
    ax: Axes | None = None,
    *,
    title: str | None = None,
    table: Table | None = None,
    caption: bool = True,
    **options: Any,
) -> Axes:
    """Draw a result on ``ax``, or on a new figure, and return the Axes.

    The ``table`` that was analysed gives names, families and descriptions, and marks simulated data as such.
    ``caption=False`` leaves out the lines under the drawing. The other ``options`` depend on the result. Names are
    placed for the size that ``ax`` has now.
    """
    return draw_on(Page(ax, title, table, caption), result, options)


def draw_on(page: Page, result: object, options: dict[str, Any]) -> Axes:
    """`plot`, on a page that has been set up."""
    kind, ax, table = type(result).__name__, page.given, page.table
    draw = next((_BY_TYPE[base] for base in type(result).__mro__ if base in _BY_TYPE), None)
    if draw is None:
        kinds = ", ".join(sorted(known.__name__ for known in _BY_TYPE))
        raise OptionError(f"There is no figure of a {kind}. These results have one: {kinds}.")
    known = [*list(signature(draw).parameters)[2:], "title", "table", "caption"]
    if strangers := sorted(set(options) - set(known)):
        raise OptionError(not_found(f"option for the figure of a {kind} named", strangers[0], known))
    if not isinstance(ax, Axes | None):
        raise OptionError(f"ax is one matplotlib Axes, not a {type(ax).__name__}. Leave it out for a new figure.")
    if not isinstance(table, Table | None):
        raise OptionError("table= is the Table that was analysed, as synheat.read returns it.")
    with own_settings() if ax is None else nullcontext():
        draw(result, page, **options)
        return page.close()
