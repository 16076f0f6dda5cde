from dataclasses import replace

import numpy as np

import synheat
from synheat.history import calls, file_name
from synheat.report.privacy import portable, without_folders

CELLS = "language,A,B\nX,1,0\nY,0,x\nZ,1,1\n"


def test_a_table_knows_how_it_was_read_and_selected(tmp_path):
    for folder, text in (("cells", CELLS), ("about", "ID,family\nX,Kru\nY,Kru\n")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "t.csv").write_text(text)
    whole = synheat.read(tmp_path / "cells/t.csv", unknown=["x"], header=None, languages=tmp_path / "about/t.csv")
    table = whole.select(families=iter(["Kru"]), min_language_coverage=0).select()
    assert [(one.function, one.given, one.languages) for one in calls(table)] == [
        ("read", {"source": "t.csv", "unknown": ["x"], "languages": "languages/t.csv"}, 3),
        ("select", {"families": ["Kru"]}, 2),
    ]


def test_a_table_that_was_changed_by_hand_has_no_history():
    table = synheat.read("example")
    assert calls(table)
    for changed in (table.shuffled(), table.take(languages=slice(9)), replace(table, cells=table.cells[::-1])):
        assert not calls(changed)
        assert [one.function for one in calls(changed.select(parameters="D*"))] == ["select"]
    assert calls(synheat.read(np.eye(3, dtype=int)))[0].given == {"source": None}


def test_the_current_folder_goes_by_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert file_name(".") == file_name("./") == tmp_path.name
    assert without_folders("One. Two.", ".") == "One. Two."


def test_two_files_of_one_name_stay_apart_in_a_command():
    command = portable("synheat analyze a/t.csv --languages b/t.csv", "a/t.csv")
    assert command == "synheat analyze t.csv --languages languages/t.csv" == portable(command, "t.csv")
