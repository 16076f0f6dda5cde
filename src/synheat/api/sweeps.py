"""How the graph of a table changes as it grows."""

from collections.abc import Iterable

from synheat.api.distances import check_epsilons, distance_name, distances
from synheat.geometry import sweep as sweeps
from synheat.geometry.baselines import ShuffledBaseline, shuffled_baseline
from synheat.geometry.distances import Distances
from synheat.study import Study
from synheat.table import Table


def sweep(
    table: Table | Study,
    *,
    of: str = "parameters",
    distance: str | None = None,
    over: str = "epsilon",
    values: Iterable[float] | None = None,
    steps: int | None = None,
    connectivity: bool = True,
) -> sweeps.Sweep:
    """Connectivity and clustering as ``epsilon``, or the n of ``nearest`` or ``farthest``, grows.

    Parameters
    ----------
    of, distance
        As in `distances`.
    over
        ``epsilon``, ``nearest`` or ``farthest``.
    values, steps
        Where to look: at these ``values``, or at ``steps`` evenly spaced ones, or else wherever the graph changes.
    connectivity
        Whether to work out vertex and edge connectivity, which is slow on thousands of points.

    Returns
    -------
    Sweep
        A row for each value.
    """
    study = Study.of(table)
    values = None if values is None else list(values)
    if over == "epsilon":
        check_epsilons(distance_name(of, distance), values or ())
    sweeps.check_sweep(study.table.shape[of == "parameters"], of)
    measured = distances(study, of=of, distance=distance)
    return sweeps.sweep(measured, over=over, values=values, steps=steps, connectivity=connectivity)


def shuffled_sweep(
    table: Table | Study,
    *,
    of: str = "parameters",
    distance: str | None = None,
    values: Iterable[float] | None = None,
    repeats: int = 10,
    seed: int = 0,
) -> ShuffledBaseline:
    """The sweep over epsilon and its Gaussian fit, beside those of tables with each parameter shuffled.

    Parameters
    ----------
    of, distance, values
        As in `sweep`.
    repeats, seed
        How many shuffled tables to draw, and from which seed.

    Returns
    -------
    ShuffledBaseline
        The real curve beside the shuffled ones.
    """
    study = Study.of(table)

    def measure(one: Table) -> Distances:
        return distances(study if one is study.table else Study(one, shuffled=True), of=of, distance=distance)

    return shuffled_baseline(study.table, measure, values=values, repeats=repeats, seed=seed)
