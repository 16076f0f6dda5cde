"""The lowest eigenpairs of a large graph, by subspace iteration with a Chebyshev filter.

A block of vectors finds the copies of a repeated eigenvalue, which a Lanczos run from one vector does not. The
block is only multiplied by the graph or from the right, so the row of a node with a tiny degree keeps its digits.
"""

from __future__ import annotations

import numpy as np

from synheat.compiled import kernel
from synheat.geometry.spectrum.component import ConnectedComponent
from synheat.geometry.spectrum.weakly_connected import IncidenceLaplacian, inverse_iteration
from synheat.result import Array

SMALLEST_RESOLVED = 1e-6
"""The least eigenvalue that a solver which subtracts gives to nine digits."""
_GROWTH = np.arccosh([1e6, 1e6, 1e9])
"""How far the first rounds, and the later ones, may magnify a vector if the block is to stay independent."""
_MOST_STEPS, _MOST_ROUNDS = 150, 60
_SLOW = 1e-3
"""With the whole block's eigenvalues under this, filtering takes longer than factorising the matrix."""

_Matrix = tuple[Array, Array, Array]


def _in_fours(component: ConnectedComponent, entries: Array) -> _Matrix:
    """Compressed rows, padded with zeros to groups of four entries."""
    counts = np.diff(component.indptr)
    starts = np.append(0, np.cumsum((counts + 3) // 4))
    places = np.arange(len(entries)) + np.repeat(4 * starts[:-1] - component.indptr[:-1], counts)
    others, padded = np.zeros((starts[-1], 4), dtype=np.uint32), np.zeros((starts[-1], 4))
    others.ravel()[places], padded.ravel()[places] = component.indices, entries
    return starts.astype(np.uint32), others, padded


@kernel(fastmath={"contract"})
def _step(matrix: _Matrix, block: Array, into: Array, scale: float, centre: float, keep: float) -> None:
    """``into = scale * (matrix - centre) @ block + keep * into``. Four entries a pass halve the time."""
    starts, others, entries = matrix
    for i in range(len(block)):
        for c in range(block.shape[1]):
            into[i, c] = keep * into[i, c] - scale * centre * block[i, c]
        for e in range(starts[i], starts[i + 1]):
            p, q, r, s = entries[e, 0], entries[e, 1], entries[e, 2], entries[e, 3]
            w, x, y, z = others[e, 0], others[e, 1], others[e, 2], others[e, 3]
            for c in range(block.shape[1]):
                into[i, c] += scale * (p * block[w, c] + q * block[x, c] + r * block[y, c] + s * block[z, c])


def _filtered(adjacency: _Matrix, block: Array, cut: float, growth: float) -> tuple[Array, int]:
    """The block with the adjacency's eigenvalues from -1 to ``cut`` damped, and the steps that it took."""
    centre, radius = (cut - 1) / 2, (cut + 1) / 2
    steps = int(np.clip(growth / np.arccosh((1 - centre) / radius), 1, _MOST_STEPS))
    before = np.zeros_like(block)
    for step in range(steps):
        _step(adjacency, block, before, (2 if step else 1) / radius, centre, -1.0)
        before, block = block, before
    return block, steps


def block_size(count: int) -> int:
    """How many vectors a block holds when ``count`` are wanted: spare ones speed it up, and eights suit SIMD."""
    return (count + count // 2 + 15) // 8 * 8


def chebyshev_eigenpairs(
    component: ConnectedComponent, log_degrees: Array, entries: Array, count: int, budget: float
) -> tuple[Array, Array] | None:
    """Eigenvalues of the normalised Laplacian, and a block of its vectors, converged to ``count`` and its ties.

    None if that takes more than ``budget`` multiplications, or if an eigenvalue is too small to resolve.
    """
    from scipy.linalg import eigh

    adjacency = _in_fours(component, entries)
    roots = np.exp((log_degrees - log_degrees.max()) / 2)
    constant = roots / np.linalg.norm(roots)
    block, cut = np.random.default_rng(0).random((component.size, block_size(count))) - 0.5, 0.7
    for rounds in range(_MOST_ROUNDS):
        block, steps = _filtered(adjacency, block, cut, _GROWTH[min(rounds, 2)])
        budget -= (steps + 1) * block.shape[1] * (len(entries) + 3 * component.size)
        block -= np.outer(constant, constant @ block)
        image = np.zeros_like(block)
        _step(adjacency, block, image, -1.0, 1.0, 0.0)
        try:
            values, turn = eigh(block.T @ image, block.T @ block)
        except np.linalg.LinAlgError:
            return None
        wanted = np.count_nonzero(values < max(values[count - 1] * (1 + 1e-6), SMALLEST_RESOLVED))
        psi = turn[:, :wanted].T @ block.T / roots
        residuals = np.abs(turn[:, :wanted].T @ image.T / roots - values[:wanted, None] * psi)
        gaps = np.diff(values[: wanted + 1])
        enough = np.clip(1e-8 * gaps[gaps > 1e-9 * values[0]].min(initial=1), 1e-14, 1e-11)
        block, tiny = block @ turn, values[0] <= SMALLEST_RESOLVED
        if (residuals.max(axis=1) < (1e-14 if tiny else enough) * np.abs(psi).max(axis=1)).all():
            return IncidenceLaplacian.of(component, roots, entries).ritz_pairs(block) if tiny else (values, block)
        if budget < 0:
            return None
        if values[-1] < _SLOW:
            break
        cut = max(1 - max(values[-1], 1.1 * values[count - 1]), -0.9)
    return inverse_iteration(component, entries, IncidenceLaplacian.of(component, roots, entries), block, count)
