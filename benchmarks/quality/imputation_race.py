"""`impute` and R's missForest on Grambank with a tenth of its cells hidden, on one core. It takes many minutes."""

import os

import numpy as np
from harness import print_table, seconds, timed
from quality._imputers import a_tenth, missforest, without

import synheat
from synheat.table import Table


def race(table: Table) -> None:
    """Each is timed from a table in memory to a filled one."""
    if hasattr(os, "sched_setaffinity"):  # R inherits it
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ |= dict.fromkeys(("R_RANGER_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    hidden = a_tenth(table, 0)
    given = without(table, hidden)
    with synheat.jobs(1):
        synheat.impute(synheat.read("example"))  # pays for compiling
        our_time, ours = timed(lambda: synheat.impute(given).filled().cells)
    theirs, version, their_time = missforest(given)
    print_table(
        ["Program", "Right", "Time", "Times as long"],
        [
            [name, f"{np.mean((cells == table.cells)[hidden]):.1%}", seconds(time), f"{time / our_time:.0f}"]
            for name, cells, time in (("synheat", ours, our_time), (f"missForest {version}", theirs, their_time))
        ],
    )


def main() -> None:
    race(synheat.read("grambank"))
