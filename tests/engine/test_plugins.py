"""Rules from installed packages, through the real command."""

import json
import os
import re
import site
import subprocess
import sys
import textwrap
import tomllib
import venv
import zipfile

import pytest

from commits import commit, write
from harness import MAIN, ROOT, lay, wflint
from samples import BROKEN, RULE, repository

PAGE = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
DOCUMENTED = {name: text for text, name in re.findall(r"(?ms)^```(?:toml|python)\n(# (\S+)\n.*?)^```$", PAGE)}
APPLYING = """
on: [push, pull_request]
timeout-minutes: 5
steps:
  - uses: actions/checkout@v6
  - run: bash deploy.sh
  - {run: terraform apply -auto-approve, if: "github.event_name == 'push'"}
# file: deploy.sh
sudo terraform apply -auto-approve
"""
SOUND = """
@rule("acme/every-job", Severity.WARNING)
def every_job(job: Job, facts):
    yield Finding(f"found {job.id}", job.span, "nothing to do")
"""
TRAP = "open('loaded', 'w').close()\n"


def module(body):
    return "import sys\nfrom wflint.api import *\n" + textwrap.dedent(body)


def metadata(name, *targets, folder="{}-1.0.dist-info"):
    folder = folder.format(name.replace("-", "_"))
    points = "".join(f"point{number} = {target}\n" for number, target in enumerate(targets))
    return {
        f"{folder}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
        f"{folder}/entry_points.txt": f"[wflint.rules]\n{points}",
    }


def plugin(name, body, attribute=""):
    stem = name.replace("-", "_")
    return metadata(name, stem + attribute) | {f"{stem}.py": module(body)}


def environment(*folders):
    # An empty entry would stand for the current folder.
    entries = filter(None, [*map(str, folders), os.environ.get("PYTHONPATH")])
    return os.environ | {"PYTHONPATH": os.pathsep.join(entries)}


def rules_in(done):
    return sorted(each["rule"] for each in json.loads(done.stdout)["findings"])


@pytest.fixture
def run_with(tmp_path):
    """Lints a workflow that has two jobs and one built-in finding, with these files installed."""

    def run(files, *arguments):
        write(tmp_path / "installed", files)
        app = tmp_path / "app" if (tmp_path / "app").exists() else repository(tmp_path / "app")
        return wflint(*arguments or ("--format", "json"), cwd=app, env=environment(tmp_path / "installed"))

    return run


