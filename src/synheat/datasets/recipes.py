"""A reader for each published dataset, which applies what its authors document of its files."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from synheat.datasets.registry import published
from synheat.io import cldf, metadata
from synheat.io.folder import Folder
from synheat.io.grid import Grid
from synheat.io.layout import read_layout
from synheat.io.raw import Options, RawTable
from synheat.io.sheets import parse_grid
from synheat.table import Source


def _grid(folder: Folder, file: str) -> Grid:
    return parse_grid(folder.read(file), folder.name, encoding="utf-8")


def _table(folder: Folder, file: str, options: Options) -> RawTable:
    return read_layout(_grid(folder, file), options)


def _longobardi(folder: Folder, options: Options) -> RawTable:
    raw = _table(folder, "longobardi.csv", options)
    names = folder.read_json("translate.json")
    for language in raw.languages:
        language["name"] = str(names.get(language["id"], ""))
    return raw


def _sswl(folder: Folder, options: Options) -> RawTable:
    """A parameter's heading is a code, an underscore and a description."""
    raw = _table(folder, "sswl.xlsx", options)
    columns = [j for j, heading in enumerate(raw.parameters) if "_" in heading]
    parts = [raw.parameters[j].partition("_") for j in columns]
    descriptions = {code: words.replace("_", " ").strip() for code, _, words in parts}
    languages = [{"id": language["id"]} for language in raw.languages]
    return replace(
        raw,
        codes=raw.codes[:, columns],
        languages=languages,
        parameters=list(descriptions),
        descriptions=descriptions,
    )


def _pcm(folder: Folder, options: Options) -> RawTable:
    raw = _table(folder, "FigS1.tsv", replace(options, transpose=True))
    families, _ = metadata.language_file([_grid(folder, "TableS1.csv")])
    metadata.join(raw.languages, families, folder.name)
    for language in raw.languages:
        language["name"] = language.get("name", "").replace("_", " ")
        if language.get("stock") == "IE":
            language["stock"] = "Indo-European"
    return raw


def _grambank(folder: Folder, options: Options) -> RawTable:
    raw = _table(folder, "grambank_v.1.0.3.csv", options)
    cldf.describe(raw, folder)
    return raw


RECIPES: dict[str, Callable[[Folder, Options], RawTable]] = {
    "longobardi": _longobardi,
    "sswl": _sswl,
    "pcm": _pcm,
    "grambank": _grambank,
    "wals": cldf.read_cldf,
    "ewave": cldf.read_cldf,
}
CLASSIFIED = ("pcm", "grambank", "wals")
"""The datasets whose authors classified every language, so that one without a family is an isolate."""


def read_published(name: str, options: Options) -> tuple[RawTable, Source]:
    """The dataset of that name, with its credit."""
    options.refuse_layout(name)
    dataset = published()[name]
    folder = Folder(name, dataset.folder(), follows_links=True)
    raw = RECIPES[name](folder, Options(options.unknown, options.undefined))
    raw.settled = True
    # The layout is known, so nothing was assumed of it.
    raw.notes = [
        f"{folder.place(file)} differs from the published file."
        for file, source in dataset.files.items()
        if folder.digests.get(file, source["sha256"]) != source["sha256"]
    ]
    return raw, Source(name, folder.checksum(), dataset.citation, dataset.licence)
