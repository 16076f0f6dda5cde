"""Eigenpairs to high relative accuracy by GTH elimination, for weights that span any range.

A degree is a sum of weights, so forming L loses every weight under 1e-16 of it. Grassmann, Taksar and Heyman (1985,
Operations Research 33, 1107-1116) eliminate nodes with no subtraction. The pivot here is the node that a random
walk leaves fastest. That turns the problem into ``diag(rates) z = lambda M z``, where M is well conditioned and
only the rates are extreme.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from synheat.compiled import kernel
from synheat.geometry.spectrum.axes import TIE, fix_signs, pivoted_basis, tied_runs
from synheat.geometry.spectrum.component import ConnectedComponent
from synheat.result import Array

_NEGLIGIBLE = 40.0
"""A term this many e-folds under another does not change their sum."""
_SMALLEST_PLAIN = 1e-280
_WIDEST_SCALE = 600
_WINDOW = np.log(300)
"""How far above its shift one symmetric problem gives eigenvalues in full precision."""


@kernel(fastmath={"reassoc", "contract"})
def _eliminate(links: Array, degrees: Array, log_masses: Array, order: Array, logs: bool) -> None:
    """GTH elimination in place: ``degrees`` gets the pivots, and each row of ``links`` is divided by its pivot.

    Links and degrees are logarithms if ``logs``, which is slower and cannot underflow.
    """
    size = len(links)
    nothing = -np.inf if logs else 0.0
    for k in range(size - 1):
        pivot, fastest = k, -np.inf
        for i in range(k, size):
            rate = (degrees[i] if logs else np.log(degrees[i])) - log_masses[order[i]]
            if rate > fastest:
                pivot, fastest = i, rate
        for j in range(size):
            links[k, j], links[pivot, j] = links[pivot, j], links[k, j]
        for j in range(size):
            links[j, k], links[j, pivot] = links[j, pivot], links[j, k]
        degrees[k], degrees[pivot] = degrees[pivot], degrees[k]
        order[k], order[pivot] = order[pivot], order[k]
        if not logs and degrees[k] < _SMALLEST_PLAIN:
            return
        through = links[k, k + 1 :]
        for j in range(len(through)):
            through[j] = through[j] - degrees[k] if logs else through[j] / degrees[k]
        for i in range(len(through)):
            link = links[k + 1 + i, k]
            if link == nothing:
                continue
            row, total, top = links[k + 1 + i, k + 1 :], 0.0, nothing
            if logs:
                for j in range(len(row)):
                    old, new = row[j], link + through[j]
                    if j != i and new > old - _NEGLIGIBLE:
                        row[j] = new if new > old + _NEGLIGIBLE else old + np.log(1 + np.exp(new - old))
                    if row[j] > top:
                        top = row[j]
                for j in range(len(row)):
                    if row[j] > top - _NEGLIGIBLE:
                        total += np.exp(row[j] - top)
                total = top + np.log(total)
            else:
                own, through[i] = through[i], 0.0
                for j in range(len(row)):
                    row[j] += link * through[j]
                    total += row[j]
                through[i] = own
            degrees[k + 1 + i] = total


@dataclass(frozen=True, eq=False)
class _Factors:
    """The eliminated graph, with nodes in the order of elimination. The last has rate 0."""

    order: Array
    log_masses: Array
    log_rates: Array
    even_spread: Array
    """Takes D^1/2 z to D^1/2 psi. Unscaled, it is the chance that a walk meets a node before any later one."""
    even_mass: Array
    """M as it acts on D^1/2 z, where it is symmetric."""
    power: float
    """1/2, or less where light nodes would underflow."""
    spread: Array
    mass: Array
    """The same two matrices for D^power psi and D^power z."""


def _factorise(component: ConnectedComponent, t: float, log_degrees: Array) -> _Factors:
    from scipy.linalg.lapack import dtrtri

    heaviest, size = log_degrees.max(), component.size
    log_masses, log_weights = log_degrees - heaviest, -component.squared / t - heaviest
    for logs in (False, True):
        links, order = np.full((size, size), -np.inf if logs else 0.0), np.arange(size)
        links[component.rows, component.indices] = log_weights if logs else np.exp(log_weights)
        degrees = log_masses.copy() if logs else np.exp(log_masses)
        _eliminate(links, degrees, log_masses, order, logs)
        if logs or degrees[:-1].min() >= _SMALLEST_PLAIN:
            break
    log_masses = log_masses[order]
    rows, columns = np.nonzero(np.triu(links > (-np.inf if logs else 0), 1))
    pivots = degrees[:-1] if logs else np.log(degrees[:-1])
    steps = links[rows, columns] if logs else np.log(links[rows, columns])
    tilt = log_masses[rows] - log_masses[columns]

    def inverse(power: float) -> Array:
        """Its every term is positive, so nothing cancels."""
        triangle = np.eye(size)
        triangle[rows, columns] = -np.exp(steps + power * tilt)
        return dtrtri(triangle.T, lower=True, unitdiag=True, overwrite_c=True)[0].T

    power = _WIDEST_SCALE / max(-log_masses.min(), 2 * _WIDEST_SCALE)
    spread = even = inverse(0.5)
    mass = even_mass = even.T @ even
    if power < 0.5:
        spread = inverse(power)
        mass = inverse(1 - power).T @ spread
    log_rates = np.append(pivots - log_masses[:-1], -np.inf)
    return _Factors(order, log_degrees[order], log_rates, even, even_mass, power, spread, mass)


def _row_scales(log_rates: Array, shift: float) -> tuple[Array, Array]:
    """rate / (rate + s) and s / (rate + s), where s = exp(shift). They equilibrate the shifted system."""
    total = np.logaddexp(log_rates, shift)
    return np.exp(log_rates - total), np.exp(shift - total)


def _eigenspaces(factors: _Factors, count: int, tie: float) -> Iterator[tuple[Array, Array]]:
    """The logs of each run of equal eigenvalues, ascending, with an orthonormal basis in terms of D^1/2 z."""
    from scipy.linalg import eigh

    guesses = np.sort(factors.log_rates - np.log(np.diag(factors.even_mass)))
    done, shift = 0, guesses[1]
    while done < count:
        slow = np.flatnonzero(factors.log_rates < shift + 2 * _NEGLIGIBLE)
        stiff, soft = _row_scales(factors.log_rates[slow], shift)
        roots = np.sqrt(soft)
        mass = factors.even_mass[np.ix_(slow, slow)] * roots * roots[:, None]
        # Solves for s / (lambda + s), from the largest, which belongs to the constant vector.
        shares, vectors = eigh(mass, mass + np.diag(stiff), check_finite=False)
        shares, vectors = np.clip(shares[::-1][done + 1 :], 1e-15, 1 - 1e-15), vectors[:, ::-1][:, done + 1 :]
        log_values = shift + np.log1p(-shares) - np.log(shares)
        if abs(log_values[0] - shift) > _WINDOW:
            shift = log_values[0]
            continue
        for run in tied_runs(log_values, count - done, tie):
            if log_values[run.start] > shift + _WINDOW:
                break
            basis = np.zeros((len(guesses), run.stop - run.start))
            basis[slow] = roots[:, None] * vectors[:, run] / np.sqrt(shares[run])
            done += basis.shape[1]
            yield log_values[run], basis
        shift = guesses[min(done + 1, len(guesses) - 1)]


def _axes(factors: _Factors, log_values: Array, basis: Array) -> Iterator[tuple[Array, float]]:
    """The eigenvectors of one eigenvalue, each as a vector and the log of the factor that makes it psi.

    The symmetric problem is accurate only on nodes of large degree. For the others the equations are solved again,
    with z fixed at as many nodes as there are eigenvectors.
    """
    from scipy.linalg import lu_factor, lu_solve

    fixed = pivoted_basis(basis, basis.shape[1])[1]
    fixed = fixed[np.argsort(factors.log_masses[fixed], kind="stable")]
    # Each axis is exactly 0 at the lighter fixed nodes, where rounding would swamp it.
    turn, corner = np.linalg.qr(basis[fixed].T)
    stiff, soft = _row_scales(factors.log_rates, log_values.mean())
    system = np.diag(stiff) - soft[:, None] * factors.mass
    system[fixed] = given = (np.arange(len(system)) == fixed[:, None]).astype(float)
    lu = lu_factor(system, check_finite=False)
    units = lu_solve(lu, given.T, check_finite=False)
    units += lu_solve(lu, given.T - system @ units, check_finite=False)
    halves, powers = factors.log_masses / 2, factors.log_masses * factors.power
    blur = np.log1p(np.ptp(log_values) / 1e-15)  # eigenvalues that are only nearly equal blur the second solution
    for axis, node in enumerate(fixed):
        rest = fixed[axis:]
        z = units[:, axis:] @ (
            corner[axis, axis:] * np.exp((0.5 - factors.power) * 2 * (halves[node] - halves[rest]))
        )
        second, first = factors.spread @ z, factors.even_spread @ (basis @ turn[:, axis])
        with np.errstate(divide="ignore"):
            logs = np.log(np.abs(second)) + powers[node] - halves[node] - powers
            heavy = (-halves < logs.max() + blur) | (np.abs(first) > 1e-2)
            logs[heavy] = np.log(np.abs(first[heavy])) - halves[heavy]
        yield np.sign(np.where(heavy, first, second)) * np.exp(logs - logs.max()), logs.max()


def gth_eigenpairs(
    component: ConnectedComponent, t: float, log_degrees: Array, count: int
) -> tuple[Array, Array, Array, Array]:
    """The fields of a `Spectrum` for one t."""
    factors = _factorise(component, t, log_degrees)
    tie = TIE + 4e-15 * component.squared.max() / t  # a large logarithm has few digits after the point
    found = []
    for run, basis in _eigenspaces(factors, count, tie):
        for psi, log_scale in _axes(factors, run, basis):
            found.append((run.mean(), psi, log_scale, len(run) > 1))
            if len(found) == count:
                break
    log_values, vectors, log_scales, repeated = map(np.array, zip(*found, strict=True))
    shapes, log_sizes = fix_signs(vectors[:, np.argsort(factors.order)])
    return log_values, shapes, log_scales + log_sizes, repeated
