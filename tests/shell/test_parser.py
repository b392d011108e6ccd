"""The script model, against real bash where bash can tell."""

import random
import subprocess

import pytest

from wflint.shell.parser import parse_script
from wflint.shell.words import Chars, Placeholder, Substitution


def bash(text):
    return subprocess.run(["bash", "-c", text], capture_output=True, text=True, check=True).stdout


def shape(text):
    return [
        " ".join([command.name, *(block.kind for block in command.blocks)]) for command in parse_script(text).commands
    ]


@pytest.mark.parametrize(
    "words",
    [
        "a 'b c' \"d e\" f\\ g",
        "a'b'\"c\"d '' \"\"",
        '"a\\"b" "a\\\\b" "a\\b" "\\$x" \'\\n\'',
        "$'a\\nb' $'it\\'s' $'a\\\\nb'",
        "a \\\n  b \\\n\tc",
        "ab\\\ncd",
        '"a\\\nb" "a\n  b" " a " "  "',
        "a==b --x=1 -- 1 1.10 a,b a:b @a %a +a",
        "a == b c",
        "a =~ b c",
        "a#b '#' \\# # comment",
        "é '日本 語' 🚀",
        'a$ $ "$" "a$"',
        "{} {a} a{b ]",
        "a 2>/dev/null b </dev/null c",
        "a \\ b",
        "a \\  b",
        "\\; \\( \\) \\&",
    ],
)
def test_words_are_those_of_bash(words):
    text = f"printf '<%s>' {words}"
    (command,) = parse_script(text).commands
    assert "".join(f"<{word.literal}>" for word in command.arguments[1:]) == bash(text)


def test_plain_words_are_those_of_bash():
    generator = random.Random(5)
    pieces = ["a", "/", "-", "=", "é", "$x", "${x}", "''", '""', "'$x \"'", '"\' $x."', '"${x}a"', " ", " \\\n "]
    lines = ["printf '<%s>' a" + "".join(generator.choices(pieces, k=6)) + " z" for _ in range(300)]
    lines = [line.replace("$xa", "$x.").replace("$xé", "$x.") for line in lines]

    def expanded(word):
        return "".join(part.text if isinstance(part, Chars) else {"x": "X"}[part.name] for part in word.parts)

    read = [word for line in lines for word in parse_script(line).commands[0].arguments[1:]]
    assert "".join(f"<{expanded(word)}>" for word in read) == bash("\n".join(["x=X", *lines]))


@pytest.mark.parametrize(
    "text",
    [
        "cat <<EOF\na\n b\nEOF",
        "cat <<EOF\n  a\nb\nEOF",
        "cat <<EOF\n\na\n\nEOF",
        "cat <<'EOF'\n$a \\$b `c`\nEOF",
        'cat <<"EOF"\n  $a\nEOF',
        "cat <<EOF\n\\$a 'b' \"c\" \\\\ \\n\nEOF",
        "cat <<-EOF\n\ta\n\t\tb\n\tEOF",
        "cat <<EOF\nEOF",
    ],
)
def test_heredocs_are_those_of_bash(text):
    assert parse_script(text).commands[0].fed_text.literal == bash(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a && b || c", ["a tested", "b && tested", "c ||"]),
        ("a && b 2>&1 | c", ["a tested", "b && pipeline", "c && pipeline"]),
        ("a | b | c && d", ["a tested pipeline", "b tested pipeline", "c tested pipeline", "d &&"]),
        ("a | b 2>&1 | c", ["a pipeline", "b pipeline", "c pipeline"]),
        ("a && b >f && c", ["a tested", "b && tested", "c &&"]),
        ("a <<E | b && c\nx\nE", ["a tested pipeline", "b tested pipeline", "c &&"]),
        ("a <<E || b\nx\nE\nc", ["a tested", "b ||", "c"]),
        (
            "if a; then b; elif c; then d; else e; fi",
            ["a condition", "b branch", "c condition", "d branch", "e branch"],
        ),
        ("while a; do b; done &\nc", ["a background condition", "b background loop", "c"]),
        ("f() { a; }\nx=$(b)", ["a function group", "b substitution", ""]),
        ("case $x in a|b) c;; *) d;; esac", ["c case", "d case"]),
        ("sudo -u me env A=1 timeout 5 /bin/a", ["a"]),
        ("[ a ]\nb\n[[ c ]]\n((d++))", ["[", "b", "[[", "(("]),
        ("a\n\\b c", ["a", "b"]),
        ("a b \\\n\nc", ["a", "c"]),
        ("a b \\\n  # comment\n  c", ["a", "c"]),
        ("a ==\nb", ["a", "b"]),
        ("x=1\ny=2\na", ["", "", "a"]),
        ("x=1 y=2\na", ["", "a"]),
        ("x=$a/$b/c/$d\ne", ["", "e"]),
        ("x=$a/$b/c/$(d)", ["d substitution", ""]),
        ("export x\na", ["export", "a"]),
        ("a\n-DX=1 b\n--c=d", ["a", "-DX=1", "--c=d"]),
        ("a | b | c\nd >f", ["a pipeline", "b pipeline", "c pipeline", "d"]),
        ("a | b | c\nd && e", ["a pipeline", "b pipeline", "c pipeline", "d tested", "e &&"]),
        ("a `b` `c`", ["b substitution", "c substitution", "a"]),
    ],
)
def test_structure(text, expected):
    assert shape(text) == expected


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('p="${p%]},b"', ["p"]),
        ("echo ${x:$i:1}", ["x", "i"]),
        ("echo $((10#$x))", ["x"]),
        ("echo $((${a}${b}))", ["a", "b"]),
        ("[ \\( $a \\) ]", ["a"]),
        ("[ $a \\< $b ]", ["a", "b"]),
        ("exec 3<>$f", ["f"]),
        ("for i do echo $i; done", ["i"]),
        ("a=1 >$f", ["f"]),
        ('[[ $a =~ ^$b-"${c}"$ && $d == *"$e"* ]]', ["a", "b", "c", "d", "e"]),
        ('f() { a || (sleep 1 && "$b") }', ["b"]),
        ("cat <<E\n  $a\n${b:-$c}\nE", ["a", "b", "c"]),
        ("cp $a/$b/c.txt $d-$e-f", ["a", "b", "d", "e"]),
        ("cp $a/$b/$(c $d) x", ["d", "a", "b"]),
        ("export x=$a/$b/c >$d/$e/f", ["a", "b", "d", "e"]),
        ("echo '$a' \\$b \"$c\"", ["c"]),
        ("while read a; do b >f; done <$c", ["c"]),
    ],
)
def test_variables_read(text, names):
    assert [variable.name for variable in parse_script(text).variables] == names


