"""``synheat sweep``"""

from typing import Annotated, Literal

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input, Measure, Seed
from synheat.errors import OptionError


def sweep(
    source: Input,
    measure: Measure,
    over: Annotated[str, Option(metavar="epsilon|nearest|farthest", help="What grows.")] = "epsilon",
    steps: Annotated[
        int | None, Option(metavar="N", help="Take N even steps. Default: wherever the graph changes.")
    ] = None,
    show: Annotated[
        Literal["sweep", "fit", "shuffled", "random"],
        Option(
            help="fit: the Gaussian fit to the spread of clustering, with its errors. shuffled: the sweep beside "
            "that of the table with each parameter shuffled. random: the fit for random n x 260 tables."
        ),
    ] = "sweep",
    connectivity: Annotated[bool, Option(help="Exact connectivity, which is slow on thousands of points.")] = True,
    seed: Seed = 0,
) -> None:
    """Print connectivity and clustering as epsilon, or the number of neighbours, grows."""
    import synheat
    from synheat.study import Study

    study = Study(source.load())
    if show == "sweep":
        printing.result(synheat.sweep(study, **vars(measure), over=over, steps=steps, connectivity=connectivity))
        return
    if over != "epsilon":
        raise OptionError(f"--show {show} is over epsilon. Leave out --over {over}.")

    from synheat.geometry.baselines import random_fits
    from synheat.geometry.fit import clustering_fit
    from synheat.geometry.sweep import even_grid

    if show == "random":
        printing.result(random_fits(seed=seed))
        return
    measured = synheat.distances(study, **vars(measure))
    values = None if steps is None else even_grid(measured, steps)
    if show == "fit":
        printing.result(clustering_fit(measured, values=values))
    else:
        printing.result(synheat.shuffled_sweep(study, **vars(measure), values=values, seed=seed))
