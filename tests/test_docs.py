"""The manual's examples print what it shows, its links lead somewhere, and its reference is complete."""

import re
import shlex
from decimal import Decimal
from pathlib import Path

import pytest
from typer.main import get_command

import synheat
from synheat.cli.main import build

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NUMBER = r"\d+\.\d+(?:e-?\d+)?"


def blocks(page):
    return re.findall(
        r"^```(sh|python|output)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def shows(printed, line):
    """Whether the line was printed. `...` is any text, and a decimal may be one off in its last place."""
    text = ".*".join(
        f"({NUMBER})".join(map(re.escape, re.split(NUMBER, part))) for part in " ".join(line.split()).split("...")
    )
    wanted = [
        pytest.approx(float(one), abs=10 ** Decimal(one).as_tuple().exponent) for one in re.findall(NUMBER, line)
    ]
    found = re.finditer(rf"(?<!\w){text}(?!\w)", re.sub(" +", " ", printed))
    return any([float(one) for one in match.groups()] == wanted for match in found)


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("A,0.41 in 47 ... end", True),
        ("A,0.44", False),
        ("A,0.41 in 4", False),
        ("B,0.41", False),
        ("A ... B", False),
    ],
)
def test_shown_output_is_compared(line, shown):
    assert shows("A,0.41364  in 47 to the end\nB\n", line) == shown


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_print_what_is_shown(page, cli, capsys, tmp_path, monkeypatch):
    """An `output` block holds excerpts of what the block before it prints, notes included."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("webbrowser.open", lambda address: True)
    names, printed = {}, ""
    assert "output" in dict(blocks(page))
    for language, code in blocks(page):
        if language == "output":
            assert [line for line in code.splitlines() if not shows(printed, line)] == [], printed[:3000]
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
            printed = capsys.readouterr().out
        else:
            lines = [shlex.split(line, comments=True) for line in code.replace("\\\n", "").splitlines()]
            printed = "".join(run(cli, words) for words in lines if words)


def run(cli, words):
    """What a line of synheat or echo prints. Its output also goes to a file if it says so."""
    mode = {">": "w", ">>": "a"}.get(words[-2])
    program, *arguments = words[:-2] if mode else words
    out, printed = " ".join(arguments) + "\n", ""
    if program != "echo":
        assert program == "synheat"
        ran = cli(*arguments)
        out, printed = ran.out, ran.err + ran.out
        assert ran.code == 0, (words, ran.err)
        assert printed, words
    if mode:
        with Path(words[-1]).open(mode, encoding="utf-8") as stream:
            stream.write(out)
    return printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


def test_the_reference_has_every_command_option_and_public_name():
    text = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    commands = get_command(build()).commands
    options = {option.opts[0] for command in commands.values() for option in command.params}
    wanted = [*commands, *(option for option in options if option.startswith("--")), *synheat.__all__]
    assert [word for word in wanted if not re.search(rf"[`/ ]{re.escape(word)}\b", text)] == []
