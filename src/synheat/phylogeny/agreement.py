"""How far a tree agrees with the families that the table gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from synheat.errors import counted, listed
from synheat.phylogeny.topology import clade_sums
from synheat.result import Array, Columns, Result
from synheat.table import Language

_GROUPS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Agreement(Result):
    """The families, and their first branches, that have two languages or more in the tree but not all of them."""

    families: tuple[str, ...]
    branches: tuple[str, ...]
    """Empty for a whole family."""
    sizes: Array
    match: Array
    """The Jaccard index of the group and the clade most like it."""

    @property
    def recovered(self) -> Array:
        """Whether a clade holds the group and nothing else."""
        return self.match == 1

    @property
    def notes(self) -> tuple[str, ...]:
        whole = np.array([not branch for branch in self.branches], dtype=bool)
        kinds = ((whole, "family", "families"), (~whole, "branch", "branches"))
        counts = [
            f"{self.recovered[kind].sum():,} of {counted(int(kind.sum()), *words)}"
            for kind, *words in kinds
            if kind.any()
        ]
        if not counts:
            return ()
        missed = [self.branches[k] or self.families[k] for k in np.flatnonzero(~self.recovered)]
        rest = f" Not recovered: {listed(missed, 5)}." if missed else ""
        return (f"Of the known groups, the tree recovers {' and '.join(counts)} exactly.{rest}",)

    def columns(self) -> Columns:
        return {
            "family": self.families,
            "branch": self.branches,
            "languages": self.sizes,
            "recovered": self.recovered,
            "match": self.match,
        }


def agreement(parents: Array, languages: Sequence[Language], *, rooted: bool) -> Agreement:
    """Match the known groups with the tree's clades or, if it has no root, with either side of each branch."""
    members: dict[tuple[str, ...], list[int]] = {}
    for i, language in enumerate(languages):
        for depth in range(1, min(2, len(language.lineage)) + 1):
            members.setdefault(language.lineage[:depth], []).append(i)
    groups = [
        group
        for group, own in members.items()
        if 1 < len(own) < len(languages) and (len(group) == 1 or own != members[group[:1]])
    ]
    groups.sort(key=lambda group: (-len(members[group[:1]]), group))
    sizes = np.array([len(members[group]) for group in groups], dtype=np.int64)
    clades = clade_sums(parents, np.ones(len(languages), dtype=np.int64))[:, None]
    match = np.empty(len(groups))
    for first in range(0, len(groups), _GROUPS_AT_ONCE):
        part = slice(first, first + _GROUPS_AT_ONCE)
        belongs = np.zeros((len(languages), len(groups[part])), dtype=np.int32)
        for k, group in enumerate(groups[part]):
            belongs[members[group], k] = 1
        inside = clade_sums(parents, belongs)
        match[part] = (inside / (clades + sizes[part] - inside)).max(axis=0)
        if not rooted:
            beyond = (sizes[part] - inside) / (len(languages) - clades + inside)
            match[part] = np.maximum(match[part], beyond.max(axis=0))
    return Agreement(
        tuple(group[0] for group in groups), tuple("".join(group[1:]) for group in groups), sizes, match
    )
