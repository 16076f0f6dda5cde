"""The user's rules from a file or a text: one a line, or a column of rules or of entailment conditions."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from synheat.errors import InputError, LimitError
from synheat.io import delimited, limits, workbook
from synheat.io.grid import clean
from synheat.io.sheets import parse_grid
from synheat.syntax.logic import Rule, atoms
from synheat.syntax.parser import Parser
from synheat.table import Table

MOST_BYTES = 20_000_000
MOST_LINES = 200_000
MOST_RULES = 20_000
MOST_MENTIONS = 200_000
"""Of parameters, over all the rules."""
_MOST_PROBLEMS = 10
_HEADER_ROWS = 10
_HEADING = re.compile(r"(rule)s?|(?:(?:implication(?:al)?|entailment|condition)(?:s|\(s\))? ?){1,2}", re.IGNORECASE)
_FILE_NAME = re.compile(r"[^\n]*\.(?:txt|csv|tsv|xlsx?|ods)", re.IGNORECASE)
_ONE_CELL = re.compile(r'"((?:[^"]++|"")*+)"')

_Entries = Iterator[tuple[int, Callable[[], Rule]]]


def read_rules(source: str | os.PathLike[str], table: Table) -> list[tuple[int, Rule]]:
    """Each rule with its line. A string is the rules' own text unless it names a file."""
    if isinstance(source, str) and not os.path.isfile(source) and not _FILE_NAME.fullmatch(source):
        name, data = "The text", source.encode(errors="replace")
        limits.check(name, len(data), MOST_BYTES, "bytes")
    else:
        name, data = str(source), limits.read_bytes(Path(source), MOST_BYTES)

    rules, problems, mentions = [], [], 0
    for line, parse in _entries(_rows(data, name), name, Parser(table)):
        try:
            rule = parse()
        except LimitError as error:
            raise LimitError(f"{name}, line {line}: {error}") from None
        except InputError as error:
            problems.append(f"{name}, line {line}: {str(error)[0].lower()}{str(error)[1:]}")
            if len(problems) == _MOST_PROBLEMS:
                break
            continue
        rules.append((line, rule))
        mentions += sum(1 for side in (rule.condition, rule.conclusion) for _ in atoms(side))
        limits.check(name, len(rules), MOST_RULES, "rules or more")
        limits.check(name, mentions, MOST_MENTIONS, "mentions of parameters or more")
    if problems:
        raise InputError("\n".join(problems))
    if not rules:
        raise InputError(f"{name} has no rules. Write one a line, such as: if A is +, then B is -")
    return rules


def _rows(data: bytes, name: str) -> list[list[str]]:
    """A file's cells. Commas separate cells only if they do so in a header; else they belong to the rules."""
    if workbook.is_workbook(data, name):
        return parse_grid(data, name).rows()
    try:
        text = delimited.decode(data, name)[0]
    except InputError:
        raise InputError(f"{name} is neither a workbook nor text. Save it as text or CSV (UTF-8).") from None
    limits.check(name, max(text.count("\n"), text.count("\r")), MOST_LINES, "lines")
    for separator in "\t,;":
        if _has_header(delimited.records(text, name, separator)):
            return [[clean(cell) for cell in row] for row in delimited.records(text, name, separator)]
    return [[_unquoted(cell) for cell in line.split("\t") if cell] for line in re.split(r"\r\n?|\n", text)]


def _has_header(rows: Iterator[list[str]]) -> bool:
    """Whether one of the first rows has several headings, among them that of the rules."""
    with suppress(InputError):  # quotes in plain rules need not be valid CSV
        for row in islice(rows, _HEADER_ROWS):
            cells = [clean(cell) for cell in row]
            if sum(map(bool, cells)) > 1 and _heading(cells) is not None and not row[0].startswith("# "):
                return True
    return False


def _unquoted(cell: str) -> str:
    """A cell without the quotes that a spreadsheet puts round one with commas, or the empty cells after it."""
    match = _ONE_CELL.fullmatch(cell := cell.rstrip(",; ").strip())
    return clean(match[1].replace('""', '"') if match else cell)


def _heading(row: list[str]) -> int | None:
    """The column of rules, or else of conditions."""
    found = [(not match[1], j) for j, cell in enumerate(row) if (match := _HEADING.fullmatch(cell))]
    return min(found)[1] if found else None


def _entries(rows: list[list[str]], name: str, parser: Parser) -> _Entries:
    """Each line that holds a rule, and how to parse it."""
    body = [(line, row) for line, row in enumerate(rows, 1) if any(row) and not _is_comment(row, parser)]
    header: list[str] = []
    for k, (_, row) in enumerate(body[:_HEADER_ROWS]):
        if _heading(row) is not None:
            header, body = row, body[k + 1 :]
            break
    column = _heading(header)
    if column is not None and sum(map(bool, header)) > 1:
        yield from _under_header(header, column, body, name, parser)
        return
    for line, row in body:
        first, *rest = filter(None, row)
        if len(rest) == 1 and parser.knows(first):
            yield line, partial(parser.entailment, first, rest[0])
        else:
            yield line, partial(parser.rule, " ".join([first, *rest]))


def _under_header(
    header: list[str], column: int, body: list[tuple[int, list[str]]], name: str, parser: Parser
) -> _Entries:
    def cell(row: list[str], j: int) -> str:
        return row[j] if j < len(row) else ""

    known = Counter(j for _, row in body for j, text in enumerate(row) if j != column and parser.knows(text))
    whole_rules = header[column].lower().startswith("rule")
    if not (whole_rules or known):
        raise InputError(f"{name}: no column beside {header[column]!r} holds the IDs of the table's parameters.")
    ids = min(known, key=lambda j: (-known[j], j), default=0)
    for line, row in body:
        text = cell(row, column)
        if len(row) > len(header) and column == len(header) - 1:
            text = ", ".join(filter(None, row[column:]))
        elif any(row[len(header) :]):
            raise InputError(
                f"{name}, line {line} has more cells than the header. Put a cell with commas in quotes."
            )
        if whole_rules and text:
            yield line, partial(parser.rule, text)
        elif not whole_rules and (text or parser.knows(cell(row, ids))):
            yield line, partial(parser.entailment, cell(row, ids), text)


def _is_comment(row: list[str], parser: Parser) -> bool:
    """A row that starts with #, unless that is a heading or a parameter's ID."""
    return row[0].startswith("#") and not parser.knows(row[0]) and _heading(row) is None
