"""Which distance is meant, and its matrix."""

from collections.abc import Iterable

from synheat.errors import OptionError, not_found
from synheat.geometry.distances import Distances, LazyDistances, cell_distances, lazy_distances
from synheat.runtime import one_blas_thread
from synheat.study import Study
from synheat.table import Table

DISTANCES = ("dependence", "l1", "hamming", "jaccard")
_DEFAULTS = {"parameters": "dependence", "languages": "hamming"}


def distance_name(of: str, distance: str | None) -> str:
    """The distance that is meant: the one named, or the default between parameters or between languages."""
    if of not in _DEFAULTS:
        raise OptionError(not_found("choice for `of=`", of, _DEFAULTS))
    if distance is not None and distance not in DISTANCES:
        raise OptionError(not_found("distance", distance, DISTANCES))
    if (of, distance) == ("languages", "dependence"):
        raise OptionError("Dependence is a distance between parameters. For languages use hamming, jaccard or l1.")
    return distance or _DEFAULTS[of]


def check_epsilons(distance: str, epsilons: Iterable[float]) -> None:
    """Refuse an epsilon that was plainly meant for the paper's distance."""
    if distance == "dependence" and (above := [epsilon for epsilon in epsilons if epsilon > 1]):
        raise OptionError(
            f"The dependence distance lies between 0 and 1, so epsilon {above[0]:g} would join everything. "
            'For the paper\'s distance, add `distance="l1"`.'
        )


def distances(table: Table | Study, *, of: str = "parameters", distance: str | None = None) -> Distances:
    """Distances between the parameters or between the languages.

    Parameters
    ----------
    of
        ``parameters`` or ``languages``.
    distance
        ``dependence``, one less the score of `relations`, is the default between parameters, and ``hamming``
        between languages. ``l1`` is the paper's. ``jaccard`` leaves out the cells where both are minus.

    Returns
    -------
    Distances
        A square matrix, with NaN where two points have no known cell in common.
    """
    study, distance = Study.of(table), distance_name(of, distance)
    if distance != "dependence":
        return cell_distances(study.table, of=of, distance=distance)

    from synheat.association.distance import dependence_distances

    with one_blas_thread():
        return dependence_distances(study.table, study.pair_tests)


def graph_distances(study: Study, of: str, distance: str | None) -> Distances | LazyDistances:
    """`distances`, without the dense matrix where a graph can do without."""
    distance = distance_name(of, distance)
    return distances(study) if distance == "dependence" else lazy_distances(study.table, of=of, distance=distance)
