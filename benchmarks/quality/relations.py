"""How well `relations` ranks the recorded dependencies, how often it is fooled, and what it can find."""

import csv
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import print_table
from quality._tables import Known, entailed, features, inherited, invented
from scipy.spatial.distance import pdist, squareform
from scipy.stats import chi2
from sklearn.metrics import average_precision_score

import synheat
from synheat.coding import indicators
from synheat.result import Array
from synheat.table import UNKNOWN, Language, Table

SEED = 2027


def bare(table: Table) -> Table:
    return replace(table, language_info=tuple(map(Language, table.languages)))


def families_only(table: Table) -> Table:
    return replace(
        table, language_info=tuple(Language(one.id, lineage=one.lineage[:1]) for one in table.language_info)
    )


def disguised(table: Table, key: set[frozenset[str]]) -> Known:
    """The columns shuffled, renamed and stripped of their descriptions."""
    table = table.take(parameters=np.random.default_rng(SEED).permutation(table.shape[1]))
    name = {old: f"X{k}" for k, old in enumerate(table.parameters)}
    info = tuple(synheat.Parameter(name[one.id], one.states) for one in table.parameter_info)
    return replace(table, parameter_info=info), {frozenset(name[one] for one in pair) for pair in key}


def baselines(table: Table) -> dict[str, Array]:
    """Usual scores from each pair's contingency table, with undefined as a state, as square arrays."""
    columns = indicators(table)
    present, owner = columns.present.astype(float), np.eye(table.shape[1])[columns.parameter]
    joint, margin = present.T @ present, present.T @ columns.known
    count = np.maximum(columns.known.T.astype(float) @ columns.known, 1)
    expected = np.maximum(margin * margin.T / count, 1e-12)
    information = owner.T @ (joint / count * np.log(np.maximum(joint, 1e-12) / expected)) @ owner
    filled = (table.cells != UNKNOWN).astype(float)
    share = present.T @ filled / np.maximum(columns.known.T @ filled, 1)
    entropy = np.maximum(-owner.T @ (share * np.log(np.maximum(share, 1e-12))), 1e-12)
    seen = owner.T @ (share > 0) - 1
    statistic = owner.T @ ((joint - expected) ** 2 / expected) @ owner
    coded = np.where(table.cells >= 0, 2.0 * table.cells - 1, np.where(table.cells == UNKNOWN, np.nan, 0))
    return {
        "the paper's distance": -squareform(pdist(np.nan_to_num(coded).T, "cityblock")),
        "absolute correlation": pd.DataFrame(coded).corr().abs().fillna(0).to_numpy(),
        "normalised mutual information": information / np.sqrt(entropy * entropy.T),
        "Theil's U": information / np.minimum(entropy, entropy.T),
        "chi-square": -chi2.sf(statistic, np.maximum(seen * seen.T, 1)),
    }


def square(table: Table, found: synheat.Relations, values: Array, rest: float) -> Array:
    position = np.array([table.parameters.index(name) for name in found.names])
    filled = np.full((table.shape[1],) * 2, rest)
    filled[position[found.a], position[found.b]] = filled[position[found.b], position[found.a]] = values
    return filled


def listed(table: Table, key: set[frozenset[str]]) -> Array:
    return np.array([[frozenset((a, b)) in key for b in table.parameters] for a in table.parameters])


def precisions(table: Table, key: set[frozenset[str]]) -> dict[str, float]:
    """Average precision over all pairs of binary parameters."""
    table, key = disguised(table, key)
    binary = np.array([len(one.states) == 2 for one in table.parameter_info])
    pairs = np.triu(np.outer(binary, binary), 1)
    scores = {"chance": np.zeros(pairs.shape), **baselines(table)}
    for name, given in (("synheat, no metadata", bare(table)), ("synheat", table)):
        found = synheat.relations(given)
        scores[name] = square(table, found, found.score, 0.0)
    truth = listed(table, key)[pairs]
    return {name: average_precision_score(truth, score[pairs]) for name, score in scores.items()}


def recorded(name: str) -> Known:
    with (Path(os.environ["SYNHEAT_DATA"]) / "gold" / f"{name}-pairs.csv").open() as stream:
        return synheat.read(name), {frozenset((row["a"], row["b"])) for row in csv.DictReader(stream)}


