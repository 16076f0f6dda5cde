"""The report is sent to colleagues, so it names files but never the folders that they lie in."""

import os
import shlex

from synheat.history import file_name, file_names

_PATH_OPTIONS = ("analyze", "--languages", "--known", "--out")


def without_folders(text: str, source: str) -> str:
    """A note with the path of the table, ``source``, cut to the file's name."""
    return text.replace(source, file_name(source)) if source.strip("./\\~") else text


def portable(command: str, source: str) -> str:
    """A shell command with its paths cut to names, to be run in a folder that holds those files.

    >>> portable("synheat analyze '/my data/a.csv' --unknown n/a --out=/home/ann/out", "/my data/a.csv")
    'synheat analyze a.csv --unknown n/a --out=out'
    """
    words = shlex.split(command)
    places: dict[str, tuple[int, str]] = {}
    paths = {}
    for k, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        option, equals, value = word.partition("=") if word.startswith("--") else (before, "", word)
        is_file = option.startswith("--") and os.path.isfile(os.path.expanduser(value))
        if value and (option in _PATH_OPTIONS or value == source or is_file):
            key = option.lstrip("-")
            key += str(k) * (key in places)
            places[key], paths[key] = (k, f"{option}=" * bool(equals)), value
    for key, name in file_names(paths).items():
        words[places[key][0]] = places[key][1] + name
    return shlex.join(words)
