"""``synheat graph``"""

from typing import Annotated, Literal

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input, Measure, Neighbours, Seed


def graph(
    source: Input,
    measure: Measure,
    neighbours: Neighbours,
    show: Annotated[
        Literal["edges", "nodes", "components", "cliques", "chance", "heat", "graphml"],
        Option(
            help="nodes: degrees and clustering. chance: the edges that shuffling explains (not under dependence). "
            "heat: the heat kernel exp(-time L)."
        ),
    ] = "edges",
    time: Annotated[float, Option(metavar="T", help="How long heat flows, with --show heat.")] = 1,
    seed: Seed = 0,
) -> None:
    """Join close parameters, or languages, and print the edges or the graph's structure."""
    import synheat
    from synheat.geometry.chance import chance_edges
    from synheat.geometry.heat import heat_kernel
    from synheat.geometry.structure import structure

    table = source.load()
    joined = synheat.graph(table, **vars(measure), **vars(neighbours))
    if show == "graphml":
        printing.note(*joined.notes)
        print(joined.to_graphml())
    elif show == "edges":
        printing.result(joined)
    elif show == "chance":
        printing.result(chance_edges(table, joined, seed=seed))
    elif show == "heat":
        printing.result(heat_kernel(joined, time=time))
    else:
        found = structure(joined)
        printing.note(*found.notes)
        parts = {"nodes": found.columns, "components": found.component_columns, "cliques": found.clique_columns}
        printing.show(parts[show]())