def test_output_of_a_group_and_input_of_a_loop():
    first, second, read, body = parse_script("{ a; b >x; } >>y\nwhile read l; do c; done <<<z").commands
    assert (first.output.word.literal, second.output.word.literal) == ("y", "x")
    assert (read.fed_text.literal, body.fed_text) == ("z", None)


def test_only_the_last_operand_feeds_a_pipe():
    first, second, third = parse_script("a && b 2>&1 | c").commands
    assert (first.piped_into, second.piped_into, third.piped_from) == (None, third, [second])


def test_placeholders_know_their_quotes():
    text = "a @@ \"x@@\" '@@' $(b @@)"
    script = parse_script(text, tuple((at, at + 2) for at in range(len(text)) if text.startswith("@@", at)))
    bare, double, single, inner = (word.parts for word in script.commands[-1].arguments)
    assert bare == (Placeholder(2, 4, ""),)
    assert double == (Chars("x", True), Placeholder(7, 9, '"'))
    assert single == (Placeholder(12, 14, "'"),)
    assert isinstance(inner[0], Substitution)


def test_quotes_in_a_pattern_are_resolved():
    (test,) = parse_script("[[ $a = *'b c'* ]]").commands
    assert test.literals == ["", "=", "*b c*", "]]"]


def test_bindings():
    script = parse_script("a=1; b=2 run; export c=3; read -r d; for e in x; do :; done; printf -v f x; : ${g:=1}")
    assert sorted(script.bindings) == ["a", "c", "d", "e", "f", "g"]


def test_extremes_are_parsed_or_unknown():
    assert len(parse_script(" && ".join(["a"] * 3000)).commands) == 3000
    assert parse_script("$(" * 500 + "a" + ")" * 500) is None
    assert parse_script("echo {\U0010ffff").commands[0].literals == ["{\U0010ffff"]


TOKENS = """
a x= $x ${x ${x:- } { ( ) $( $(( )) (( ` ' " \\ ; ;; & && || | ! < > >> >&- <<E <<-E <<< E # [ ] [[ ]] =~ ==
if then else elif fi for in do done while case esac function export sudo printf -v é \0 x[1]= $' <(
"""
PIECES = [*TOKENS.split(), *" " * 25, *"\n" * 8]


def test_no_input_raises_and_offsets_stay_inside():
    generator, parsed = random.Random(7), 0
    for _ in range(6000):
        text = "".join(generator.choices(PIECES, k=generator.randint(1, 12)))
        at = generator.randrange(len(text))
        if script := parse_script(text, generator.choice([(), ((at, min(len(text), at + 3)),)])):
            parsed += 1
            assert all(name in text for name in script.bindings)
            for each in (*script.commands, *script.blocks, *script.variables):
                assert 0 <= each.start <= each.end <= len(text) + 1, text
    assert parsed > 500
