import csv
import io
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

import synheat
from synheat.cli.main import main


@pytest.fixture(scope="session")
def data():
    """The folder of real tables. Tests that need it skip without it, except in CI."""
    folder = os.environ.get("SYNHEAT_DATA")
    if not folder or not Path(folder).is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("SYNHEAT_DATA names no folder")
    return Path(folder)


@pytest.fixture(scope="session")
def dataset(data):
    """Reads a real dataset by name, once."""
    return cache(synheat.read)


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture
def cli(capsys):
    """Runs the command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Ran(ended.value.code or 0, *capsys.readouterr())

    return run
