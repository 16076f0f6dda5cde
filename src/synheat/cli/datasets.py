"""``synheat datasets``."""

from synheat.cli import printing


def datasets() -> None:
    """List the datasets that can be named in place of a file."""
    from synheat.datasets.registry import catalogue

    printing.show(catalogue())
