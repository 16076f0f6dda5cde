import numpy as np
import pandas as pd
import pytest

import synheat
from synheat import InputError

FRAME = pd.DataFrame({"OV": [1.0, np.nan, 0.0], "Order": ["SOV", None, "SVO"]}, index=["Ket", "nan", "Ewe"])


@pytest.mark.parametrize(
    ("source", "transpose"),
    [
        (FRAME, None),
        (FRAME.reset_index(), None),
        (FRAME.reset_index(names="language").set_axis([7, 3, 5]), None),
        (FRAME.convert_dtypes(), None),
        (FRAME.astype({"Order": "category", "OV": "boolean"}), None),
        (FRAME.to_dict(), None),
        (FRAME.T, True),
        (FRAME.reset_index(names="language").melt("language"), None),
    ],
)
def test_a_frame_in_any_form(source, transpose, content):
    assert content(synheat.read(source, transpose=transpose)) == {
        "Ket": {"OV": "1", "Order": "SOV"},
        "nan": {"OV": "?", "Order": "?"},
        "Ewe": {"OV": "0", "Order": "SVO"},
    }


def test_an_array_is_all_values():
    values = np.array([[1, 0, np.nan], [2, 1, 1]])
    for source in (values, values.tolist(), np.ma.masked_invalid(values), pd.DataFrame(values)):
        assert synheat.read(source).text().tolist() == [["1", "0", "?"], ["2", "1", "1"]]
    assert synheat.read(values, transpose=True).shape == (3, 2)
    assert synheat.read([["+", "0"], ["-", "?"]]).cells.tolist() == [[1, -2], [0, -1]]
    assert synheat.read(pd.DataFrame({"A": ["SOV", "SVO", "VSO"], "B": [1, 0, 1]})).languages == (
        "SOV",
        "SVO",
        "VSO",
    )
    assert synheat.read(pd.DataFrame({"A": ["yes", "no", "?"], "B": [1, 0, 1]})).shape == (3, 2)


def test_the_checksum_follows_the_content():
    checksums = [synheat.read(values).source.checksum for values in ([[1, 0]], [[1, 0]], [[1, 1]])]
    assert checksums[0] == checksums[1] != checksums[2]


@pytest.mark.parametrize(
    "source", [None, 3, [], [1, 0], [[1, 0], [1]], np.zeros((2, 2, 2)), pd.DataFrame(), {"A": [1], "B": [1, 0]}]
)
def test_what_is_no_table_is_refused(source):
    with pytest.raises(InputError):
        synheat.read(source)
