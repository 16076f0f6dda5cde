"""`reproduce`: the scorecard, the shuffles and the fits, and the folder that holds them with the figures."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

import synheat
from synheat.io.tidy import write_csv
from synheat.paper import stated
from synheat.paper.claims import claims
from synheat.paper.figures import paper_figures
from synheat.paper.readings import Reading, as_run, as_written
from synheat.paper.shuffling import SHUFFLES, Survival, survivals
from synheat.paper.verdicts import VERDICTS
from synheat.plotting.rendering import check_format, render
from synheat.result import Columns, Result
from synheat.runtime import progress
from synheat.store.folder import Destination

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from synheat.geometry.baselines import RandomFits

_TABLES = ("scorecard", "shuffles", "table-1", "table-2")
_JSON = "scorecard.json"


@dataclass(frozen=True)
class Score:
    """One claim, with our value under the reading that reproduces the results and under the text's."""

    claim: str
    paper: Any
    measured: Any
    verdict: str
    as_written: Any
    as_written_verdict: str
    """Empty for the random tables, which are fitted under one reading only."""
    section: str
    tolerance: str


def _columns(rows: Sequence[Any]) -> Columns:
    def cell(value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, tuple) else value

    return {name: [cell(getattr(row, name)) for row in rows] for name in vars(rows[0])}


@dataclass(frozen=True, eq=False, repr=False)
class Reproduction(Result):
    """The paper beside its data. `columns` is the scorecard."""

    scores: tuple[Score, ...]
    survivals: tuple[Survival, ...]
    reading: Reading
    written: Reading
    random_fits: RandomFits
    seed: int

    @property
    def notes(self) -> tuple[str, ...]:
        """The verdicts, counted."""

        def tally(verdicts: list[str], kinds: Sequence[str] = VERDICTS) -> str:
            return ", ".join(f"{kind} {verdicts.count(kind)}" for kind in kinds) + "."

        outcomes = tally([one.verdict for one in self.survivals], ("survives", "weakens", "vanishes"))
        return (
            "As run (filter parameters; farthest neighbours; standard deviation): "
            + tally([one.verdict for one in self.scores]),
            "As written (filter languages; nearest neighbours; variance): "
            + tally([one.as_written_verdict for one in self.scores]),
            f"Named structures after {SHUFFLES} shuffles: {outcomes} "
            "One that survives comes mostly from how common the values are and where the blanks lie.",
        )

    def columns(self) -> Columns:
        return _columns(self.scores)

    def shuffle_columns(self) -> Columns:
        """Each structure that the paper names, beside the same in shuffled tables."""
        return _columns(self.survivals)

    def fit_columns(self, number: int) -> Columns:
        """The paper's Table 1 (SSWL) or 2 (Longobardi), with our fits and their standard errors."""
        dataset, values = list(stated.FITS.items())[number - 1]
        ours, written = self.reading.study(dataset).fit, self.written.study(dataset).fit
        return {
            "parameter": list(values),
            "paper": list(values.values()),
            "measured": ours.values,
            "error": ours.errors,
            "as_written": written.values,
            "as_written_error": written.errors,
        }

    def to_json(self) -> str:
        """The scorecard as a list of objects."""
        return "[\n" + ",\n".join(json.dumps(asdict(one), allow_nan=False) for one in self.scores) + "\n]"

    def figure(self, number: int) -> Figure:
        """Our version of one of the paper's Figures 1 to 15."""
        figures = paper_figures(self.reading, self.random_fits, self.seed)
        if number not in figures:
            raise synheat.OptionError(f"The paper has Figures 1 to {len(figures)}, and no Figure {number}.")
        return figures[number]()

    def save(self, folder: str | os.PathLike[str], *, format: str = "svg") -> Path:
        """Write the figures and the tables into a folder, all or none, and leave its other files alone."""
        place = destination(folder, format)
        progress("Drawing the figures")
        tables = self.columns(), self.shuffle_columns(), self.fit_columns(1), self.fit_columns(2)
        with place.replacing() as stage:
            for number, draw in paper_figures(self.reading, self.random_fits, self.seed).items():
                stage.write(_figure_name(number, format), render(draw(), format))
            for name, columns in zip(_TABLES, tables, strict=True):
                with stage.open(f"tables/{name}.csv") as stream:
                    write_csv(columns, stream)
            stage.write(_JSON, self.to_json() + "\n")
        return place.folder


def _figure_name(number: int, format: str) -> str:
    return f"figures/figure-{number:02}.{format}"


def destination(folder: str | os.PathLike[str], format: str) -> Destination:
    """The folder, once it is known that the results can go there."""
    check_format(format)
    place = Destination(folder, "paper")
    figures = [_figure_name(number, format) for number in range(1, 16)]
    place.check([_JSON, *figures, *(f"tables/{name}.csv" for name in _TABLES)])
    return place


def reproduce(longobardi: Any = "longobardi", sswl: Any = "sswl", *, seed: int = 0) -> Reproduction:
    """Measure the paper's claims on its two datasets, under the method as stated and as it was run.

    Parameters
    ----------
    longobardi, sswl
        The two tables, or other versions of them: anything that `read` takes.
    seed
        The seed of the shuffles and of the random tables.

    Returns
    -------
    Reproduction
        A verdict on each claim, the shuffled baselines and the Gaussian fits. Its ``save`` writes them with the
        figures.

    References
    ----------
    Ortegaray, Berwick and Marcolli (2018). Heat kernel analysis of syntactic structures. arXiv:1803.09832.
    """
    tables = synheat.read(longobardi, glottolog=False), synheat.read(sswl, glottolog=False)
    progress("Measuring the paper's claims")
    fits = synheat.random_fits(seed=seed)
    reading = as_run(*tables, {name: np.asarray(values) for name, values in fits.columns().items()})
    written = as_written(*tables)
    scores = []
    for claim in claims():
        ours, theirs = claim.measured(reading), claim.measured(written)
        verdict, other = (claim.tolerance.verdict(claim.paper, value) for value in (ours, theirs))
        other = other if claim.reads_tables else ""
        scores.append(
            Score(claim.words, claim.paper, ours, verdict, theirs, other, claim.section, claim.tolerance.words)
        )
    progress("Shuffling the tables")
    return Reproduction(tuple(scores), tuple(survivals(reading, seed)), reading, written, fits, seed)
