"""Display names for points and settings, and markers for the groups that points belong to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from matplotlib.patches import Patch

from synheat.association.clusters import Clusters
from synheat.labels import cluster_name, short_labels
from synheat.plotting import style
from synheat.plotting.keys import Entry, Listing
from synheat.plotting.page import Page
from synheat.plotting.style import Mark

_MOST_CLUSTERS_IN_LEGEND = 18


def plain_labels(page: Page, ids: Sequence[str]) -> dict[str, str]:
    """The short label of each parameter or state. Without a table, there are only the IDs."""
    known = short_labels(page.table) if page.table is not None else {}
    return {key: known.get(key, key) for key in ids}


def display_names(page: Page, ids: Sequence[str], of: str) -> list[str]:
    """Languages by their names, and parameters by their IDs and short descriptions, where the table gives them."""
    if page.table is None:
        return list(ids)
    if of == "languages":
        names = {language.id: language.name for language in page.table.language_info}
        return [names.get(key) or key for key in ids]
    described = {one.id for one in page.table.parameter_info if one.description.strip() not in ("", one.id)}
    labels = plain_labels(page, ids)
    return [f"{key}: {labels[key]}" if {key, key.rpartition("=")[0]} & described else labels[key] for key in ids]


def brief_names(page: Page, ids: Sequence[str], of: str) -> list[str]:
    """What stands for the `display_names` where there is little room: the IDs of parameters, if shorter."""
    names = display_names(page, ids, of)
    return names if of == "languages" else [min(name, key, key=len) for key, name in zip(ids, names, strict=True)]


def distance(name: str) -> str:
    """A distance as it is written in prose."""
    return f"{name.capitalize() if name in ('hamming', 'jaccard') else name} distance"


def rule_axis(over: str, measured_by: str) -> str:
    """The name of an axis of epsilon, or of n."""
    return f"ε ({distance(measured_by)})" if over == "epsilon" else f"n ({over} neighbours)"


def note_states(page: Page, ids: Sequence[str]) -> None:
    """Say so, if some of the points are states."""
    parameters = page.table.parameter_info if page.table is not None else ()
    states = {f"{one.id}={state}" for one in parameters if len(one.states) > 2 for state in one.states}
    if not states.isdisjoint(ids):
        page.notes.append("Each state of a multistate parameter is a point of its own.")


def family_marks(page: Page, families: Sequence[str], *, bars: bool = False) -> list[Mark]:
    """A mark for each language by its family, with a legend to dots or ``bars``.

    A table's families look the same in every figure.
    """
    everyone = [one.family for one in page.table.language_info] if page.table is not None else []
    looks = style.commonest(everyone if any(everyone) else families)
    if not looks:
        return [style.PLAIN] * len(families)
    keyed = [(look, family) for family, look in looks.items() if family in families]
    if set(families) - set(looks):
        keyed.append((style.REST, "other families, or none"))
    page.legend += [(Patch(facecolor=look.fill) if bars else style.dot(look), name) for look, name in keyed]
    return [looks.get(family, style.REST) for family in families]


def marks(page: Page, ids: Sequence[str], of: str, clusters: Clusters | None = None) -> list[Mark]:
    """A mark for each point, with their legend: languages by family, and parameters by cluster."""
    if of == "languages" and page.table is not None:
        families = {language.id: language.family for language in page.table.language_info}
        return family_marks(page, [families.get(key, "") for key in ids])
    if clusters is None or not clusters.labels.any():
        return [style.PLAIN] * len(ids)
    label_of: Mapping[str, int] = dict(zip(clusters.names, clusters.labels.tolist(), strict=True))
    # Under the paper's coding, each state of a multistate parameter is a point, named ID=state.
    labels = [label_of.get(key, label_of.get(key.partition("=")[0], 0)) for key in ids]
    keyed = [label for label in sorted(set(labels)) if 0 < label <= _MOST_CLUSTERS_IN_LEGEND]
    members, short = clusters.members, plain_labels(page, clusters.names)
    page.legend += [(style.dot(style.mark(k - 1)), f"{k}. {cluster_name(members[k - 1], short)}") for k in keyed]
    smaller = Mark(style.MUTED)
    if max(labels, default=0) > _MOST_CLUSTERS_IN_LEGEND:
        page.legend.append((style.dot(smaller), "smaller clusters"))
    if 0 in labels:
        page.legend.append((style.dot(style.REST), "in no cluster"))
    return [style.mark(label - 1) if label in keyed else smaller if label else style.REST for label in labels]


def list_rest(page: Page, heading: str, entries: Sequence[Entry], named: Iterable[int]) -> bool:
    """List under the drawing the points that are not ``named`` in it, unless they are too many. Says if it did."""
    rest = [entries[k] for k in set(range(len(entries))) - set(named)]
    rest.sort(key=listed_order)
    if 0 < len(rest) <= page.most_listed:
        page.lists.append(Listing(heading, [[entry] for entry in rest], 3 if rest[0].place is None else 2))
    return len(rest) <= page.most_listed


def listed_order(entry: Entry) -> tuple[float, str]:
    """A key that sorts by place, and then by name, with 9A before 10A."""
    return entry.place or 0, re.sub(r"\d+", lambda number: number[0].zfill(9), entry.words)
