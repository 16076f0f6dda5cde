"""The function that `Result.plot` calls.

The figures import the results, so a result cannot import its figure. ``synheat/__init__.py``, which stands above
both and always runs first, sets the function here.
"""

from collections.abc import Callable
from typing import Any

plot: Callable[..., Any]
