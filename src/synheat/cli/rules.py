import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input
from synheat.errors import OptionError


def rules(
    source: Input,
    check: Annotated[
        Path | None,
        Option(metavar="FILE", help="Test these rules, or these entailment conditions, in place of searching."),
    ] = None,
    max_conditions: Annotated[int | None, Option(metavar="N", help="1, 2 or 3. Default: 3.")] = None,
    q: Annotated[float | None, Option("--q", metavar="F", help="The false discovery rate. Default: 0.05.")] = None,
    min_confidence: Annotated[
        float, Option(metavar="F", help="The share that counts as 'nearly always'; 1 for exact rules alone.")
    ] = 0.9,
) -> None:
    """Find implications between parameters, or check your own.

    A rule reads: if A is + and B is -, then C is undefined.
    """
    if check is not None and (max_conditions, q) != (None, None):
        raise OptionError("--max-conditions and --q steer the search, and --check does not search. Leave them out.")
    from synheat.api import implications

    table = source.load()
    result = (
        implications.check_rules(table, check, min_confidence=min_confidence)
        if check is not None
        else implications.rules(
            table,
            max_conditions=3 if max_conditions is None else max_conditions,
            q=0.05 if q is None else q,
            min_confidence=min_confidence,
        )
    )
    printing.note(*result.notes)
    printing.show(result.brief() if sys.stdout.isatty() else result.columns())
