import pytest

from wflint.expr.parser import MAX_DEPTH, MAX_LENGTH, ExpressionError, parse
from wflint.expr.syntax import Access, Call, Context, Literal, Not, Star, references
from wflint.expr.template import find_condition, find_expressions
from wflint.expr.usage import guards, is_optional, is_tested


def outline(node):
    if isinstance(node, Literal):
        return repr(node.value)
    if isinstance(node, Context | Star):
        return getattr(node, "name", "*")
    head = node.name if isinstance(node, Call) else {Access: ".", Not: "!"}.get(type(node)) or node.operator
    return f"({' '.join([head, *map(outline, node.children)])})"


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a || b && c", "(|| a (&& b c))"),
        ("!a == b", "(== (! a) b)"),
        ("a == b < c", "(== a (< b c))"),
        ("a == b != c", "(!= (== a b) c)"),
        ("(a || b).c", "(. (|| a b) 'c')"),
        ("A.b-c[0].*", "(. (. (. a 'b-c') 0.0) *)"),
        ("a.true", "(. a 'true')"),
        ("toJSON(a, 'it''s')", '(tojson a "it\'s")'),
        ("-1.5e2 == 0xff", "(== -150.0 255.0)"),
        (".5", "0.5"),
        ("  ", "None"),
    ],
)
def test_tree(text, tree):
    assert outline(parse(text)) == tree


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        ('a == "b"', '"b"'),
        ("a + 1", "+"),
        ("a and b", "and"),
        ("a = b", "="),
        ("a &&", "&&"),
        ("f(a,)", ")"),
        ("a == 'b", "'b"),
        ("'a'.b", "."),
        ("a.1", "1"),
    ],
)
def test_error_points_at_its_cause(text, culprit):
    with pytest.raises(ExpressionError) as caught:
        parse(text)
    assert text[caught.value.start : caught.value.end] == culprit
    assert not caught.value.is_limit


@pytest.mark.parametrize("text", ["!" * MAX_DEPTH + "a", "(" * 5000 + "a", f"'{'a' * MAX_LENGTH}'", "a" + ".b" * 5000])
def test_limits(text):
    with pytest.raises(ExpressionError) as caught:
        parse(text)
    assert caught.value.is_limit


def test_a_long_chain_is_flat():
    assert len(parse(" || ".join("a" * 500)).children) == 500


def test_references_include_those_in_keys():
    assert [read.name for read in references(parse("f(A.b[c.d].*, e['F'])"))] == ["a.b.?.*", "c.d", "e.f"]


def test_braces_in_a_string_do_not_end_an_expression():
    text = "x ${{ f('}}') }} y ${{ b }}"
    assert [text[each.start : each.end] for each in find_expressions(text)] == ["${{ f('}}') }}", "${{ b }}"]


@pytest.mark.parametrize("text", ["a.b", "${{ a.b }}", "${{ 'a.b' }}"])
def test_forms_of_a_condition(text):
    (found,) = find_condition(text)
    assert outline(found.tree) == "(. a 'b')"


def with_x(text):
    root = parse(text)
    return root, [node for node in root.walk() if isinstance(node, Context) and node.name == "x"][-1]


@pytest.mark.parametrize(
    ("text", "tested", "optional"),
    [
        ("x", False, False),
        ("!x", True, True),
        ("x && a", True, True),
        ("a && x", False, False),
        ("(a || x) && b", True, True),
        ("x || a", False, True),
        ("x == 'a'", False, False),
        ("x != ''", False, True),
        ("x && f(x)", False, True),
    ],
)
def test_usage(text, tested, optional):
    assert (is_tested(*with_x(text), False), is_optional(*with_x(text), False)) == (tested, optional)


def test_guards():
    found = guards(*with_x("a || b && case(c, 1, d, x, 2)"))
    assert {node.name: truth for node, truth in found} == {"a": False, "b": True, "c": False, "d": True}
