"""Files of every format version, against the values that the code which wrote them held."""

import gzip
import json
import re

import pytest
from stored_formats import FOLDER, values

from synheat import load
from synheat.store import migrations, stored

RENAMED = {r"^\.keeping": ".preservation", r"\.blanks": ".l1_coding", r"\.stated$": ".known_bits"}
"""Attributes that have another name than when a sample was recorded, as patterns of their paths."""
SAMPLES = sorted(path.name.removesuffix(".values.gz") for path in FOLDER.glob("*.values.gz"))


def unpacked(sample, folder):
    path = folder / f"{sample}.json"
    path.write_bytes(gzip.decompress((FOLDER / f"{sample}.json.gz").read_bytes()))
    return path


def differences(sample, folder):
    """The paths of the recorded values that are not read back."""
    found = values(load(unpacked(sample, folder)))
    wrong = []
    for path, value in json.loads(gzip.decompress((FOLDER / f"{sample}.values.gz").read_bytes())).items():
        for old, new in RENAMED.items():
            path = re.sub(old, new, path)
        if found.get(path) != value:
            wrong.append(path)
    return wrong


def test_every_version_has_a_sample():
    assert {f"version-{version}-invented" for version in range(1, stored.VERSION + 1)} <= set(SAMPLES)


@pytest.mark.parametrize("sample", SAMPLES)
def test_every_value_is_read_back(sample, tmp_path):
    assert differences(sample, tmp_path) == []


def swap(entries, one, other):
    entries[one], entries[other] = entries[other], entries[one]


@pytest.mark.parametrize(
    ("mistake", "noticed"),
    [
        (lambda results: swap(results["relations"], "p", "q"), ".pairs.q"),
        (lambda results: swap(results["table"]["languages"], "latitude", "longitude"), ".0.latitude"),
        (lambda results: results["l1_distances"].pop("l1_coding"), ".step"),
        (lambda results: results.pop("heat_kernel"), ".heat.values"),
    ],
)
def test_a_wrong_migration_is_noticed(mistake, noticed, tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "MIGRATIONS", (*migrations.MIGRATIONS, mistake))
    assert any(path.endswith(noticed) for path in differences("version-1-invented", tmp_path))


@pytest.mark.parametrize("sample", ["version-1-early", f"version-{stored.VERSION}-invented"])
def test_a_file_remakes_its_report(cli, tmp_path, sample):
    """The early file lacks the columns that version 1 gained later."""
    path = unpacked(sample, tmp_path)
    ran = cli("report", path, "--out", tmp_path / "out")
    assert ran.code == 0, ran.err
    assert (tmp_path / "out" / "result.json").read_bytes() == path.read_bytes()
    assert "data:image/svg+xml" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
