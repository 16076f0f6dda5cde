"""Pictures of results. Nothing is computed here but where things go, and pyplot is never used."""

from synheat.plotting.dispatch import plot
from synheat.plotting.rendering import FORMATS, render

__all__ = ["FORMATS", "plot", "render"]