def ranking() -> None:
    random = np.random.default_rng(SEED)
    sets = {
        "pcm": [recorded("pcm")],
        "grambank": [recorded("grambank")],
        "simulated entailments, 70 x 90": [entailed(70, 90, random) for _ in range(10)],
        "simulated features, 1,200 x 150": [features(1200, 150, random) for _ in range(5)],
    }
    results = [[precisions(*one) for one in tables] for tables in sets.values()]
    rows = [[name, *(np.mean([one[name] for one in some]) for some in results)] for name in results[0][0]]
    print_table(["Average precision", *sets], rows)


def scenarios() -> Iterator[tuple[str, int, Callable[..., Known], float, list[Callable[[Table], Table]]]]:
    """Name, tables to draw, how to make one, the share copied in its planted pairs, and what is hidden."""
    real = synheat.read("grambank")
    gaps = real.cells[:, [len(one.states) == 2 for one in real.parameter_info]] == UNKNOWN
    large = partial(inherited, real.language_info, gaps)

    def small(rate: float, random: np.random.Generator, **options: object) -> Known:
        return inherited(invented(60, 20, random), np.zeros((60, 80), dtype=bool), rate, random, **options)

    for size, make, draws, copies in (("Grambank's", large, 20, 0.6), ("60 x 80", small, 40, 0.9)):
        for speed, rate in (("slow", 0.02), ("medium", 0.08), ("fast", 0.3)):
            hidden = [replace, families_only, bare] if make is large else [replace, bare]
            yield f"{size}, {speed}", draws, partial(make, rate), copies, hidden
        yield f"{size}, four states", draws, partial(make, 0.08, states=4), copies, [replace, bare]
        yield f"{size}, by area", draws, partial(make, 0.08, spread="area"), copies, [replace]
    yield "Grambank's, by map", 20, partial(large, 0.08, spread="map"), 0.6, [replace]


def errors() -> Iterator[list[object]]:
    given = {replace: "all", families_only: "families", bare: "none"}
    for name, draws, make, copies, hidden in scenarios():
        random = np.random.default_rng(SEED)
        nulls, planted = ([make(random, copies=share) for _ in range(draws)] for share in (0, copies))
        upper = np.triu(np.ones((nulls[0][0].shape[1],) * 2, dtype=bool), 1)
        usual = np.mean([(-baselines(table)["chi-square"][upper] < 0.05).mean() for table, _ in nulls[:5]])
        for hide in hidden:
            tested = [synheat.relations(hide(table)) for table, _ in nulls]
            true, false = [], []
            for table, key in planted:
                found = synheat.relations(hide(table))
                kept, truth = square(table, found, found.q, 1.0)[upper] < 0.05, listed(table, key)[upper]
                true.append((kept & truth).sum())
                false.append((kept & ~truth).sum() / max(kept.sum(), 1))
            yield [
                name,
                given[hide],
                f"{usual:.0%}",
                f"{np.mean([(one.p < 0.05).mean() for one in tested]):.1%}",
                f"{sum((one.q < 0.05).any() for one in tested)} of {draws}",
                f"{np.mean(true):.1f}",
                f"{np.mean(false):.1%}",
            ]


def phonology_pairs() -> tuple[Array, Array, Array]:
    """Our p and q, and chi-square's p, for each pair of a Grambank feature and a phonological one."""
    grammar = synheat.read("grambank")
    path = next((Path(os.environ["SYNHEAT_DATA"]) / "phonology").glob("*.csv"))
    sounds = pd.read_csv(path, index_col="glottocode", dtype=str).filter(like="TLI")
    grammar = grammar.take(languages=np.isin(grammar.languages, sounds.index))
    cells = sounds.loc[list(grammar.languages)].replace("?", None).apply(lambda column: pd.factorize(column)[0])
    table = replace(Table.from_codes(np.hstack([grammar.cells, cells])), language_info=grammar.language_info)
    found, across = synheat.relations(table), np.s_[: grammar.shape[1], grammar.shape[1] :]
    p, q = (square(table, found, values, 1.0)[across] for values in (found.p, found.q))
    return p, q, -baselines(table)["chi-square"][across]


def phonology() -> None:
    p, q, usual = phonology_pairs()
    row = [p.size, f"{np.mean(usual < 0.05):.1%}", f"{np.mean(p < 0.05):.1%}", np.count_nonzero(q <= 0.05)]
    print_table(["Pairs of grammar and phonology", "Chi-square p < 0.05", "Our p < 0.05", "Our q <= 0.05"], [row])


def main() -> None:
    ranking()
    phonology()
    header = ["Chi-square p < 0.05", "Our p < 0.05", "Tables with a false find", "Found of 10", "False among found"]
    print_table(["Table", "Metadata", *header], errors())
