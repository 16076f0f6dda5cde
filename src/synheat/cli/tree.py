"""``synheat tree``"""

from typing import Annotated, Literal

from typer import Option

from synheat.cli import printing
from synheat.cli.figures import Figure, check_figure, write_figure
from synheat.cli.options import Input, Seed
from synheat.cli.weights import WeightsOption, weighting

TreeDistance = Annotated[str, Option(metavar="hamming|jaccard", help="The distance between languages.")]
MinOverlap = Annotated[
    int | None,
    Option(metavar="N", help="Keep languages so that any two have N parameters in common. Default: up to 20."),
]
_UNFOLDED_UP_TO = 500


def tree(
    source: Input,
    method: Annotated[str, Option(metavar="upgma|nj", help="UPGMA, or neighbour joining.")] = "upgma",
    distance: TreeDistance = "hamming",
    weights: WeightsOption = None,
    bootstrap: Annotated[
        int | None, Option(metavar="N", help="Replicates; 0 for none. Default: 100, fewer on large tables.")
    ] = None,
    min_overlap: MinOverlap = None,
    show: Annotated[
        Literal["newick", "nodes", "families", "left-out"],
        Option(help="Print the tree, its nodes, its agreement with known families, or the languages left out."),
    ] = "newick",
    figure: Figure = None,
    seed: Seed = 0,
) -> None:
    """Build a tree of the languages, with bootstrap support, and print it as Newick."""
    from synheat.phylogeny import tree as library

    check_figure(figure)
    table = source.load()
    result = library.tree(
        table,
        method=method,
        distance=distance,
        weights=weighting(weights),
        bootstrap=bootstrap if figure or show in ("newick", "nodes") else 0,
        min_overlap=min_overlap,
        seed=seed,
    )
    printing.note(*result.notes)
    most = _UNFOLDED_UP_TO if len(result.languages) <= _UNFOLDED_UP_TO else None
    write_figure(result, figure, table=table, most=most)
    if show == "families" and not any(result.families):
        printing.note("The table gives no families. Add them with --languages FILE.")
    if show == "newick":
        print(printing.printable(result.newick()))
    elif show == "left-out":
        printing.show({"language": result.left_out})
    else:
        printing.show((result if show == "nodes" else result.agreement).columns())
