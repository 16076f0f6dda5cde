import numpy as np
import pytest

from synheat import Table
from synheat.coding import indicators


@pytest.mark.parametrize(("filled", "runs"), [(0.9, 1), (0.003, 3)])
def test_products_are_those_of_the_whole_matrices(filled, runs):
    random = np.random.default_rng(0)
    cells = np.where(random.random((400, 250)) < filled, random.integers(2, size=(400, 250)), -1)
    cells[:2] = [[0], [1]]
    columns = indicators(Table.from_codes(cells), drop_first=True)
    left, right = random.normal(size=cells.shape) * columns.known, random.normal(size=(400, 7))
    assert len(columns._stretches) == runs
    np.testing.assert_allclose(columns.products(left, right), left.T @ right, atol=1e-12)
