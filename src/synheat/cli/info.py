"""``synheat info``."""

from typing import Annotated

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input
from synheat.keywords import as_flags


def info(
    source: Input,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    parameters: Annotated[
        bool, Option("--parameters", help="List the parameters, with their states and descriptions.")
    ] = False,
) -> None:
    """Say what was read from a table, and what was assumed."""
    import json

    from synheat.io import summary

    table = source.load(tell=parameters)
    if parameters:
        printing.show(summary.parameter_columns(table))
    elif as_json:
        facts = vars(summary.info(table)) | {"notes": list(map(as_flags, table.notes))}
        print(json.dumps(facts, indent=2, ensure_ascii=False))
    else:
        print(printing.printable("\n".join(map(as_flags, summary.info(table).lines()))))
