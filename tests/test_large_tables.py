"""A long analysis says what it will cost before it starts."""

import numpy as np
import pytest

import synheat
from synheat.runtime import listening


def stop(message):
    raise InterruptedError(message)


@pytest.mark.parametrize(("parameters", "first"), [(5000, r"\d minutes.* \d GB"), (200, "^Measuring distances")])
def test_a_wide_table_s_cost_is_the_first_thing_said(parameters, first):
    table = synheat.Table.from_codes(np.random.default_rng(0).integers(2, size=(50, parameters)))
    with listening(stop), pytest.raises(InterruptedError, match=first):
        synheat.analyze(table)
