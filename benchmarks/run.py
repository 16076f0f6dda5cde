"""Run the benchmarks: ``python benchmarks/run.py [--large] [NAME ...]``.

With no name, every race in ``speed/``. A name is a module of ``speed/`` or ``quality/``.
The real tables come from ``SYNHEAT_DATA``.
"""

import argparse
import os
from importlib import import_module
from pathlib import Path


def modules(folder: str) -> list[str]:
    return sorted(path.stem for path in (Path(__file__).parent / folder).glob("[!_]*.py"))


def main() -> None:
    speed, quality = modules("speed"), modules("quality")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(speed + quality))
    parser.add_argument("--large", action="store_true", help="add the largest tables and the slowest peers")
    options = parser.parse_args()
    if not os.environ.get("SYNHEAT_DATA"):
        parser.error("set SYNHEAT_DATA to the folder that holds the datasets")
    if unknown := set(options.names) - {*speed, *quality}:
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
    # These hold OpenBLAS to an older processor's code, which would slow both sides unevenly.
    for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(variable, None)

    from harness import race

    for name in options.names or speed:
        if name in speed:
            module = import_module(f"speed.{name}")
            race(module.cases(options.large))
            if hasattr(module, "alone"):
                module.alone(options.large)
        if name in options.names and name in quality:
            import_module(f"quality.{name}").main()


if __name__ == "__main__":
    main()
