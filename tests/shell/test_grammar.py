"""The recogniser of syntax errors, against `bash -n`."""

import random
import subprocess

import pytest

from wflint.shell.grammar import find_flaw

VALID = [
    'if [ -n "$a" ]; then echo "it\'s $(date "+%F")"; elif b; then :; else c; fi',
    "for i in 1 2; do a $i; done\nfor ((i = 0; i < 3; i++)); do a; done\nfor i do a; done",
    "case $a in\n  (a|b) c ;;\n  *.x) d ;&\n  *) e\nesac",
    "x=$(case a in a) b;; esac) y=(a 'b' # c\n d)",
    "cat <<A <<-'B' | b\n' (\nA\n\t\" fi\n\tB\nc",
    'x="$(cat <<E\nit\'s\nE\n)"',
    "[[ $a =~ ^(a|b c)$ && ( -f x || a < b ) ]] && ! time a",
    "f() { (a) }\nfunction g { a; } >x\nwhile read a; do b; done < <(c) 2>&1",
    "echo $((1 + (2 << 1))) $( (a) ) ${a%]} ${a:-'}'} ${#a[@]} $'\\'' `a \\` b` a#b # it's",
    "a &&\n  b |\n  c \\\n  d & ((i++)); ((a); b)",
]


def bash_accepts(text):
    done = subprocess.run(["bash", "-O", "extglob", "-n"], input=text.encode(), capture_output=True)
    return done.returncode == 0 and not done.stderr


@pytest.mark.parametrize("text", VALID)
def test_valid(text):
    assert bash_accepts(text)
    assert find_flaw(text) is None


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ('a=$(b)«"»\necho "c"\necho "d"', "double quote"),
        ("echo it«'»s", "single quote"),
        ("echo «`»a", "backtick"),
        ("«if» a; then b", "no `fi`"),
        ("«if» [ a ] then b; fi", "no `then`"),
        ("if a; «then»\n# b\nfi", "no command"),
        ("a\n«fi»", "`fi` is not expected"),
        ("«for» a in b do\n c\ndone", "no `do`"),
        ("«while» a; do b", "no `done`"),
        ("«case» a in b) c;;", "no `esac`"),
        ("a=«$(»b", "no `)`"),
        ('echo "«${»a"', "no `}`"),
        ("f() «{» a }", "no `}`"),
        ("if «[[» a == b]]; then c; fi", "no `]]`"),
        ("echo a «(»b)", "quote it"),
        ("a\n  «&&» b", "a line starts with"),
        ("a «&&»\n", "nothing follows"),
        ("a «>»\nb", "nothing follows"),
        ("if a; then\n  cat <<E\n  b\n  «E»\nfi", "heredoc"),
    ],
)
def test_flaw(marked, words):
    text = marked.replace("«", "").replace("»", "")
    flaw = find_flaw(text)
    assert not bash_accepts(text)
    assert (flaw.start, flaw.end) == (marked.index("«"), marked.index("»") - 1)
    assert words in f"{flaw.message} {flaw.help}"


def mutants(count):
    generator = random.Random(3)
    for _ in range(count):
        text = generator.choice(VALID)
        at = generator.randrange(len(text))
        yield text[:at] + generator.choice(["", "", *"'\"`(){};&|<\\#\n "]) + text[at + generator.randrange(4) :]


def test_bash_rejects_whatever_has_a_flaw():
    flawed = [text for text in mutants(500) if find_flaw(text)]
    assert len(flawed) > 150
    assert [text for text in flawed if bash_accepts(text)] == []


def test_deep_nesting_is_unknown():
    assert find_flaw("$(" * 5000) is None
    assert find_flaw('"${a:-' * 5000) is None
