"""The lowest eigenpairs of a large, weakly connected graph, whose eigenvalues are tiny.

L is applied through the incidence matrix, as weighted differences along edges, which avoids the cancellation in
D - W.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from synheat.geometry.spectrum.component import ConnectedComponent
from synheat.result import Array

_LEAST = 1e-20
"""The least eigenvalue that the rounding of psi leaves accurate."""
_SHIFT = 1e-14
_MOST_ROUNDS = 200


@dataclass(frozen=True, eq=False)
class IncidenceLaplacian:
    """The normalised Laplacian as G' G, where G is the incidence matrix scaled by W^1/2 and D^-1/2."""

    roots: Array
    """The square root of each degree, as a column."""
    incidence: Any
    edge_roots: Array

    @classmethod
    def of(cls, component: ConnectedComponent, roots: Array, entries: Array) -> IncidenceLaplacian:
        from scipy.sparse import csr_array

        once = component.rows < component.indices
        ends = np.column_stack([component.rows[once], component.indices[once]])
        rows = np.tile([1.0, -1.0], len(ends)), ends.ravel(), 2 * np.arange(len(ends) + 1)
        edge_roots = np.sqrt(entries[once] * roots[ends].prod(axis=1))
        return cls(roots[:, None], csr_array(rows, shape=(len(ends), component.size)), edge_roots[:, None])

    def centred(self, block: Array) -> Array:
        """The block less its part along the constant psi."""
        return block - self.roots @ (self.roots.T @ block) / np.sum(self.roots**2)

    def along_edges(self, block: Array) -> Array:
        return self.edge_roots * (self.incidence @ (block / self.roots))

    def laplacian(self, block: Array) -> Array:
        return self.incidence.T @ (self.edge_roots * self.along_edges(block)) / self.roots

    def ritz_pairs(self, block: Array) -> tuple[Array, Array] | None:
        """The Ritz pairs in a block's span, by a Jacobi SVD, which has high relative accuracy for small values."""
        from scipy.linalg.lapack import dgejsv

        block = self.centred(block)
        block = block @ np.triu(np.linalg.inv(np.linalg.qr(block, mode="r")))
        sizes, _, turn, work, _, failed = dgejsv(np.linalg.qr(self.along_edges(block), mode="r"), joba=0, jobu=3)
        values = (sizes[::-1] * work[0] / work[1]) ** 2
        return None if failed or values[0] < _LEAST else (values, block @ turn[:, ::-1])


def inverse_iteration(
    component: ConnectedComponent, entries: Array, operator: IncidenceLaplacian, block: Array, count: int
) -> tuple[Array, Array] | None:
    """Eigenvalues and a block of eigenvectors by inverse iteration from ``block``; None if they do not settle."""
    from scipy.sparse import csc_array, eye_array
    from scipy.sparse.linalg import splu

    adjacency = csc_array((entries, component.indices, component.indptr), shape=(component.size, component.size))
    shifted = (1 + _SHIFT) * eye_array(component.size, format="csc") - adjacency
    factors = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    for _ in range(_MOST_ROUNDS):
        if not (pairs := operator.ritz_pairs(block)) or pairs[0][-1] < _SHIFT:
            return None
        values, block = pairs
        # The factors are rough, but they only turn an accurate residual into a correction.
        change = factors.solve(operator.laplacian(block) - block * values)
        new = operator.centred(change - block @ (block.T @ change))
        wanted = values < values[count - 1] * (1 + 1e-6)
        moved, size = (np.abs(one[:, wanted] / operator.roots).max(axis=0) for one in (new, block))
        if (moved < 1e-10 * size).all():
            return pairs
        block = block - change
    return None
