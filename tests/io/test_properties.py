"""Any input gives a table or our own error, and what we write we read back."""

import io
import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import synheat
from synheat.io.writing import write

pytestmark = pytest.mark.filterwarnings("error")
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=int(os.environ.get("EXAMPLES", 100)))

CELLS = st.sampled_from(
    [
        *(
            "",
            "",
            "0",
            "1",
            "1",
            "+",
            "-",
            "?",
            "2",
            "-1",
            "12",
            "1.5",
            "yes",
            "SOV",
            "Ewe",
            "Ket",
            "é",
            "²",
            '"',
            "#x",
        ),
        *(
            "language",
            "parameter",
            "value",
            "ID",
            "family",
            "lineage",
            "lat",
            "latlong",
            "Total",
            "Note: x",
            "abcd1234",
        ),
    ]
)
OPTIONS = st.fixed_dictionaries(
    {},
    optional={"transpose": st.booleans(), "header": st.booleans(), "unknown": CELLS, "undefined": CELLS},
)
TABLE = synheat.read(
    [["language", "family", "A", "B"], ["Ewe", "Kwa", "1", "SVO"], ["O'o", "", "undefined", "SOV"]]
)


def survives(content, **options):
    with tempfile.TemporaryDirectory() as folder, suppress(synheat.SynheatError):
        path = Path(folder, "table")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        assert synheat.read(path, **options).cells.size
        assert synheat.read(TABLE, languages=path).cells.size


def mutated(original, insertions):
    """The original with a few stretches replaced."""

    def apply(edits):
        content = original
        for start, length, insertion in edits:
            content = content[:start] + insertion + content[start + length :]
        return content

    return st.lists(st.tuples(st.integers(0, len(original)), st.integers(0, 6), insertions), max_size=4).map(apply)


@seeded
@given(st.binary(max_size=60) | st.text(',;\t"\n\r 01aé\0', max_size=40), OPTIONS)
def test_any_bytes(content, options):
    survives(content, **options)


@seeded
@given(st.integers(1, 5).flatmap(lambda n: st.lists(st.lists(CELLS, min_size=n, max_size=n), max_size=6)), OPTIONS)
def test_any_grid(rows, options):
    survives("\n".join(map(",".join, rows)), **options)
    survives("\n".join(",".join(row).rstrip(",") for row in rows), **options)
    with suppress(synheat.SynheatError):
        assert synheat.read(rows, **options).cells.size


def written(to):
    stream = io.StringIO()
    write(TABLE, stream, to=to)
    return stream.getvalue()


NEXUS_WORDS = ["", " TRANSPOSE ", " INTERLEAVE ", " NOLABELS ", " MATCHCHAR=. ", "99", *"[]';=,/(){}~\"\n 01?-éß"]


@seeded
@given(mutated(written("nexus"), st.sampled_from(NEXUS_WORDS)))
def test_any_nexus(text):
    survives(text)


def workbook():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Ewe", 1, 0])
    book.save(stream)
    return stream.getvalue()


@seeded
@given(mutated(workbook(), st.binary(max_size=6)))
def test_any_workbook(data):
    survives(data)


def places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield node, key
        yield from places(child)


JSON = st.sampled_from(
    [None, 0, "", "x", "codes.csv", [], [1], {}, {"delimiter": "ab"}, {"encoding": "hex"}, {"header": 0}]
)


@seeded
@given(st.data())
def test_any_cldf(data):
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent, "cldf")
        write(TABLE, folder, to="cldf")
        path = data.draw(st.sampled_from(sorted(one.name for one in folder.iterdir())).map(folder.joinpath))
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".json":
            description = json.loads(text)
            choices = list(places(description))
            node, key = choices[data.draw(st.integers(0, len(choices) - 1))]
            node[key] = data.draw(JSON)
            text = json.dumps(description)
        else:
            text = data.draw(mutated(text, st.text(',"\n1?', max_size=3)))
        path.write_text(text, encoding="utf-8")
        with suppress(synheat.SynheatError):
            assert synheat.read(folder).cells.size


@seeded
@given(
    st.integers(1, 12),
    st.integers(1, 6),
    st.integers(1, 4),
    st.integers(0, 99),
    st.sampled_from(["csv", "nexus", "cldf"]),
)
def test_what_is_written_reads_back(rows, columns, states, seed, to):
    table = synheat.Table.from_codes(np.random.default_rng(seed).integers(-2, states + 1, (rows, columns)))
    with tempfile.TemporaryDirectory() as folder:
        write(table, Path(folder, "out"), to=to)
        assert synheat.read(Path(folder, "out")).to_frame().equals(table.to_frame())
