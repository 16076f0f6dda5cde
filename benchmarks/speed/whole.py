"""Whole commands: the paper's analysis against a script, start-up, the first run, and ``analyze`` at each size."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from harness import Case, print_table, python, seconds, timed

import synheat


def same_sweeps(ours: Path, theirs: Path) -> bool:
    for over in ("epsilon", "nearest", "farthest"):
        other = pd.read_csv(theirs / f"sweep-{over}.csv", index_col=0)
        mine = pd.read_csv(ours / "tables" / f"sweep-{over}.csv", index_col=0)
        if not np.allclose(mine.loc[other.index, other.columns], other):
            return False
    return True


def cases(large: bool) -> Iterator[Case]:
    yield Case(
        "`synheat --help`, whole process",
        "`import numpy`",
        lambda: python("-m", "synheat", "--help"),
        lambda: python("-c", "import numpy"),
        lambda ours, _: "analyze" in ours.out,
        1 / 3,
    )
    if not large:
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        synheat.write(synheat.read("sswl", glottolog=False), folder / "sswl.csv")
        yield Case(
            "`analyze sswl --distance l1`, whole process",
            "a script on SciPy, NetworkX, scikit-learn and matplotlib",
            lambda: python("-m", "synheat", "analyze", "sswl", "--distance", "l1", "-q", "--out", folder / "ours"),
            lambda: python(Path(__file__).with_name("_paper_script.py"), folder / "sswl.csv", folder),
            lambda *_: same_sweeps(folder / "ours", folder),
            10,
        )


def _analyses(large: bool, folder: Path) -> Iterator[list[object]]:
    def analyze(label: str, *table: object) -> list[object]:
        out = tempfile.mkdtemp(dir=folder)
        duration, ran = timed(lambda: python("-m", "synheat", "analyze", *table, "-q", "--out", out, measure=True))
        report = Path(out, "report.html").stat().st_size
        return [label, seconds(duration), f"{ran.peak / 1e6:,.0f} MB", f"{report / 1e6:.1f} MB"]

    with mock.patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "compiled")):
        yield analyze("example, first run (compiling)", "example")
        for name in ("example", "longobardi", "sswl", "pcm", "ewave", "grambank", "wals"):
            yield analyze(name, name)
        for rows, columns in [(62, 83), (253, 116), (2467, 195)] + [(8000, 800), (25_000, 2000)] * large:
            table, path = synheat.simulate(rows, columns, seed=rows).table, folder / f"{rows}.csv"
            lineages = {"ID": table.languages, "lineage": ["/".join(one.lineage) for one in table.language_info]}
            synheat.write(table, path)
            pd.DataFrame(lineages).to_csv(folder / "languages.csv", index=False)
            yield analyze(f"simulated, {rows:,} x {columns:,}", path, "--languages", folder / "languages.csv")


def alone(large: bool) -> None:
    """What has no peer."""
    with tempfile.TemporaryDirectory() as name:
        print_table(["`synheat analyze`", "Time", "Peak memory", "Report"], _analyses(large, Path(name)))
