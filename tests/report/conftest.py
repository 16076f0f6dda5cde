import os
import shutil
from dataclasses import replace
from functools import cache
from urllib.parse import urlencode

import pytest
from browsers import PROGRAMS, WATCHER, started

import synheat
from synheat.report import page
from synheat.table import Language, Parameter, Source

AWKWARD = ["<b>x</b>", "</script><!--", 'O\'odham "q"', "!Xóõ ʔaŋ", "=1+1", "a &amp; {{ b }}"]


@pytest.fixture(scope="session")
def analysed():
    """Analyses the example with some options, once."""
    return cache(lambda **options: synheat.analyze("example", **options))


@pytest.fixture(scope="session")
def awkward():
    """The example under names full of markup, with one parameter made multistate and one constant."""
    table = synheat.read("example")
    cells = table.cells.copy()
    first, second = (table.parameters.index(name) for name in ("Postpos", "Prepos"))
    cells[::3, first] += cells[::3, first] == 1
    cells[:, table.parameters.index("Redup")] = 1

    def named(word, k):
        return f"{AWKWARD[k % len(AWKWARD)]} {word}"

    parameters = [
        Parameter(named(one.id, k), description=named("is", k + 1)) for k, one in enumerate(table.parameter_info)
    ]
    parameters[first] = replace(parameters[first], states=tuple(AWKWARD[:3]))
    parameters[second] = replace(parameters[second], id="=Prepos")
    languages = [
        Language(one.id, named(one.id, k), (f"<i>{one.family}</i>",)) for k, one in enumerate(table.language_info)
    ]
    source = Source("<img src=x>.csv", citation="<a href=x>Ann</a>")
    return synheat.analyze(synheat.Table(cells, tuple(languages), tuple(parameters), source))


@pytest.fixture(scope="session")
def real(dataset):
    """Analyses a real dataset, or for speed a part of it alone, once."""

    @cache
    def analysis(name, *parameters):
        table = dataset(name).select(parameters=parameters, min_language_coverage=0.7 * bool(parameters))
        return synheat.analyze(replace(table, unselected=None))

    return analysis


@pytest.fixture(scope="session", params=PROGRAMS)
def browser(request, tmp_path_factory):
    """Each browser in turn. Tests that need one skip without it, except in CI."""
    if absent := [program for program in PROGRAMS[request.param] if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{absent[0]} is not on PATH")
    with started(request.param, tmp_path_factory.mktemp("downloads")) as tab:
        yield tab


@pytest.fixture
def show(browser, tmp_path):
    """Opens an analysis's report from disk, at an address. The test fails on any error in the page."""
    path = tmp_path / "report.html"

    def opened(analysis, address="", *, figures=None, command=None, size=(1280, 900)):
        html = page(analysis, figures=figures or {}, command=command)
        path.write_text(html.replace("<title>", f"{WATCHER}<title>", 1), encoding="utf-8")
        browser.resize(*size)
        browser.load(f"{path.as_uri()}#{address if isinstance(address, str) else urlencode(address, doseq=True)}")
        return browser

    yield opened
    assert not browser.run("return window.trouble")
