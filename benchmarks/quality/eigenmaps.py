"""Where the landscape's variance peaks, what is chosen in its place, and how that eigenmap compares with PCA."""

from collections.abc import Iterator

from harness import print_table

import synheat
from synheat import read
from synheat.geometry.preservation import neighbour_keeping

DATASETS = ("example", "longobardi", "sswl", "pcm", "grambank", "wals", "ewave")


def _rows(distance: str) -> Iterator[list[object]]:
    for name in DATASETS:
        table = read(name)
        found = synheat.landscape(table, distance=distance)
        chosen = synheat.graph(table, distance=distance)
        peak = found.edges[found.epsilons == found.peaks[0, 0]][0]
        kept = neighbour_keeping(table, synheat.distances(table, distance=distance), chosen)
        yield [
            name,
            len(chosen.names),
            f"{2 * peak / len(chosen.names):.1f}",
            f"{chosen.degrees.mean():.1f}",
            *(f"{share:.0%}" for share in (kept.eigenmap, kept.pca, kept.chance)),
        ]


def main() -> None:
    for distance in ("l1", "dependence"):
        header = [
            f"Table ({distance})",
            "Points",
            "Degree at the peak",
            "Degree chosen",
            "Eigenmap",
            "PCA",
            "Chance",
        ]
        print_table(header, _rows(distance))
