"""The section on cells to check, and its sentence in the methods."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from synheat.report.stages import Shown, Stage

if TYPE_CHECKING:
    from synheat.results import Results
    from synheat.table import Parameter


def audit_stage(analysis: Results) -> Stage | None:
    if (found := analysis.audit) is None or not found.languages:
        return None
    saved = dict(found.columns())
    about = {one.id: one for one in analysis.table.parameter_info}
    for column in ("coded", "expected"):
        cells = zip(saved["parameter"], saved[column], strict=True)
        saved[f"{column}_name"] = [_state_name(about[key], state) for key, state in cells]
    return Stage(
        "audit",
        "Which cells deserve a second look?",
        "The known cells that are least probable given all the others. The probability is that of the coded state, "
        "had the cell been blank. It is not the chance that the coding is right.",
        "cell",
        saved,
        (
            Shown("language", "Language", "language"),
            Shown("parameter", "Parameter", "parameter"),
            Shown("coded_name", "Coded", "text"),
            Shown("expected_name", "Expected", "text"),
            Shown("probability", "Probability", "probability"),
            Shown("reason", "Reason", "text"),
        ),
        found.notes,
    )


def _state_name(parameter: Parameter, state: str) -> str:
    return parameter.state_name(parameter.states.index(state)) if state in parameter.states else state


def audit_methods(analysis: Results) -> Iterator[str]:
    if analysis.audit is not None:
        yield (
            "To find cells to check, each was predicted from all the others by stacking a Gaussian process, a "
            "factor model and decision trees. No cell was changed or filled."
        )
