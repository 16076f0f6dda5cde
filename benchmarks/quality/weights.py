"""What each weighting scheme does to trees, simulated and real; and how often flattenings find the true one."""

from collections.abc import Callable

import numpy as np
from harness import print_table
from histories import History, evolve_history
from sklearn.metrics import average_precision_score

from synheat import weights
from synheat.association.similarity import pairwise_similarity
from synheat.geometry.distances import cell_distances
from synheat.phylogeny import topology
from synheat.phylogeny.flattenings import flattenings
from synheat.phylogeny.tree import METHODS, tree
from synheat.reading import read
from synheat.table import UNKNOWN, Table

SEEDS = range(1000, 1050)
SETTINGS = {
    "standard": {},
    "slow change": {"rate": 0.4},
    "fast change": {"rate": 2.5},
    "coalescent tree": {"shape": "coalescent", "rate": 1.5},
    "no clock": {"shape": "unclocked"},
    "rare parameters, varied rates": {"rare": 0.4, "rate": 1.5},
    "opposites, 15% unknown": {"opposites": True, "unknown": 0.15},
    "5% flipped": {"flipped": 0.05},
    "3 copies each of 20": {"copied": 20, "copies": 3},
    "20 languages": {"languages": 20},
    "100 languages": {"languages": 100},
}
SCHEMES: dict[str, Callable[[Table], np.ndarray]] = {
    "equal": lambda table: np.ones(table.shape[1]),
    "copies": lambda table: weights(table).values,
    "clustering": lambda table: weights(table, scheme="clustering").values,
    "recoverability": lambda table: weights(table, scheme="recoverability").values,
    "1 / sum of squared correlations": lambda table: (
        1 / np.maximum((pairwise_similarity(table.cells.T)[0] ** 2).sum(axis=1), 1)
    ),
}


def accuracies(histories: list[History], scheme: str) -> np.ndarray:
    """The mean accuracy for each method (rows), on the plain and the padded tables (columns)."""
    sums = np.zeros((len(METHODS), 2))
    for history in histories:
        for column, table in enumerate((history.plain, history.padded)):
            values = SCHEMES[scheme](table)
            for row, method in enumerate(METHODS):
                sums[row, column] += history.accuracy(tree(table, method=method, weights=values, bootstrap=0))
    return sums / len(histories)


def simulated(setting: str, schemes: list[str]) -> list[list[object]]:
    histories = [evolve_history(seed, **SETTINGS[setting]) for seed in SEEDS]
    base = accuracies(histories, "equal")
    rows = []
    for scheme in schemes:
        cells = []
        for (plain, padded), (weighted_plain, weighted_padded) in zip(
            base, accuracies(histories, scheme), strict=True
        ):
            won = (weighted_padded - padded) / (plain - padded)
            cells += [f"{plain:.2f} / {padded:.2f}", f"{won:.0%}", f"{weighted_plain / plain - 1:+.1%}"]
        rows.append([setting, scheme, *cells])
    return rows


def pcm_groups(table: Table, values: np.ndarray, method: str, distance: str) -> str:
    """The families, and the branches of the largest family, that are clades."""
    known = tree(table, method=method, distance=distance, weights=values, bootstrap=0).agreement
    counts = [
        not branch or family == known.families[0]
        for family, branch in zip(known.families, known.branches, strict=True)
    ]
    return f"{known.recovered[counts].sum()} of {sum(counts)}"


def same_family_precision(table: Table, scheme: str) -> float:
    """Average precision in one half of the families with weights from the other: both ways, over ten halvings."""
    families = np.unique([one.family or one.id for one in table.language_info], return_inverse=True)[1]
    scores = []
    for seed in SEEDS[:10]:
        half = (np.random.default_rng(seed).permutation(families.max() + 1) % 2 == 0)[families]
        for judged in (half, ~half):
            values = SCHEMES[scheme](table.take(languages=~judged))
            distances = cell_distances(
                table.take(languages=judged), of="languages", distance="hamming", weights=values
            )
            a, b = np.triu_indices(judged.sum(), 1)
            scores.append(
                average_precision_score(families[judged][a] == families[judged][b], -distances.values[a, b])
            )
    return float(np.mean(scores))


def true_tree_first(languages: int, parameters: int) -> str:
    """By the score, by the worst branch alone, and (for scale) as found by neighbour joining."""
    hits = np.zeros(3)
    for seed in SEEDS:
        history = evolve_history(seed, languages, parameters, shape="yule", copies=0)
        ranked = flattenings(history.plain)
        true = flattenings(history.plain, topology.newick(history.parents, history.plain.languages))
        place = ranked.newicks.index(true.newicks[0])
        hits[:2] += [(scores <= scores[place]).sum() == 1 for scores in (ranked.scores, ranked.worst)]
        hits[2] += history.accuracy(tree(history.plain, method="nj", bootstrap=0)) == 1
    return " / ".join(f"{share:.0%}" for share in hits / len(SEEDS))


def main() -> None:
    header = ["Setting", "Scheme"]
    for method in METHODS:
        header += [f"{method}: unweighted accuracy, plain / padded", "Won back", "On plain tables"]
    print_table(header, simulated("standard", list(SCHEMES)[1:]))
    print_table(header, (row for setting in list(SETTINGS)[1:] for row in simulated(setting, ["copies"])))

    pcm, grambank = read("pcm"), read("grambank")
    grambank = grambank.take(parameters=np.array([len(one.states) == 2 for one in grambank.parameter_info]))
    grambank = grambank.take(languages=np.mean(grambank.cells == UNKNOWN, axis=1) < 0.25)
    ways = [(method, distance) for method in METHODS for distance in ("jaccard", "hamming")]
    print_table(
        ["Scheme", *(f"pcm: {method}, {distance}" for method, distance in ways), f"grambank {grambank.shape}"],
        (
            [
                name,
                *(pcm_groups(pcm, scheme(pcm), *way) for way in ways),
                f"{same_family_precision(grambank, name):.4f}",
            ]
            for name, scheme in SCHEMES.items()
        ),
    )

    sizes = (100, 1000, 10_000)
    print_table(
        ["True tree first: score / worst branch / nj", *(f"{size:,} parameters" for size in sizes)],
        ([f"{count} languages", *(true_tree_first(count, size) for size in sizes)] for count in (4, 5, 6)),
    )
