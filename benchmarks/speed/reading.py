"""Reading a file into coded cells, beside pycldf, pandas and commonnexus."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from commonnexus import Nexus
from harness import Case, python
from pycldf import Dataset

import synheat
from synheat.io.writing import write

CODES = {"0": 0, "1": 1, "?": synheat.UNKNOWN, "undefined": synheat.UNDEFINED}
OUR_SCRIPT = "import sys, synheat; print(synheat.read(sys.argv[1]).cells.sum())"
THEIR_SCRIPT = (
    "import sys, pandas; "
    "print(pandas.read_csv(sys.argv[1], index_col=0, na_values='?').fillna(-1).to_numpy('int8').sum())"
)


def through_pycldf(folder: Path) -> np.ndarray:
    dataset = Dataset.from_metadata(folder / "StructureDataset-metadata.json")
    languages, parameters = (
        {row["ID"]: k for k, row in enumerate(dataset[component])}
        for component in ("LanguageTable", "ParameterTable")
    )
    cells = np.full((len(languages), len(parameters)), synheat.UNKNOWN)
    for row in dataset["ValueTable"]:
        cells[languages[row["Language_ID"]], parameters[row["Parameter_ID"]]] = CODES[row["Value"] or "?"]
    return cells


def through_pandas(path: Path) -> np.ndarray:
    """Its fastest way, which is told beforehand that the cells are numbers or ``?``."""
    return pd.read_csv(path, index_col=0, na_values="?").fillna(synheat.UNKNOWN).to_numpy(np.int8)


def through_commonnexus(path: Path) -> np.ndarray:
    matrix = Nexus.from_file(path).characters.get_matrix()
    return np.array([[CODES[state or "?"] for state in row.values()] for row in matrix.values()])


def cases(large: bool) -> Iterator[Case]:
    races = [
        ("cldf", (2467, 195), "pycldf's rows", through_pycldf, 10),
        ("nexus", (2467, 195), "commonnexus", through_commonnexus, 2),
        ("csv", (2467, 195), "pandas", through_pandas, 2),
    ]
    if large:
        races += [("csv", shape, "pandas", through_pandas, 2) for shape in ((8000, 800), (25_000, 2000))]
    for to, shape, peer, theirs, target in races:
        table = synheat.Table.from_codes(synheat.simulate(*shape, seed=4).table.cells)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table")
            write(table, path, to=to)
            values = np.count_nonzero(table.cells != synheat.UNKNOWN)
            yield Case(
                f"Reading {to.upper()}, {shape[0]:,} x {shape[1]:,} ({values:,} values)",
                peer,
                lambda path=path: synheat.read(path).cells,
                lambda path=path, theirs=theirs: theirs(path),
                np.array_equal,
                target,
            )
            if to == "csv":
                yield Case(
                    f"Reading CSV as a whole process, {shape[0]:,} x {shape[1]:,}",
                    peer,
                    lambda path=path: python("-c", OUR_SCRIPT, path),
                    lambda path=path: python("-c", THEIR_SCRIPT, path),
                    lambda ours, other: ours.out == other.out,
                )
