"""Column subset selection: the parameters that minimise the residual variance of the whole table."""

import numpy as np

from synheat.prediction.cross_validation import CrossValidation
from synheat.prediction.linear import by_width, centred_contrasts
from synheat.result import Array

_PASSES = 2
_WIDE_FROM = 1_000


def greedy_order(cv: CrossValidation) -> Array:
    """Forward selection: each next parameter explains the most residual variance."""
    from scipy.linalg.blas import dgemm

    left = np.arange(len(cv.states))
    design, start = centred_contrasts(cv, None, left)
    if len(design) > max(_WIDE_FROM, design.shape[1] ** 2 / 8):
        return _greedy_order_of_wide(design.astype(float), start)
    residual = (design @ design.T).astype(float)
    order: list[int] = []
    while len(left):
        # A third of the steps at a time, so that the matrix shrinks without being copied at each step.
        groups = list(by_width(start))
        free = np.ones(len(left), dtype=bool)
        for _ in range(1 + len(left) // 3):
            best = int(np.where(free, _variance_gained(residual, groups), -np.inf).round(6).argmax())
            rows = slice(start[best], start[best + 1])
            own = residual[rows, rows]
            slopes = np.linalg.inv(own + np.eye(len(own))) @ residual[rows]
            # In place: a new matrix at every step would take most of the time.
            residual = dgemm(-1, slopes.T, residual[rows].copy(), 1, residual.T, overwrite_c=True).T
            residual[rows] = residual[:, rows] = free[best] = 0
            order.append(left[best])
        stay = np.repeat(free, np.diff(start))
        residual, left, start = residual[np.ix_(stay, stay)], left[free], np.cumsum([0, *np.diff(start)[free]])
    return np.array(order, dtype=np.intp)


def _greedy_order_of_wide(design: Array, start: Array) -> Array:
    """The same order, with the residual matrix held as ``design @ inner @ design.T``, by a smaller ``inner``."""
    groups = [(members, design[rows]) for members, rows in by_width(start)]
    inner, gram = np.eye(design.shape[1]), design.T @ design
    gained, order = np.empty(len(start) - 1), []
    for _ in range(len(gained)):
        # A parameter's own residual matrix comes from the first; that plus its squared rows from the second.
        forms = np.hstack([inner, inner + inner @ gram @ inner])
        for members, block in groups:
            sides = (block.reshape(-1, len(inner)) @ forms).reshape(*block.shape[:2], 2, len(inner))
            own, both = np.einsum("gakl,gbl->kgab", sides, block)
            if block.shape[1] == 1:
                gained[members] = (both / (own + 1)).ravel()
            else:
                gained[members] = np.einsum("gii->g", np.linalg.solve(own + np.eye(block.shape[1]), both))
        order.append(best := int(gained.round(6).argmax()))
        gained[best], rows = -np.inf, design[start[best] : start[best + 1]]
        half = rows @ inner
        inner -= half.T @ np.linalg.solve(half @ rows.T + np.eye(len(rows)), half)
        gram -= rows.T @ rows
        groups = [(members[members != best], block[members != best]) for members, block in groups]
    return np.array(order, dtype=np.intp)


def _variance_gained(residual: Array, groups: list[tuple[Array, Array]]) -> Array:
    """For each parameter, its own residual variance and what it would explain of the others'."""
    gained = np.empty(sum(len(members) for members, _ in groups))
    for members, rows in groups:
        own = residual[rows[:, :, None], rows[:, None, :]]
        if rows.shape[1] == 1:  # the same, without a solver's overhead
            gained[members] = (np.einsum("ij,ij->i", residual, residual)[rows[:, 0]] + own[:, 0, 0]) / (
                own[:, 0, 0] + 1
            )
            continue
        block = residual[rows]
        squared = block @ block.transpose(0, 2, 1)
        # own + (own + 1)^-1 (squared - own^2), where the 1 keeps a tiny residual from explaining much.
        gained[members] = np.einsum("gii->g", np.linalg.solve(own + np.eye(rows.shape[1]), squared + own))
    return gained


def refine_by_swaps(cv: CrossValidation, chosen: Array) -> Array:
    """Sequential replacement: each member in turn is swapped for the best parameter, which may be itself."""
    design, start = centred_contrasts(cv, None, np.arange(len(cv.states)))
    matrix = design @ design.T + np.eye(len(design))
    free = np.ones(len(cv.states), dtype=bool)

    def sweep(j: int) -> None:
        """Bring a parameter into the regression, or take it out again (the symmetric sweep operator)."""
        rows = slice(start[j], start[j + 1])
        inverse = np.linalg.inv(matrix[rows, rows])
        slopes = inverse @ matrix[rows]
        matrix[:] -= np.dot(matrix[rows].T, slopes)
        matrix[rows] = slopes if free[j] else -slopes
        matrix[:, rows] = matrix[rows].T.copy()
        matrix[rows, rows] = -inverse
        free[j] = not free[j]

    members = chosen.copy()
    for j in members:
        sweep(j)
    for _ in range(_PASSES):
        for k, j in enumerate(members):
            sweep(j)
            outside = np.flatnonzero(np.repeat(free, np.diff(start)))
            residual = matrix[np.ix_(outside, outside)] - np.eye(len(outside))
            groups = list(by_width(np.cumsum([0, *np.diff(start)[free]])))
            members[k] = np.flatnonzero(free)[_variance_gained(residual, groups).round(6).argmax()]
            sweep(members[k])
        if np.array_equal(members, chosen):
            break
    return members
