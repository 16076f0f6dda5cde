"""How to make the analysis again, and how to ask the same table a further question."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING, Any

from synheat.datasets.glottolog import was_missed
from synheat.history import calls, file_name

if TYPE_CHECKING:
    from synheat.results import Results
    from synheat.table import Table

_DEFAULTS = {"of": "parameters", "distance": "dependence", "dims": 2, "thorough": False}
_SWITCHES_OF_ANALYZE = ("--thorough", "--open", "--overwrite")
_OPTIONS_OF_ANALYZE = tuple(
    f"--{name}"
    for name in ("of", "distance", "epsilon", "nearest", "farthest", "t", "dims", "seed", "format", "known", "out")
)


def python_call(analysis: Results) -> str:
    """The analysis as Python. What was given in memory stands as a variable."""
    given = {name: one for name, one in vars(analysis.settings).items() if one not in (None, _DEFAULTS.get(name))}
    if analysis.known:
        given["known"] = analysis.known.source or list(analysis.known.groups)
    return f"{_table(analysis.table)}\nsynheat.analyze(table, {_keywords(given)}).save('results')"


def effect_call(analysis: Results, command: str | None) -> dict[str, Any]:
    """What stands before and after a rule in the call of `effect`, and whether that call is for a shell."""
    if not command:
        return {"shell": False, "before": f"{_table(analysis.table)}\nsynheat.effect(table, ", "after": ")"}
    table, *words = shlex.split(command)[2:] or [analysis.table.source.name]
    reading, rest = [], iter(words)
    for word in rest:
        if word in _OPTIONS_OF_ANALYZE:
            next(rest, None)
        elif word.partition("=")[0] not in _OPTIONS_OF_ANALYZE + _SWITCHES_OF_ANALYZE:
            reading.append(word)
    return {"shell": True, "before": f"synheat effect {shlex.quote(table)} ", "after": f" {shlex.join(reading)}"}


def _keywords(given: dict[str, Any]) -> str:
    return ", ".join(f"{name}={name if value is None else _literal(value)}" for name, value in given.items())


def _literal(value: Any) -> str:
    return repr(value) if isinstance(value, str) else str(value)


def _table(table: Table) -> str:
    """Python that sets ``table``."""
    steps, name = list(calls(table)), " ".join(file_name(table.source.name).split())
    first = steps[0].given if steps and steps[0].function == "read" else {}
    lines = ["import synheat", ""]
    if source := first.get("source"):
        lines.append(f"table = {_literal(source)}")
    else:
        lines.append(f"# Start with table set to {name}, as you had it in Python.")
    for step in steps:
        given = step.given | ({"glottolog": False} if step.function == "read" and was_missed(table) else {})
        options = _keywords({name: value for name, value in given.items() if name != "source"})
        if step.function != "read":
            lines.append(f"table = table.{step.function}({options})")
        else:
            start = lines.pop().removeprefix("table = ") if step is steps[0] and source else "table"
            lines.append(f"table = synheat.read({', '.join(filter(None, [start, options]))})")
    return "\n".join(lines)
