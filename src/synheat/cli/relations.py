"""``synheat relations``"""

import sys
from typing import Annotated

from typer import Option

from synheat.cli import printing
from synheat.cli.options import Input


def relations(
    source: Input,
    every: Annotated[bool, Option("--all", help="List every pair, not only those that stand at --q.")] = False,
    q: Annotated[float, Option("--q", metavar="Q", help="The false discovery rate to list pairs at.")] = 0.05,
    pair: Annotated[
        tuple[str, str] | None,
        Option(metavar="A B", help="List the languages that support this pair, and its exceptions."),
    ] = None,
) -> None:
    """Find the pairs of parameters that depend on one another, beyond rarity, descent and area."""
    import synheat
    from synheat.study import Study

    study = Study(source.load())
    found = synheat.relations(study)
    if pair:
        printing.result(synheat.evidence(study, found, *pair, q=q))
        return
    found = found if every else found.significant(q)
    brief = ("a", "b", "score", "q", "lineages", "exceptions", "explained_by", "reading")
    blank = found.of_applicability
    if every or not blank.any() or not sys.stdout.isatty():
        printing.result(found, brief=brief)
        return
    printing.note(*found.notes)
    for kind, among in (("value", ~blank), ("applicability", blank)):
        if among.any():
            print(f"\nLinks of {kind}")
            columns = found.take(among).columns()
            printing.show({name: columns[name] for name in brief})
