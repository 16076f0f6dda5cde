import numpy as np
import pytest
from scipy.linalg import expm
from spectral_oracles import graph_of, random_table, reordered, weight_matrix

from synheat.errors import OptionError
from synheat.geometry.distances import cell_distances
from synheat.geometry.graph import nearest_graph
from synheat.geometry.heat import heat_kernel

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("time", [0, 0.01, 1, 300, 1e6])
@pytest.mark.parametrize("nearest", [1, 4])
def test_agrees_with_scipy(nearest, time):
    graph = nearest_graph(cell_distances(random_table(0, parameters=30)), nearest=nearest)
    weights = weight_matrix(graph)
    found = heat_kernel(graph, time=time)
    np.testing.assert_allclose(found.values, expm(time * (weights - np.diag(weights.sum(axis=1)))), atol=1e-9)
    assert found.values.min() >= 0 and len(found.columns()["heat"]) == 30 * 31 / 2


def test_heat_crosses_a_faint_edge_in_its_own_time():
    graph = graph_of({("a", "b"): 0, ("b", "c"): 100, ("c", "d"): 0}, names="abcde")
    near, far = (1 + np.exp(-1)) / 4, (1 - np.exp(-1)) / 4  # two halves of mass 2 even out at the edge's weight
    np.testing.assert_allclose(heat_kernel(graph, time=np.exp(100)).values[0], [near, near, far, far, 0], rtol=1e-9)
    np.testing.assert_allclose(heat_kernel(graph, time=1e308).values[0], [0.25] * 4 + [0])


def test_order_changes_no_bit():
    table = random_table(1)
    kernels = [heat_kernel(nearest_graph(cell_distances(one), nearest=2)) for one in (table, reordered(table))]
    np.testing.assert_array_equal(*(one.values[np.ix_(*[np.argsort(one.names)] * 2)] for one in kernels))


@pytest.mark.parametrize("time", [-1, np.nan, np.inf, "1"])
def test_impossible_time(time):
    with pytest.raises(OptionError, match="`time="):
        heat_kernel(graph_of({("a", "b"): 1}), time=time)
