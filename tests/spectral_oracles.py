"""Slow, obvious versions of the spectral stages, and graphs to try them on."""

import mpmath
import numpy as np
from scipy.linalg import eigh

from synheat.geometry.distances import Distances
from synheat.geometry.graph import Graph, epsilon_graph
from synheat.table import UNKNOWN, Table


def graph_of(squared, t=1, names=()):
    """A graph from its edges' squared lengths."""
    lengths = {pair: value**0.5 for pair, value in squared.items()}
    return epsilon_graph(Distances.from_pairs(lengths, names=names), epsilon=np.inf, t=t)


def from_networkx(graph):
    """With unit weights, and with no dense matrix."""
    place = {node: i for i, node in enumerate(graph)}
    a, b = np.array(sorted(sorted((place[u], place[v])) for u, v in graph.edges)).T.copy()
    names = tuple(f"{i:05}" for i in range(len(place)))
    return Graph(names, a, b, np.zeros(len(a)), np.zeros(len(a)), "epsilon", 1, 1)


def random_table(seed, languages=25, parameters=12, codes=(0, 1, 0, 1, UNKNOWN)):
    return Table.from_codes(np.random.default_rng(seed).choice(codes, (languages, parameters)))


def reordered(table, seed=0):
    random = np.random.default_rng(seed)
    return table.take(languages=random.permutation(table.shape[0]), parameters=random.permutation(table.shape[1]))


def by_name(result, values):
    return values[np.argsort(result.names)]


def weight_matrix(graph):
    weights = np.zeros((len(graph.names),) * 2)
    weights[graph.a, graph.b] = weights[graph.b, graph.a] = graph.weights
    return weights


def scipy_pairs(graph, component=0):
    """The component's members, and its eigenvalues and eigenvectors after the constant one."""
    members = np.flatnonzero(graph.components == component)
    weights = weight_matrix(graph)[np.ix_(members, members)]
    degrees = np.diag(weights.sum(axis=1))
    values, vectors = eigh(degrees - weights, degrees)
    return members, values[1:], vectors[:, 1:]


def scipy_matrix(graph, dims):
    """The paper's T."""
    axes = []
    for component in np.flatnonzero(np.bincount(graph.components) > 1):
        members, values, vectors = scipy_pairs(graph, component)
        for value, vector in zip(values, vectors.T, strict=True):
            axes.append((round(value, 9), np.bincount(members, vector, len(graph.names))))
    return np.array([axis for _, axis in sorted(axes, key=lambda pair: pair[0])[:dims]]).T


def mpmath_pairs(graph):
    """For the largest component: members, log eigenvalues, and each psi as its largest size's log and its shape."""
    members = np.flatnonzero(graph.components == 0).tolist()
    size = len(members)
    with mpmath.workdps(int(50 + graph.squared.max() / graph.t)):
        weights = mpmath.zeros(size)
        for a, b, squared in zip(graph.a, graph.b, graph.squared.tolist(), strict=True):
            if a in members:
                i, j = members.index(a), members.index(b)
                weights[i, j] = weights[j, i] = mpmath.exp(-mpmath.mpf(squared) / graph.t)
        scale = mpmath.diag([sum(weights[i, :]) ** -0.5 for i in range(size)])
        values, vectors = mpmath.eigsy(mpmath.eye(size) - scale * weights * scale)
        axes = [scale * vectors[:, k] for k in range(1, size)]
        tops = [max(map(abs, axis)) for axis in axes]
        shapes = np.array([[float(x / top) for x in axis] for axis, top in zip(axes, tops, strict=True)])
        logs = [np.array([float(mpmath.log(x)) for x in numbers]) for numbers in (list(values)[1:], tops)]
    return members, *logs, shapes


def apart_but_for_sign(ours, theirs):
    """The largest difference between two sets of columns, each with its better sign."""
    return np.minimum(*(np.abs(ours - sign * theirs).max(axis=0) for sign in (1, -1))).max()
