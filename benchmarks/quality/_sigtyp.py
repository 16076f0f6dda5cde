"""The files of the SIGTYP 2020 shared task (Bjerva and others, arXiv:2010.08246) as tables."""

import os
import re
from pathlib import Path

import numpy as np

from synheat.table import UNKNOWN, Language, Parameter, Table

Row = tuple[Language, dict[str, str]]
# A pair starts after a bar, or in a few places after a tab. The state is the label's number.
_PAIR = re.compile(r"(?:^|[|\t])([^|=\t]+)=(\d+|\?)")


def rows(name: str) -> list[Row]:
    """Each language of ``sigtyp/NAME.csv``, with its states by feature. The files differ in order, so sort."""
    found = []
    for line in Path(os.environ["SYNHEAT_DATA"], "sigtyp", f"{name}.csv").read_text("utf-8").splitlines()[1:]:
        code, label, latitude, longitude, genus, family, _, pairs = line.split("\t", 7)
        language = Language(code, label, (family, genus), "", float(latitude), float(longitude))
        found.append((language, dict(_PAIR.findall(pairs))))
    return sorted(found, key=lambda row: row[0].id)


def table(languages: list[Row], features: list[Row]) -> Table:
    """The table of ``languages``, over the features and states that occur in ``features``."""
    states: dict[str, set[str]] = {}
    for _, values in features:
        for name, state in values.items():
            states.setdefault(name, set()).update({state} - {"?"})
    info = tuple(Parameter(name, tuple(sorted(own, key=int))) for name, own in sorted(states.items()))
    cells = [
        [one.states.index(values[one.id]) if values.get(one.id) in one.states else UNKNOWN for one in info]
        for _, values in languages
    ]
    return Table(np.array(cells, dtype=np.int8), tuple(language for language, _ in languages), info)
