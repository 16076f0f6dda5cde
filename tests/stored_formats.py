"""Samples of each version of result.json, each with the values that the code which wrote it held in memory.

``python tests/stored_formats.py [SAMPLE]...`` records them with whichever synheat is installed. Those of version 1
are from the released code. Record new ones only for a new version, and never change those of a released one.
"""

import gzip
import hashlib
import json
import sys
import tempfile
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np

import synheat

FOLDER = Path(__file__).parent / "store" / "formats"


def small_table():
    table = synheat.read("example")
    return table.take(languages=slice(None, None, 2), parameters=slice(10))


def invented_table():
    """With categories, undefined and unknown cells, branches, isolates, areas and coordinates."""
    random = np.random.default_rng(0)
    cells = random.integers(0, 2, (60, 12))
    cells[:, 0] = random.integers(0, 3, 60)
    cells[:, 1] = cells[:, 0] == 2
    cells[:, 3] = np.where(cells[:, 2], cells[:, 3], synheat.UNDEFINED)
    cells[:, 5] = cells[:, 4]
    cells[:, 7] = cells[:, 6] & cells[:, 8]
    cells[random.random(cells.shape) < 0.04] = synheat.UNKNOWN
    languages = [
        synheat.Language(
            f"l{i}", f"Ŋa {i}", (f"F{i // 4}", f"B{i // 2}"), f"Area {i % 3}", *random.uniform(-60, 60, 2).tolist()
        )
        for i in range(57)
    ] + [synheat.Language(f"isolate{i}") for i in range(3)]
    order = synheat.Parameter("order", ("1", "2", "3"), "Word order", ("SOV", "SVO", "VSO"))
    parameters = [order, *(synheat.Parameter(f"p{j}", description=f"Parameter {j}") for j in range(1, 12))]
    return synheat.Table(cells.astype(np.int8), tuple(languages), tuple(parameters))


def with_a_tree():
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, "tree.nwk")
        tree.write_text("(" + ",".join(f"(l{i}:1,l{i + 1}:1):2" for i in range(0, 56, 2)) + ");")
        return synheat.read(invented_table(), phylogeny=tree)


SAMPLES = {
    "example": lambda: synheat.analyze("example"),
    "invented": lambda: synheat.analyze(invented_table()),
    "invented-languages": lambda: synheat.analyze(invented_table(), of="languages", distance="l1", nearest=3),
    "thorough": lambda: synheat.analyze(with_a_tree().define("both = p4 is + and p6 is +"), thorough=True),
}


def values(value, place=""):
    """Every value in an analysis, by its path of attributes. It uses nothing of the store. An array is a digest."""
    if is_dataclass(value):
        inner = {field.name: getattr(value, field.name) for field in fields(value)}
    elif isinstance(value, tuple | list) and value and is_dataclass(value[0]):
        inner = dict(enumerate(value))
    elif isinstance(value, np.ndarray):
        digest = hashlib.sha256(json.dumps(value.tolist()).encode()).hexdigest()[:16]
        return {place: f"{value.dtype.name} {value.shape} {digest}"}
    else:
        return {place: json.dumps(value, default=lambda scalar: scalar.item())}
    return {path: leaf for name, own in inner.items() for path, leaf in values(own, f"{place}.{name}").items()}


def record(name):
    analysis = SAMPLES[name]()
    with tempfile.TemporaryDirectory() as folder:
        content = (analysis.save(folder) / "result.json").read_bytes()
    stem = f"version-{json.loads(content)['format_version']}-{name}"
    (FOLDER / f"{stem}.json.gz").write_bytes(gzip.compress(content, mtime=0))
    (FOLDER / f"{stem}.values.gz").write_bytes(gzip.compress(json.dumps(values(analysis)).encode(), mtime=0))


if __name__ == "__main__":
    for sample in sys.argv[1:] or SAMPLES:
        record(sample)
