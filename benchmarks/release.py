"""Time ``synheat analyze`` beside an earlier release: ``python benchmarks/release.py [COMMIT]``.

The release's source comes from this repository's git history. Both sides run in turn, as whole processes, with
this Python and its libraries, and with their bytecode compiled. The real tables come from ``SYNHEAT_DATA``.
It needs Linux, whose ``/proc`` gives the memory.
"""

import argparse
import io
import os
import select
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from harness import print_table, seconds

REPOSITORY = Path(__file__).resolve().parents[1]
RELEASE = "c80bb79"
FIRST, WIDE = "example, first run", "simulated, 100 x 1,000"
TABLES = {FIRST: "example", "pcm": "pcm", "grambank": "grambank", "wals": "wals", WIDE: "wide.csv"}
_SIMULATE = "import synheat; synheat.write(synheat.simulate(100, 1000, seed=100).table, 'wide.csv')"


def _kilobytes(process: int | str, file: str, *fields: str) -> int:
    text = Path(f"/proc/{process}/{file}").read_text()
    return sum(int(text.partition(f"\n{field}:")[2].split()[0]) for field in fields)


def memory(process: int) -> int:
    """The kilobytes that a process and its children hold now. Pages that they share count once."""
    with suppress(OSError, IndexError):  # one has just ended
        tasks = Path(f"/proc/{process}/task").iterdir()
        children = [child for task in tasks for child in (task / "children").read_text().split()]
        private = sum(_kilobytes(child, "smaps_rollup", "Private_Clean", "Private_Dirty") for child in children)
        return _kilobytes(process, "status", "VmRSS") + private
    return 0


@dataclass(frozen=True)
class Side:
    """One version's source, and a folder for its compiled code and its results."""

    source: Path
    folder: Path

    def python(self, *arguments: str) -> tuple[float, int]:
        """The wall time in seconds, and the peak memory in bytes."""
        ignored = ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "OPENBLAS_NUM_THREADS")
        environment = {name: value for name, value in os.environ.items() if name not in ignored} | {
            "PYTHONPATH": str(self.source),
            "PYTHONPYCACHEPREFIX": str(self.folder.parent / "bytecode"),
            "NUMBA_CACHE_DIR": str(self.folder / "kernels"),
        }
        start, command = time.perf_counter(), [sys.executable, *arguments]
        run = subprocess.Popen(command, cwd=self.folder.parent, env=environment, stdout=subprocess.DEVNULL)
        ended, samples = os.pidfd_open(run.pid), []
        while not select.select([ended], [], [], 0.2)[0]:  # seldom, since looking takes time from the run
            samples.append(memory(run.pid))
        duration = time.perf_counter() - start
        os.close(ended)
        _, run.returncode, usage = os.wait4(run.pid, 0)
        if run.returncode:
            raise subprocess.CalledProcessError(run.returncode, command)
        return duration, 1024 * max([usage.ru_maxrss, *samples])

    def analyze(self, label: str) -> tuple[float, int]:
        for name in ("results", "kernels") if label == FIRST else ("results",):
            shutil.rmtree(self.folder / name, ignore_errors=True)
        return self.python("-m", "synheat", "analyze", TABLES[label], "-q", "--out", str(self.folder / "results"))


def row(label: str, old: Side, new: Side, turns: int) -> list[object]:
    """Each side's quickest turn. It is the second or later where the first meets a kernel not yet compiled."""
    runs = [(old.analyze(label), new.analyze(label)) for _ in range(turns)]
    (before, held_before), (now, held_now) = map(min, zip(*runs, strict=True))
    held = (f"{peak / 1e6:,.0f} MB" for peak in (held_before, held_now))
    return [label, seconds(before), seconds(now), f"{before / now:.2f}x", *held]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", default=RELEASE)
    parser.add_argument("--turns", type=int, default=2, help="how often each side runs on each table")
    parser.add_argument("--only", nargs="+", choices=TABLES.values(), default=TABLES.values())
    options = parser.parse_args()
    if not os.environ.get("SYNHEAT_DATA"):
        parser.error("set SYNHEAT_DATA to the folder that holds the datasets")
    os.environ["SYNHEAT_DATA"] = os.path.abspath(os.environ["SYNHEAT_DATA"])
    archive = subprocess.check_output(["git", "archive", "--format=zip", options.commit, "src"], cwd=REPOSITORY)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder / "old")
        old, new = Side(folder / "old" / "src", folder / "old"), Side(REPOSITORY / "src", folder / "new")
        old.python("-c", _SIMULATE)
        for side in (old, new):
            side.analyze("pcm")  # compiles the bytecode of all that it imports, as pip does on installing
        labels = [label for label, table in TABLES.items() if table in options.only]
        print_table(
            ["`synheat analyze`", options.commit, "Now", "Ratio", f"Peak memory, {options.commit}", "Now"],
            (row(label, old, new, options.turns) for label in labels),
        )


if __name__ == "__main__":
    main()
