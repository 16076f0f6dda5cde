from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synheat import check_rules
from synheat.errors import InputError, LimitError, SynheatError
from synheat.implications import check, files
from synheat.implications.sentences import sentence
from synheat.syntax.logic import Is, Joined, Not, Rule, truth
from synheat.syntax.parser import Parser
from synheat.table import UNDEFINED, UNKNOWN, Parameter, Table

EVERY = Table.from_codes(list(product([0, 1, UNDEFINED], repeat=3)), parameters="ABC")
A, B, C = (Is(j, 1) for j in range(3))
seeded = settings(derandomize=True, deadline=None, max_examples=200)
formulas = st.recursive(
    st.builds(Is, st.integers(0, 2), st.sampled_from([0, 1, UNDEFINED])),
    lambda inner: (
        st.builds(Not, inner)
        | st.builds(Joined, st.sampled_from(["and", "or"]), st.lists(inner, min_size=2, max_size=3).map(tuple))
    ),
    max_leaves=6,
)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("if A is + and B is -, then C is undefined", Rule(Joined("and", (A, Is(1, 0))), Is(2, UNDEFINED))),
        ("IF a = yes THEN nearly always b is plus.", Rule(A, B, "nearly always")),
        ("+A->+B", Rule(A, B)),
        ("–A ⇒ ¬+B", Rule(Is(0, 0), Not(B))),
        ("A != + iff B is defined", Rule(Not(Is(1, UNDEFINED)), Not(A), "exactly")),
        (
            "C: +A, +B or -A",
            Rule(Joined("and", (A, Joined("or", (B, Is(0, 0))))), Not(Is(2, UNDEFINED)), "exactly"),
        ),
        ("if +A, +B, and +C, then always +A", Rule(Joined("and", (A, B, C)), A)),
    ],
)
def test_spellings(text, meaning):
    assert Parser(EVERY).rule(text) == meaning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("if +A and +B or +C then +A", "Add parentheses"),
        ("if A is 0 then +B", "minus or undefined"),
        ("if +AA then +B", "Did you mean A"),
        ("if A is maybe then +B", "no state 'maybe'"),
        ("if (+A then +B", "closing parenthesis"),
        ("if A then B", "'is' and a state"),
        ('if "A is + then +B', "quotation mark"),
        ("+A", "'then'"),
        ("__import__('os').getcwd()", "no parameter"),
    ],
)
def test_mistakes_name_the_line(text, message):
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        check_rules(EVERY, f"# mine\n+A -> +B\n{text}")


def test_every_mistake_is_listed_at_once():
    with pytest.raises(InputError, match=r"(?s)line 1.*line 3"):
        check_rules(EVERY, "+X -> +A\n+A -> +B\n+A ->")


@seeded
@given(
    formulas,
    formulas,
    st.sampled_from(["always", "nearly always", "exactly"]),
    st.lists(
        st.lists(st.sampled_from([*"ab-+,:\"“#.'=( ", "or", "is", "if", "É", "defined"]), min_size=1, max_size=4)
        .map(lambda parts: " ".join("".join(parts).split()))
        .filter(bool),
        min_size=3,
        max_size=3,
        unique=True,
    ),
)
def test_a_sentence_reads_back_whatever_the_names(condition, conclusion, strength, names):
    table = replace(EVERY, parameter_info=tuple(Parameter(name, (names[1], names[0], "x")) for name in names))
    rule = Rule(condition, conclusion, strength)
    back = Parser(table).rule(sentence(rule, table))
    assert back.strength == strength
    for ours, theirs in ((condition, back.condition), (conclusion, back.conclusion)):
        assert (truth(ours, table.cells) == truth(theirs, table.cells)).all()


@seeded
@given(formulas, st.lists(st.sampled_from([0, 1, UNDEFINED, UNKNOWN]), min_size=3, max_size=3))
def test_a_decided_formula_is_right_however_the_unknown_cells_are_filled(formula, row):
    def plain(part, cells):
        if isinstance(part, Joined):
            return (all if part.word == "and" else any)(plain(one, cells) for one in part.parts)
        return cells[part.parameter] == part.state if isinstance(part, Is) else not plain(part.part, cells)

    value = truth(formula, np.array([row]))[0]
    fillings = product(*([0, 1, UNDEFINED] if cell == UNKNOWN else [cell] for cell in row))
    assert {plain(formula, one) for one in fillings} == {value > 0} if value else UNKNOWN in row


@seeded
@given(
    st.text(max_size=30)
    | st.lists(
        st.sampled_from(
            [*'ABC+-¬(),;:"\n\t #', " or ", " and ", "if ", " then ", " is ", "rule", "condition", "İf"]
        ),
        max_size=14,
    ).map("".join)
)
def test_any_text_gives_rules_or_our_error(text):
    try:
        assert set(check_rules(EVERY, text).verdicts) <= {"holds", "fails", "untested"}
    except SynheatError as error:
        assert str(error)


