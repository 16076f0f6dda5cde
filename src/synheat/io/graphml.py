"""GraphML output. NetworkX writes the same, but takes longer to import than this takes to run."""

import re
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from synheat.result import Array

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TYPES = {str: "string", int: "long", float: "double"}


def graphml(
    names: Sequence[str],
    a: Array,
    b: Array,
    facts: Mapping[str, str | float],
    nodes: Mapping[str, Array],
    edges: Mapping[str, Array],
) -> str:
    """The undirected graph that joins ``names[a]`` to ``names[b]``, with graph, node and edge attributes."""
    # ElementTree would write characters that XML forbids, so they are spelled as escapes.
    ids = [_NOT_XML.sub(lambda found: f"\\u{ord(found[0]):04x}", name) for name in names]
    graph = Element("graph", edgedefault="undirected")
    keys: dict[str, Element] = {}

    def describe(element: Element, attributes: Mapping[str, str | float]) -> None:
        for key, value in attributes.items():
            SubElement(element, "data", key=key).text = str(value)
            if key not in keys:
                kind = next(name for kind, name in _TYPES.items() if isinstance(value, kind))
                keys[key] = Element("key", {"id": key, "for": element.tag, "attr.name": key, "attr.type": kind})

    describe(graph, facts)
    for k, name in enumerate(ids):
        own = {key: values[k].item() for key, values in nodes.items()}
        describe(SubElement(graph, "node", id=name), {"label": name, **own})
    for k, (i, j) in enumerate(zip(a, b, strict=True)):
        own = {key: float(values[k]) for key, values in edges.items()}
        describe(SubElement(graph, "edge", source=ids[i], target=ids[j]), own)
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    root.extend([*keys.values(), graph])
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True).decode() + "\n"
