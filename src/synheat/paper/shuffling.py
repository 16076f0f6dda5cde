"""Whether the structures that the paper names are still there once each parameter is shuffled on its own.

A shuffle keeps how common each value is and where the blanks are, and breaks every relation. So a structure that
survives owes little to relations.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from synheat.paper import stated
from synheat.paper.readings import DATASETS, PaperAnalysis, Reading

SHUFFLES = 100
_SURVIVES, _VANISHES = 0.8, 0.2
"""The share of a structure that the mean shuffle keeps."""


@dataclass(frozen=True)
class Survival:
    """A measure of one structure in the table, and in its shuffles."""

    structure: str
    observed: int
    shuffled: float
    """The mean."""
    p: float
    """The share of the shuffles, counting the table itself, that reach ``observed``."""
    verdict: str


def _degree(study: PaperAnalysis, name: str, n: int) -> int:
    return study.degrees(n=n).get(name, 0)


def _structures(dataset: str) -> Iterator[tuple[str, Callable[[PaperAnalysis], int]]]:
    hubs: tuple[tuple[int, str], ...]
    if dataset == "Longobardi":
        hubs = stated.LONGOBARDI_HUBS
        groups = [
            (epsilon, f"in the {place} component", members)
            for epsilon, components in stated.COMPONENTS.items()
            for place, members in components.items()
        ]
    else:
        hubs = ((1, stated.SUBJECT_VERB), (1, stated.POSSESSOR_NOUN), (2, stated.VERB_OBJECT))
        named = [*stated.CLIQUES.items(), *((22, members) for members in (stated.NUMERALS, *stated.PAIRS))]
        groups = [(epsilon, f"among {', '.join(members)}", members) for epsilon, members in named]
    for epsilon, words, members in groups:
        yield (
            f"epsilon {epsilon}: edges {words}",
            partial(PaperAnalysis.edges_among, names=members, epsilon=epsilon),
        )
    for n, name in hubs:
        yield f"n = {n}: degree of {name}", partial(_degree, name=name, n=n)
    if dataset == "SSWL":
        yield "n = 1: the component of 01 is a tree", lambda study: int(not study.cycles(stated.SUBJECT_VERB, n=1))


def _verdict(observed: int, shuffled: float) -> str:
    if not observed:
        return "absent"
    kept = shuffled / observed
    return "survives" if kept >= _SURVIVES else "vanishes" if kept <= _VANISHES else "weakens"


def survivals(reading: Reading, seed: int) -> Iterator[Survival]:
    """Each named structure, against `SHUFFLES` shuffles of its table."""
    seeds = np.random.SeedSequence(seed).generate_state(SHUFFLES).tolist()
    for dataset in DATASETS:
        study = reading.study(dataset)
        shuffles = [PaperAnalysis(study.table.shuffled(own), study.rule, study.spread) for own in seeds]
        for words, measure in _structures(dataset):
            observed, values = measure(study), np.array([measure(one) for one in shuffles])
            mean, p = float(values.mean()), float(1 + np.sum(values >= observed)) / (1 + SHUFFLES)
            yield Survival(f"{dataset}, {words}", observed, mean, p, _verdict(observed, mean))
