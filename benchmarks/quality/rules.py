"""Does ``rules`` stay silent on independent parameters, and find planted rules and recorded entailments?"""

import csv
import os
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
from harness import print_table

from synheat import check_rules, rules
from synheat.datasets.simulator import evolve, random_lineages
from synheat.reading import read
from synheat.table import UNDEFINED, UNKNOWN, Language, Parameter, Table

SEEDS = range(100, 120)
PLANTED_EACH = 2


def small(languages: int, families: int, parameters: int) -> Callable[[np.random.Generator], Table]:
    """Frames to fill: the languages, and which cells are unknown."""

    def frame(random: np.random.Generator) -> Table:
        lineages = random_lineages(languages, families, random)
        return Table(
            np.where(random.random((languages, parameters)) < 0.05, UNKNOWN, 0),
            tuple(Language(f"L{i}", lineage=lineage) for i, lineage in enumerate(lineages)),
            tuple(Parameter(f"P{j}") for j in range(parameters)),
        )

    return frame


def independent(frame: Table, rate: float, states: int, random: np.random.Generator, *, common: bool) -> np.ndarray:
    frequencies = random.dirichlet([20 if common else 1] * states, frame.shape[1])
    return evolve([language.lineage for language in frame.language_info], frequencies, rate, random)


def filled(frame: Table, cells: np.ndarray, *, metadata: bool = True) -> Table:
    table = Table.from_codes(np.where(frame.cells == UNKNOWN, UNKNOWN, cells))
    return replace(table, language_info=frame.language_info) if metadata else table


def false_rules(frames: dict[str, Callable[[np.random.Generator], Table]]) -> None:
    def row(name: str, states: int, metadata: bool) -> list[object]:
        counts = []
        for rate in (0.02, 0.1, 0.3):
            found = []
            for seed in SEEDS:
                frame = frames[name](random := np.random.default_rng(seed))
                cells = independent(frame, rate, states, random, common=False)
                found.append(len(rules(filled(frame, cells, metadata=metadata))))
            counts.append(f"{np.count_nonzero(found)} ({sum(found)})")
        return [name, states, "given" if metadata else "inferred", *counts]

    print(f"\nIndependent parameters: of {len(SEEDS)} tables, how many have any rule (and the rules in all)")
    settings = [(name, *rest) for name in frames for rest in ((2, True), (2, False), (3, True))]
    print_table(["Table", "States", "Families", "Slow", "Medium", "Fast"], (row(*one) for one in settings))


def planted_rules(frames: dict[str, Callable[[np.random.Generator], Table]]) -> None:
    def row(name: str, kind: str) -> list[object]:
        hits, unrelated, extra = np.zeros(4, dtype=int), 0, 0
        for seed in SEEDS[:10]:
            frame = frames[name](random := np.random.default_rng(seed))
            cells = independent(frame, 0.15, 2, random, common=True)
            columns, sets = iter(random.permutation(frame.shape[1])), []
            for size in [1, 2, 3] * PLANTED_EACH:
                *conditions, target = (next(columns) for _ in range(size + 1))
                met = cells[:, conditions].all(axis=1)
                if kind == "entailment":
                    cells[~met, target] = UNDEFINED
                else:
                    cells[met & (random.random(len(met)) < (1 if kind == "exact" else 0.92)), target] = 1
                sets.append({f"P{j + 1}" for j in (*conditions, target)})
            found = [set(parameters) for parameters in rules(filled(frame, cells)).parameters]
            hits += np.bincount([len(one) - 1 for one in sets if one in found], minlength=4)
            unrelated += sum(not any(one <= planted for planted in sets) for one in found)
            extra += len(found)
        return [name, kind, *hits[1:], f"{unrelated} of {extra}"]

    print(f"\nPlanted rules: how many of {10 * PLANTED_EACH} are found with just their own parameters")
    header = ["Table", "Rule", "1 condition", "2 conditions", "3 conditions", "Rules with a stray parameter"]
    print_table(header, (row(name, kind) for name in frames for kind in ("exact", "nearly", "entailment")))


def entailments() -> None:
    data, table = Path(os.environ["SYNHEAT_DATA"]), read("pcm")
    print("\n" + check_rules(table, data / "pcm" / "FigS1.tsv").notes[0])
    with (data / "gold" / "pcm-pairs.csv").open(encoding="utf-8") as stream:
        key = {frozenset(row[:2]) for row in list(csv.reader(stream))[1:]}
    rows = []
    for q in (0.05, 1):
        found = rules(table, q=q)
        pairs = {frozenset((one, rule[-1])) for rule in found.parameters for one in rule[:-1]}
        rows.append([f"{q:g}", len(found), len(pairs), f"{len(pairs & key)} of {len(key)}"])
    print(f"Chance: {len(key) / len(list(combinations(table.parameters, 2))):.1%} of pairs are in the key.")
    print_table(["q", "Rules on pcm", "Pairs that they link", "Recorded entailment pairs among them"], rows)


def main() -> None:
    grambank = read("grambank")
    frames = {"60 x 80": small(60, 20, 80), "500 x 80": small(500, 60, 80), "Grambank's": lambda _: grambank}
    entailments()
    planted_rules(frames)
    false_rules(frames)
