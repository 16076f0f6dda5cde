"""``synheat signal``"""

from synheat.cli import printing
from synheat.cli.figures import Figure, check_figure, write_figure
from synheat.cli.options import Input


def signal(source: Input, figure: Figure = None) -> None:
    """Say how much of each parameter follows descent, and how much follows contact."""
    import synheat

    check_figure(figure)
    table = source.load()
    found = synheat.signal(table)
    write_figure(found, figure, table=table)
    printing.result(found)
