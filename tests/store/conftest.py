import pytest
from stored_formats import small_table

import synheat


@pytest.fixture(scope="session")
def analysis():
    return synheat.analyze(small_table())


@pytest.fixture
def contents():
    """Everything under a folder, hidden files and empty folders included."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }
