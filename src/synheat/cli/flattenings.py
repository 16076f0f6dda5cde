"""``synheat flattenings``"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input, Seed
from synheat.cli.weights import WeightsOption, weighting


def newick_text(given: str) -> str:
    """The Newick text that an option holds, or that is in the file it names."""
    from synheat.io import delimited, limits

    if given.lstrip().startswith("("):
        return given
    return delimited.decode(limits.read_bytes(Path(given)), given)[0]


def flattenings(
    source: Input,
    tree: Annotated[
        list[str] | None,
        Option(
            metavar="FILE|NEWICK",
            help="Candidate trees; may be repeated. Default: every tree on the 4 to 8 languages that you keep.",
        ),
    ] = None,
    weights: WeightsOption = None,
    show: Annotated[
        Literal["trees", "branches", "patterns"],
        Option(help="Print the ranking, each branch's distance from rank 2, or the weighted patterns."),
    ] = "trees",
    seed: Seed = 0,
) -> None:
    """Rank candidate trees on a few languages by the paper's algebraic test."""
    from synheat.phylogeny import flattenings as library

    # A handful of languages cannot show which parameters are copies, so the weights come from all of them.
    table = replace(source, language=None, family=None, area=None).load()
    chosen = table.select(languages=source.language or (), families=source.family or (), areas=source.area or ())
    result = library.flattenings(
        table,
        list(map(newick_text, tree)) if tree else None,
        languages=() if chosen is table else chosen.languages,
        weights=weighting(weights),
        seed=seed,
    )
    printing.note(*result.notes)
    printing.show({"trees": result, "branches": result.branches, "patterns": result.patterns}[show].columns())
