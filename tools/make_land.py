"""Make src/synheat/plotting/land.txt from Natural Earth's countries at 1:50m, which are in the public domain.

Needs R with the package rnaturalearthdata (Debian's r-cran-rnaturalearthdata, 0.1.0), and shapely.
"""

import subprocess
from pathlib import Path

import numpy as np
import shapely

TOLERANCE, SMALLEST, STEP = 0.1, 0.02, 0.05
"""In degrees: how far a coast may move, the area of the smallest island that is kept, and the rounding."""
RINGS = """
lazyLoad(file.path(system.file("data", package = "rnaturalearthdata"), "Rdata")) -> ignored
for (country in attr(countries50, "polygons")) for (ring in attr(country, "Polygons"))
    if (!attr(ring, "hole")) cat(t(attr(ring, "coords")), "\\n")
"""
HEADER = """\
# Made with Natural Earth (public domain) by tools/make_land.py. A line is a polygon, in twentieths of a degree:
# its first longitude and latitude, and then the step to each next corner.
"""


def main() -> None:
    printed = subprocess.run(["Rscript", "-"], input=RINGS, text=True, capture_output=True, check=True).stdout
    countries = [shapely.Polygon(np.array(line.split(), float).reshape(-1, 2)) for line in printed.splitlines()]
    land = shapely.union_all([country.buffer(0.01, join_style="mitre") for country in countries])
    lines = []
    for part in sorted(land.geoms, key=lambda part: -part.area):
        if part.area < SMALLEST or part.bounds[3] < -57:
            continue
        coast = np.array(part.simplify(min(TOLERANCE, part.area**0.5 / 4)).exterior.coords)
        coast = np.vstack([coast, *(cut_out(hole, coast[0]) for hole in part.interiors)])
        steps = np.diff(np.round(coast / STEP).astype(int), axis=0, prepend=0)
        if len(steps := steps[steps.any(axis=1)]) > 3:
            lines.append(" ".join(map(str, steps[:-1].ravel())) + "\n")
    (Path(__file__).parents[1] / "src/synheat/plotting/land.txt").write_text(HEADER + "".join(lines))


def cut_out(hole: shapely.LinearRing, start: np.ndarray) -> np.ndarray:
    """The way round an inland sea and back to the coast's first corner, which leaves the sea unfilled."""
    sea = shapely.Polygon(hole)
    return np.vstack([sea.simplify(TOLERANCE).exterior.coords, start]) if sea.area > 5 else np.empty((0, 2))


if __name__ == "__main__":
    main()
