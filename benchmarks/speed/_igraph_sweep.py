"""The sweep as a user of igraph would write it. As a script, it takes a CSV of 1, 0 and ?."""

import csv
import sys

import igraph
import numpy as np


def batches(distances: np.ndarray) -> list[list[list[int]]]:
    """No edges, and then those of each distinct distance."""
    pairs = np.column_stack(np.triu_indices(len(distances), 1))
    lengths = distances[pairs[:, 0], pairs[:, 1]]
    order = np.argsort(lengths)
    return [batch.tolist() for batch in np.split(pairs[order], np.unique(lengths[order], return_index=True)[1])]


def rows(distances: np.ndarray, every: int = 1) -> list[list[float]]:
    graph, found = igraph.Graph(len(distances)), []
    for k, edges in enumerate(batches(distances)):
        graph.add_edges(edges)
        if k % every:
            continue
        degrees, coefficients = np.array(graph.degree()), np.array(graph.transitivity_local_undirected(mode="zero"))
        triangles = coefficients * degrees * (degrees - 1) / 2
        shape = [graph.ecount(), len(graph.connected_components()), graph.vertex_connectivity()]
        found.append([*shape, triangles.mean(), coefficients.mean(), coefficients.std()])
    return found


if __name__ == "__main__":
    with open(sys.argv[1], newline="") as stream:
        cells = [[0.5 if cell == "?" else float(cell) for cell in row[1:]] for row in list(csv.reader(stream))[1:]]
    vectors = np.array(cells).T
    print("edges,components,connectivity,triangles_mean,clustering_mean,clustering_sd")
    csv.writer(sys.stdout).writerows(rows(np.abs(vectors[:, None] - vectors).sum(axis=2)))
