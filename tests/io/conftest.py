import pytest

import synheat


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes, and gives the path."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def parse(saved):
    """Reads the table in some text, as it stands."""
    return lambda content, **options: synheat.read(saved(content), glottolog=False, **options)


@pytest.fixture
def content():
    """A table as {language: {parameter: text}}."""
    return lambda table: table.to_frame().to_dict("index")
