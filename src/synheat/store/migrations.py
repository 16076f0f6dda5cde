"""Earlier versions of ``result.json``, each turned into the next as plain JSON values."""

from collections.abc import Callable
from typing import Any


def _from_version_1(results: dict[str, Any]) -> None:
    """Version 1 named its entries after the classes' fields, and stored rows where version 2 stores columns."""
    _rename(
        results,
        info="summary",
        lineages="groups",
        pairs="relations",
        paper_distances="l1_distances",
        heat="heat_kernel",
        keeping="neighbour_preservation",
        baseline="shuffled_baseline",
        chance="chance_edges",
    )
    table = results["table"]
    table["languages"] = _columns(table.pop("language_info"))
    table["parameters"] = _columns(table.pop("parameter_info"))
    _rename(table["languages"], lineage="classification")
    if structure := results["structure"]:
        structure["components"] = _columns(structure["components"])
    for distances in (results["distances"], results.get("l1_distances")):
        if distances and distances.get("blanks"):
            _rename(distances, blanks="l1_coding")
            _rename(distances["l1_coding"], stated="known_bits")


def _rename(entries: dict[str, Any], **names: str) -> None:
    entries.update({new: entries.pop(old) for old, new in names.items() if old in entries})


def _columns(rows: list[dict[str, Any]]) -> dict[str, list[Any]]:
    return {name: [row[name] for row in rows] for name in (rows[0] if rows else ())}


MIGRATIONS: tuple[Callable[[dict[str, Any]], None], ...] = (_from_version_1,)
"""The first turns the results of version 1 into those of version 2, in place, and so on."""