def test_unknown_cells_decide_nothing():
    table = Table.from_codes([[1, 1], [1, UNKNOWN], [UNKNOWN, 0], [UNKNOWN, 1], [0, UNKNOWN]], parameters="AB")
    result = check_rules(table, "+A -> +B\n-A -> +B\n+A iff +B")
    assert result.verdicts == ("holds", "untested", "holds")
    assert result.support.tolist() == [1, 0, 1] and result.undecided.tolist() == [2, 2, 4]


def test_nearly_always_allows_some_exceptions():
    table = Table.from_codes([[1, 1]] * 9 + [[1, 0]], parameters="AB")
    text = "+A -> +B\n+A -> nearly always +B"
    assert check_rules(table, text).verdicts == ("fails", "holds")
    assert check_rules(table, text, min_confidence=0.95).verdicts == ("fails", "fails")


def test_states_by_their_descriptions():
    order = Parameter("word order", ("1", "2", "3"), "basic order", ("SOV", "SVO", "No dominant order"))
    table = replace(Table.from_codes([[0, 1], [2, 0]]), parameter_info=(order, Parameter("wh-fronting")))
    result = check_rules(table, "if word order is no dominant order, then -wh-fronting")
    assert result.rules == ("if word order is 3, then wh-fronting is -",)
    assert result.in_words == ("if “basic order” is No dominant order, then wh-fronting is -",)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("C: +A, ¬+B\r\n", "utf-8-sig"),
        ("C: +A, ¬+B\r\n", "cp1252"),
        ('C\t"+A, ¬+B"\n', "utf-16"),
        ('"C: +A, ¬+B",,\n', "utf-8"),
        ("rule\nC is defined exactly when +A, ¬+B\n", "utf-8"),
        ('note,rule\nmine,"C: +A, ¬+B"\n', "utf-8"),
        ("parameter,condition\nA,\nC,+A, ¬+B\n", "utf-8"),
        ("My table;;\n#;Label;Implication(s)\n1;B;\n2;C;'+A, ¬+B\n;;\n", "utf-8"),
    ],
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    (path := tmp_path / "mine").write_bytes(text.encode(encoding))
    table = Table.from_codes([[1, 0, 1], [1, 1, UNDEFINED]], parameters="ABC")
    result = check_rules(table, path)
    assert result.rules == ("C is defined exactly when A is + and B is not +",) and result.holds


def test_a_workbook(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    for row in (["ID", "Condition"], ["C", "+A, -B"], ["A", None]):
        book.active.append(row)
    book.save(path := tmp_path / "conditions.xlsx")
    result = check_rules(EVERY, str(path))
    assert result.rules == ("C is defined exactly when A is + and B is -", "A is defined in every language")
    assert check_rules(EVERY, "\n".join(result.rules)).exceptions == result.exceptions


def test_files_that_cannot_be_read():
    with pytest.raises(InputError, match="no file"):
        check_rules(EVERY, "missing.txt")
    with pytest.raises(InputError, match="no rules"):
        check_rules(EVERY, "# nothing\n")
    with pytest.raises(InputError, match="line 2 has more cells"):
        check_rules(EVERY, "id,condition,note\nC,+A, +B,mine\n")


def test_limits(monkeypatch):
    for text in ("(" * 3000 + "+A" + ")" * 3000 + "-> +B", "¬" * 5000 + "+A -> +B", "+A, " * 3000 + "+A -> +B"):
        with pytest.raises(LimitError, match="line 1"):
            check_rules(EVERY, text)
    for module, limit in ((files, "MOST_RULES"), (files, "MOST_MENTIONS"), (check, "MOST_CELLS_NAMED")):
        with monkeypatch.context() as patch, pytest.raises(LimitError):
            patch.setattr(module, limit, 2)
            check_rules(EVERY, "+A -> +B\n" * 3)


def test_the_conditions_of_pcm_hold_and_a_flipped_cell_is_named(dataset, data):
    table, path = dataset("pcm"), data / "pcm" / "FigS1.tsv"
    result = check_rules(table, path)
    assert result.verdicts == ("holds",) * 82 and set(result.support) == {69}
    for parameter, state, named in (("FSP", 1, "It: FSP is + where FGP is +"), ("FGK", 0, "where FGK is -")):
        cells = table.cells.copy()
        cells[table.languages.index("It"), table.parameters.index(parameter)] = state
        flipped = check_rules(replace(table, cells=cells), path)
        assert {one for some in flipped.exceptions for one in some} == {"It"}
        assert any(named in note for note in flipped.notes)
