"""Tables that evolved down a known tree, for measuring how well trees are found."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from synheat.phylogeny import topology
from synheat.phylogeny.tree import Tree
from synheat.result import Array
from synheat.table import UNKNOWN, Table


@dataclass(frozen=True, eq=False)
class History:
    """A true tree, its independent parameters, and the same with noisy copies of the first few added."""

    parents: Array
    plain: Table
    padded: Table

    def accuracy(self, found: Tree) -> float:
        """One less the Robinson-Foulds distance from the true tree, as a share of the largest possible."""
        count = len(found.languages)
        keys = topology.random_keys(count)
        true, ours = (
            set(topology.split_hashes(parents, keys, rooted=False).tolist())
            for parents in (self.parents, found.parents)
        )
        return 1 - len(true ^ ours) / (2 * (count - 3))


def evolve_history(
    seed: int,
    languages: int = 40,
    parameters: int = 80,
    *,
    shape: str = "yule",
    rate: float = 1,
    rare: float = 0,
    copied: int = 4,
    copies: int = 15,
    flipped: float = 0.03,
    opposites: bool = False,
    unknown: float = 0,
) -> History:
    """Two-state parameters that are drawn anew about ``rate`` times between the root and a leaf.

    ``shape`` is ``yule`` (steady splitting), ``coalescent`` (long old branches, short young ones) or ``unclocked``
    (each branch a random length). A share ``rare`` of the parameters is seldom plus, and then their rates vary.
    """
    random = np.random.default_rng(seed)
    parents, heights = np.full(2 * languages - 1, -1), np.zeros(2 * languages - 1)
    unjoined = list(range(languages))
    for node in range(languages, len(parents)):
        count = len(unjoined)
        heights[node] = heights[node - 1] + random.exponential(
            1 / count / (count - 1 if shape == "coalescent" else 1)
        )
        for _ in range(2):
            parents[unjoined.pop(random.integers(len(unjoined)))] = node
        unjoined.append(node)
    lengths = (heights[parents] - heights) / heights[-1]
    if shape == "unclocked":
        lengths = random.exponential(lengths[:-1].mean(), len(parents))

    plus = np.where(random.random(parameters) < rare, 0.1, 0.5)
    rates = rate * random.lognormal(0, 0.5 * bool(rare), parameters)
    states = random.random((len(parents), parameters)) < plus
    for node in reversed(range(len(parents) - 1)):
        inherited = random.random(parameters) < np.exp(-rates * lengths[node])
        states[node, inherited] = states[parents[node], inherited]

    added = np.repeat(states[:languages, :copied], copies, axis=1)
    added ^= random.random(added.shape) < flipped
    added[:, ::2] ^= opposites
    cells = np.hstack([states[:languages], added]).astype(np.int8)
    cells[random.random(cells.shape) < unknown] = UNKNOWN
    # The names sort as the leaves are numbered, which is how a Tree orders them.
    padded = Table.from_codes(cells, languages=[f"L{i:05}" for i in range(languages)])
    return History(parents, padded.take(parameters=slice(parameters)), padded)
