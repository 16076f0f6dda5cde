"""``synheat embed``"""

from typing import Annotated

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input, Measure, Neighbours
from synheat.errors import SynheatError

Dims = Annotated[int, Option(metavar="M", help="How many coordinates.")]


def embed(
    source: Input,
    measure: Measure,
    neighbours: Neighbours,
    dims: Dims = 2,
    project: Annotated[
        bool, Option("--project", help="Print the languages in the new coordinates (the paper's equation 2.4).")
    ] = False,
) -> None:
    """Print the Laplacian eigenmap of the graph, and say how well it keeps neighbours beside PCA."""
    from synheat.api import distances, graphs
    from synheat.geometry import eigenmap, preservation, projection
    from synheat.study import Study

    table = source.load()
    study, options = Study(table), vars(measure) | vars(neighbours)
    if project:
        joined = graphs.projection_graph(study, **options)
        printing.result(projection.project(table, joined, dims=dims))
        return
    joined = graphs.graph(study, **options)
    printing.result(eigenmap.eigenmap(joined, dims=dims))
    if not printing.is_quiet():
        measured = distances.graph_distances(study, measure.of, measure.distance)
        try:
            printing.note(*preservation.neighbour_keeping(table, measured, joined, dims=dims).notes)
        except SynheatError as error:
            printing.note(f"No comparison with PCA: {error}")
