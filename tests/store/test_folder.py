import itertools
import json
import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from synheat import OptionError
from synheat.store.folder import Destination

OLD = {"report.html": "old", "tables/a.csv": "old", "tables/same.csv": "same", "gone/b.svg": "old", "z.json": "old"}
NEW = {"report.html": "new", "tables/a.csv": "new", "tables/same.csv": "same", "come/b.png": "new", "z.json": "new"}
# These tests fork, and a parallel test run has a thread of its own.
pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded:DeprecationWarning")
posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def write(folder, files, job="job"):
    with Destination(folder, job).replacing() as stage:
        for name, text in files.items():
            stage.write(name, text)


def visible(folder):
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_text() for name, path in paths.items() if not name.startswith(".")}


def in_a_process(work):
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    process.join()
    return process.exitcode


def at_call(step, function, event):
    calls = itertools.count()

    def wrapped(*arguments):
        if next(calls) == step:
            event()
        return function(*arguments)

    return wrapped


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "out", OLD)
    return tmp_path / "out"


def test_a_rerun_leaves_nothing_stale(folder, tmp_path, contents):
    write(folder, NEW)
    write(tmp_path / "fresh", NEW)
    assert visible(folder) == NEW
    assert contents(folder) == contents(tmp_path / "fresh")


def test_the_users_files_survive_in_the_current_folder(folder, monkeypatch):
    own = {"notes.txt": "mine", "tables/mine.csv": "mine", "gone/mine.svg": "mine"}
    for name, text in own.items():
        (folder / name).write_text(text)
    monkeypatch.chdir(folder)
    write(".", NEW)
    assert visible(folder) == NEW | own
    assert os.path.samefile(".", folder)


@pytest.mark.parametrize(
    ("name", "why"), [("tables/a.csv", "you have changed it"), ("come/b.png", "did not write it")]
)
def test_a_file_of_the_users_is_never_overwritten(folder, contents, name, why):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    before = contents(folder)
    with pytest.raises(OptionError, match=f"{name}.*{why}"):
        Destination(folder, "job").check(NEW)
    with pytest.raises(OptionError, match=why):
        write(folder, NEW)
    assert contents(folder) == before


def test_an_edited_file_is_not_cleared_away(folder):
    (folder / "gone/b.svg").write_text("edited")
    write(folder, NEW)
    assert visible(folder) == NEW | {"gone/b.svg": "edited"}


def test_a_file_with_our_content_stays_the_users(tmp_path):
    (tmp_path / "z.json").write_text("old")
    write(tmp_path, OLD)
    write(tmp_path, {"report.html": "new"})
    assert visible(tmp_path) == {"report.html": "new", "z.json": "old"}


def test_jobs_share_a_folder(folder):
    write(folder, {"tables/other.csv": "other"}, job="other")
    assert visible(folder) == OLD | {"tables/other.csv": "other"}


@posix
def test_links_are_not_followed(folder, tmp_path):
    (folder / "tables").rename(tmp_path / "moved")
    (folder / "tables").symlink_to(tmp_path / "moved")
    with pytest.raises(OptionError, match="holds tables,"):
        write(folder, NEW)
    write(folder, {"report.html": "new"})
    assert visible(tmp_path / "moved") == {"a.csv": "old", "same.csv": "same"}


@pytest.mark.parametrize("text", ["", "[]", '{"files": 3}', json.dumps({"files": {"../x.csv": ["0"]}})])
def test_a_damaged_manifest_stops_the_run(folder, text):
    (folder / ".synheat-job.json").write_text(text)
    with pytest.raises(OptionError, match="is damaged"):
        write(folder, NEW)
    assert visible(folder) == OLD


@pytest.mark.parametrize("name", ["report.html", "report.html/below"])
def test_a_file_is_no_folder(folder, name):
    with pytest.raises(OptionError, match="is not a folder"):
        Destination(folder / name, "job").check(())


def test_a_failed_first_run_leaves_no_folder(tmp_path):
    with pytest.raises(KeyboardInterrupt), Destination(tmp_path / "a" / "b", "job").replacing() as stage:
        stage.write("report.html", "new")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("links", [True, False])
@pytest.mark.parametrize("step", range(6))
def test_a_file_that_cannot_be_replaced_undoes_the_rest(folder, contents, monkeypatch, step, links):
    def refuse(*_):
        raise PermissionError(13, "In use")

    before = contents(folder)
    monkeypatch.setattr(os, "replace", at_call(step, os.replace, refuse))
    if not links:
        monkeypatch.setattr(os, "link", refuse)
    with pytest.raises(OptionError, match="In use"):
        write(folder, NEW)
    assert contents(folder) == before


@posix
def test_running_out_of_room_changes_nothing(folder, contents):
    def work():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
        with pytest.raises(OptionError, match="cannot be written"):
            write(folder, NEW | {"z.json": "x" * 10_000})

    before = contents(folder)
    assert in_a_process(work) == 0
    assert contents(folder) == before


@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
@pytest.mark.parametrize(
    ("call", "step"), [*(("fsync", n) for n in (0, 3, 6)), *(("replace", n) for n in range(6))]
)
def test_a_signal_at_any_step(folder, tmp_path, contents, stop, call, step):
    def work():
        setattr(os, call, at_call(step, getattr(os, call), lambda: os.kill(os.getpid(), getattr(signal, stop))))
        write(folder, NEW)

    assert in_a_process(work) != 0
    left = visible(folder)
    if call == "fsync":
        assert left == OLD
    elif stop != "SIGKILL":
        assert left == NEW
    else:  # between two renames: no file is missing or partial, and the last is old until all others are new
        assert all(left[name] in (OLD[name], NEW[name]) for name in OLD.keys() & NEW.keys())
        assert left["z.json"] == "old" or left == NEW

    write(folder, OLD)
    write(tmp_path / "fresh", OLD)
    assert contents(folder) == contents(tmp_path / "fresh")


def test_two_runs_at_once_both_succeed_and_the_later_stands_whole(folder, tmp_path, contents):
    with ThreadPoolExecutor() as pool, Destination(folder, "job").replacing() as stage:
        stage.write("report.html", "earlier")
        later = pool.submit(write, folder, NEW)
        assert wait([later], timeout=0.2).not_done
    later.result()
    write(tmp_path / "fresh", NEW)
    assert contents(folder) == contents(tmp_path / "fresh")


@posix
def test_many_runs_at_once_leave_the_files_of_one(tmp_path):
    def work(run):
        for _ in range(5):
            Destination(tmp_path / "out", "job").check(NEW)
            write(tmp_path / "out", dict.fromkeys(NEW, str(run)))

    runs = [multiprocessing.get_context("fork").Process(target=work, args=(run,)) for run in range(4)]
    for step in ("start", "join"):
        for run in runs:
            getattr(run, step)()
    assert [run.exitcode for run in runs] == [0] * 4
    assert len(set(visible(tmp_path / "out").values())) == 1


@posix
def test_the_stage_is_as_open_as_any_folder(folder):
    """On Windows, files keep the permissions of the folder that they were made in."""
    with Destination(folder, "job").replacing() as stage:
        assert stage.path.stat().st_mode == folder.stat().st_mode
