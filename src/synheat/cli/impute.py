import sys
from typing import Annotated

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input, Seed
from synheat.errors import OptionError


def impute(
    source: Input,
    all_states: Annotated[bool, Option("--all-states", help="Give every state's probability.")] = False,
    min_probability: Annotated[
        float | None,
        Option(metavar="F", help="Print the table, with the cells this probable filled and marked, as in 1?."),
    ] = None,
    unmarked: Annotated[
        bool, Option("--unmarked", help="Leave the marks out, so that filled cells pass for known ones.")
    ] = False,
    elicit: Annotated[
        str | None, Option(metavar="LANGUAGE", help="Order this language's unknown cells, the most telling first.")
    ] = None,
    seed: Seed = 0,
) -> None:
    """Predict the unknown cells, or choose which to ask about.

    Predictions come from relatives, neighbours and the other parameters. A note gives their accuracy on this table.
    """
    from synheat.api import imputation
    from synheat.io.tidy import write_csv
    from synheat.io.writing import write
    from synheat.prediction.imputation import check_probability

    if min_probability is None:
        if unmarked:
            raise OptionError("--unmarked is for the filled table. Add --min-probability, such as 0.9.")
        printing.result(imputation.impute(source.load(), all_states=all_states, elicit=elicit, seed=seed))
        return
    if all_states or elicit is not None:
        raise OptionError("--min-probability prints the filled table, so leave out --all-states and --elicit.")
    check_probability(min_probability)
    result = imputation.impute(source.load(), seed=seed)
    filled = result.filled(min_probability)
    printing.note(*result.notes, filled.notes[-1])
    if unmarked:
        printing.note(
            "Filled cells confirm the relations that they were predicted from, so test none on this table."
        )
        write(filled, sys.stdout)
    else:
        write_csv(result.marked(min_probability), sys.stdout)
