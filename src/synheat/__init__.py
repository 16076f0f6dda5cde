"""Find which syntactic parameters depend on one another.

The public names are listed in ``__init__.pyi`` and imported on first use,
so that a command loads only what it needs.
"""

from typing import Any

import lazy_loader

import synheat.plot_hook as _plot_hook

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _plot(*arguments: Any, **options: Any) -> Any:
    from synheat.plotting import plot

    return plot(*arguments, **options)


_plot_hook.plot = _plot
