"""The paper's analysis as one would script it: ``python _paper_script.py TABLE.csv FOLDER``.

SciPy, NetworkX, scikit-learn and matplotlib, on a binary table. It leaves out the shuffled and random baselines.
"""

import sys
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from scipy.optimize import curve_fit
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import spectral_embedding

warnings.simplefilter("ignore")
folder = Path(sys.argv[2])
cells = pd.read_csv(sys.argv[1], index_col=0, na_values="?").fillna(0.5).to_numpy()
distance, squared = (squareform(pdist(cells.T, metric)) for metric in ("cityblock", "sqeuclidean"))
others = ~np.eye(len(distance), dtype=bool)


def measured(adjacent: np.ndarray) -> dict[str, float]:
    graph = nx.from_numpy_array(adjacent & others)
    coefficients = list(nx.clustering(graph).values())
    return {
        "edges": graph.number_of_edges(),
        "connectivity": nx.node_connectivity(graph),
        "clustering_mean": np.mean(coefficients),
        "clustering_sd": np.std(coefficients),
    }


def ranked(values: np.ndarray, count: int) -> np.ndarray:
    chosen = values <= np.sort(np.where(others, values, np.inf), axis=1)[:, [count - 1]]
    return chosen | chosen.T


def projected(epsilon: float, t: float) -> np.ndarray:
    weights = np.exp(-squared / t) * (distance < epsilon) * others
    largest = sorted(max(nx.connected_components(nx.from_numpy_array(weights > 0)), key=len))
    axes = spectral_embedding(weights[np.ix_(largest, largest)], n_components=2, random_state=0)
    return cells[:, largest] @ (axes / np.linalg.norm(axes, axis=0))


def save(name: str) -> None:
    plt.savefig(folder / f"{name}.svg")
    plt.close()


epsilons, counts = np.unique(distance[others]), range(1, len(distance))
sweeps = {
    "epsilon": pd.DataFrame([measured(distance < epsilon) for epsilon in epsilons], epsilons),
    "nearest": pd.DataFrame([measured(ranked(distance, count)) for count in counts], counts),
    "farthest": pd.DataFrame([measured(ranked(-distance, count)) for count in counts], counts),
}
for name, rows in sweeps.items():
    rows.to_csv(folder / f"sweep-{name}.csv")
    rows.plot(subplots=True)
    save(f"sweep-{name}")

spread = sweeps["epsilon"].clustering_sd
start = [spread.max(), spread.idxmax(), 20, 0]
fit = curve_fit(lambda x, a, h, s, v: a * np.exp(-((x - h) ** 2) / s**2) + v, epsilons, spread, start)[0]
np.savetxt(folder / "fit.csv", fit)

grid, widths = np.quantile(distance[others], np.geomspace(0.01, 1, 30)), np.geomspace(1, 256, 17)
variance = np.array([[projected(epsilon, t).var(axis=0).mean() for t in widths] for epsilon in grid])
plt.contourf(variance)
save("landscape")
row, column = np.unravel_index(variance.argmax(), variance.shape)
plt.scatter(*projected(grid[row], widths[column]).T)
save("languages")
nx.draw_networkx(nx.from_numpy_array((distance < grid[10]) & others))
save("graph")
