"""``synheat report``"""

import shlex
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from synheat.cli.analyze import Format, Known, Open, Overwrite, default_folder, finish


def report(
    result: Annotated[str, Argument(metavar="RESULT", help="A result.json, or the folder that holds one.")],
    out: Annotated[
        str | None, Option(metavar="DIR", help="The folder to write to. Default: the one that holds result.json.")
    ] = None,
    format: Format = "svg",
    open: Open = False,
    overwrite: Overwrite = False,
    known: Known = None,
) -> None:
    """Remake the report, tables and figures from a result.json, without computing again."""
    from synheat.association.known import known_pairs, with_definitions
    from synheat.store import saving, stored

    found = stored.read(result)
    if known:
        table = found.analysis.table
        analysis = replace(found.analysis, known=with_definitions(known_pairs(known, table), table))
        command = found.command and f"{found.command} --known {shlex.quote(known.name)}"
        found = replace(found, analysis=analysis, command=command)
    if out is None and found.path.name == stored.NAME:
        out = str(found.path.parent)
    elif out is None:
        name = default_folder(str(found.path))
        out = name if overwrite else saving.free_folder(name, found.analysis.table, computed=False)
    finish(found.analysis, saving.remake(found, out, format=format, overwrite=overwrite), open=open)