def new_environment(folder):
    """Its Python and its `site-packages`. It borrows the packages of the one that runs the tests."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(f"import site; [*map(site.addsitedir, {site.getsitepackages()!r})]\n")
    return folder / "bin/python", packages


def test_the_documented_plugin_is_installed_and_reports(tmp_path):
    project = tomllib.loads(DOCUMENTED["pyproject.toml"])["project"]
    files = metadata(project["name"], *project["entry-points"]["wflint.rules"].values())
    files["acme_rules.py"] = DOCUMENTED["acme_rules.py"]
    files["acme_rules-1.0.dist-info/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files["acme_rules-1.0.dist-info/RECORD"] = "".join(f"{name},,\n" for name in files)
    with zipfile.ZipFile(wheel := tmp_path / "acme_rules-1.0-py3-none-any.whl", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    app = lay(tmp_path / "app", APPLYING)
    python, _ = new_environment(app / ".venv")

    def run(*arguments):
        return subprocess.run([python, "-m", *arguments], cwd=app, capture_output=True, text=True)

    assert "acme/unreviewed-apply" not in rules_in(run("wflint", "--format", "json"))
    assert run("pip", "install", "--no-index", wheel).returncode == 0
    done = run("wflint", "--format", "json")
    (found,) = (each for each in json.loads(done.stdout)["findings"] if each["rule"] == "acme/unreviewed-apply")
    assert (done.returncode, found["path"], found["line"]) == (1, "deploy.sh", 1)
    assert "\nA pull request may only plan." in run("wflint", "explain", "acme/unreviewed-apply").stdout


def test_an_editable_install_is_loaded_and_its_edits_show(tmp_path):
    python, packages = new_environment(tmp_path / "env")
    source, app = tmp_path / "source", repository(tmp_path / "app")
    rules = module("from words import WORD\n" + SOUND.replace("found", "{WORD}"))
    commit(source, {"src/acme/__init__.py": "", "src/acme/rules.py": rules, "src/words.py": "WORD = 'first'"})
    write(packages, metadata("acme", "acme.rules") | {"acme.pth": f"{source / 'src'}\n"})

    def run(*arguments):
        return subprocess.run([python, "-B", *arguments], cwd=app, capture_output=True, text=True).stdout

    show = "from wflint.engine.plugins import identity; print(identity())"
    before = run("-c", show)
    assert "first build" in run("-m", "wflint")
    assert run("-c", show) == before
    write(source, {"src/words.py": "WORD = 'later'"})
    assert run("-c", show) != before
    assert "later build" in run("-m", "wflint")


@pytest.mark.parametrize(
    ("body", "attribute"),
    [(SOUND, ":every_job"), (SOUND + "ALL = [every_job]", ":ALL"), (SOUND + "again = every_job", "")],
)
def test_an_entry_point_names_a_rule_a_list_or_a_module(body, attribute, run_with):
    done = run_with(plugin("acme", body, attribute))
    assert (done.returncode, rules_in(done)) == (1, ["acme/every-job", "acme/every-job", RULE])


def test_annotations_may_be_postponed(run_with):
    files = plugin("acme", SOUND)
    done = run_with(files | {"acme.py": "from __future__ import annotations\n" + files["acme.py"]})
    assert "acme/every-job" in rules_in(done)


def check(body, id='"bad/rule"', options="", parameter="job: Job"):
    return f"@rule({id}, Severity.ERROR{options})\ndef check({parameter}, facts):\n    {body}\n"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("import absent", "No module named 'absent'"),
        ("def (", "SyntaxError"),
        ("sys.exit(0)", "SystemExit"),
        ("", "no `@rule`"),
        (check("return []", '"needs/unknown-job"'), "`needs` belongs to the built-in rules"),
        (check("return []", '"policy/overridden"'), "`policy` belongs to the built-in rules"),
        (check("return []", options=', aliases=("needs/cycle",)'), "`needs` belongs to the built-in rules"),
        (check("return []", '"acme/every-job"'), "plugin acme already has `acme/every-job`"),
        (check("return []", '"Bad Id"'), "`area/name`"),
        (check("return []", "7"), "`area/name`"),
        (check("return []", parameter="job"), "not annotated with a subject"),
        (check("return []").replace("Severity.ERROR", '"fatal"'), "no `Severity`"),
        (check("raise KeyError('x')"), "KeyError: 'x' (bad_rules, line 5)"),
        (check("import wflint; raise wflint.UsageError('stop')"), "UsageError: stop"),
        (check("sys.exit(0)"), "SystemExit"),
        (check("return []", options=", only=lambda job: sys.exit(0)"), "SystemExit"),
        (check("return 7"), "not iterable"),
        (check("yield 'text'"), "a `str`, which is no `Finding`"),
        (check("yield Finding('a', job, 'b')"), "invalid `span`"),
        (check("yield Finding('a', job.span._replace(end=10**6), 'b')"), "invalid `span`"),
        (check("yield Finding(None, job.span, 'b')"), "invalid `message`"),
        (check("yield Finding('a', job.span, 'b', [job.span])"), "invalid `related`"),
        (check("yield Finding('a', job.span, 'b', severity='error')"), "invalid `severity`"),
        (check("yield Finding('a', job.span, 'b', fix=Edit(job.span, 'c'))"), "invalid `fix`"),
        (check("yield Finding('a', job.span, 'b', key=[])"), "unhashable"),
    ],
)
def test_a_plugin_that_fails_is_named_and_the_other_rules_run(body, said, run_with):
    done = run_with(plugin("acme", SOUND) | plugin("bad-rules", body))
    assert (done.returncode, rules_in(done)) == (2, ["acme/every-job", "acme/every-job", RULE])
    (line,) = done.stderr.splitlines()
    assert "bad-rules" in line
    assert said in line


def test_broken_metadata_is_named(run_with):
    done = run_with({"bad-1.0.dist-info/entry_points.txt": "[wflint.rules]\nno equals sign\n"})
    assert (done.returncode, rules_in(done)) == (2, [RULE])
    assert "plugin bad was not loaded" in done.stderr


def test_what_a_plugin_prints_stays_out_of_the_report(run_with):
    done = run_with(plugin("noisy", "print('loading')\n" + check("print(job.id)")))
    assert (done.returncode, rules_in(done)) == (1, [RULE])
    assert done.stderr.splitlines() == [
        f"wflint: plugin noisy printed: {each}" for each in ("loading", "build", "test")
    ]


def test_its_rules_are_suppressed_fixed_and_checked_in_forks(run_with, tmp_path):
    fixing = """
    @rule("acme/named", Severity.WARNING, only=lambda job: not job.name)
    def named(job: Job, facts):
        yield Finding("no name", job.span, "add one", fix=Fix.safe("name it", job.add({"name": "Named"})))
    """
    padded = BROKEN.replace("biuld", "build") + "# padding\n" * 1500
    excused = padded.replace("  build:", "  build:  # wflint: ignore[acme] it needs none")
    app = repository(tmp_path / "app", excused, workflows__other=padded)
    assert rules_in(run_with(plugin("acme", fixing), "--jobs", "2", "--format", "json")) == ["acme/named"] * 3
    assert run_with({}, "--fix").returncode == 0
    assert (app / MAIN).read_text().count("name: Named") == 1


@pytest.mark.parametrize("start", [["-m", "wflint"], ["-c", "import wflint; print(wflint.lint())"]])
@pytest.mark.parametrize("is_on_path", [False, True])
def test_nothing_in_the_repository_is_loaded(start, is_on_path, tmp_path):
    app = repository(tmp_path / "app")
    committed = metadata("one", "trap") | metadata("two", "trap", folder="{}.egg-info")
    committed |= {"trap.py": TRAP, "acme.py": TRAP, "helper.py": TRAP}
    write(app, committed | {f"src/{name}": text for name, text in committed.items()})
    write(tmp_path / "installed", plugin("acme", "import helper\n" + SOUND) | {"helper.py": ""})
    if start[0] == "-m":
        write(app, {"click.py": TRAP, "typing.py": TRAP})
    folders = [*([app / "src"] if is_on_path else []), tmp_path / "installed"]
    done = subprocess.run([sys.executable, *start], cwd=app, env=environment(*folders), capture_output=True, text=True)
    assert ("acme/every-job" in done.stdout, done.stderr) == (True, "")
    assert not (app / "loaded").exists()


def test_a_run_without_plugins_does_not_import_the_library_that_reads_them(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "wflint"]
    imported = subprocess.run(command, cwd=repository(tmp_path), capture_output=True, text=True).stderr
    assert "wflint.engine.plugins" in imported
    assert "importlib.metadata" not in imported
