"""Shortens the first ``synheat analyze``: a second process compiles the kernels that are needed last.

Numba compiles one kernel at a time in a process. The two share nothing but Numba's cache, so if the second fails,
the first compiles those kernels itself.
"""

import gc
import subprocess
import sys
from contextlib import suppress
from threading import Lock

import numpy as np

from synheat.compiled import awaits_caching
from synheat.geometry import clustering, connectivity
from synheat.runtime import thread_count

_compiling = Lock()


def compile_ahead() -> None:
    """Fill the cache with the kernels of the sweeps, if it lacks them and there is a core to spare."""
    if thread_count() > 1 and awaits_caching(connectivity._grow):
        with _compiling, suppress(OSError):
            # -P keeps the user's own scripts in the current folder from being imported.
            subprocess.run([sys.executable, "-P", "-m", __name__], stdin=subprocess.DEVNULL, capture_output=True)


def wait() -> None:
    """Return once no second process is compiling."""
    with _compiling:
        pass


if __name__ == "__main__":
    gc.set_threshold(200_000)
    edges, ends = np.array([1, 2, 5]), np.array([3])
    clustering.grow_clustering(("A", "B", "C"), edges, ends)
    connectivity.grow_connectivity(3, edges, ends)
