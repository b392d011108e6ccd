"""The cache folder itself: damaged, unusable, shared, full or planted, it changes no result and gives nothing away."""

import json
import os
import resource
import subprocess
import sys

import pytest

from caching import run
from commits import CHECKOUT, commit, job, workflow, write
from harness import MAIN, git, wflint
from samples import BROKEN
from wflint.engine.cache.entry import Entry
from wflint.project import user_cache
from wflint.project.user_cache import UserCache
from wflint.readings import Readings

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def app(tmp_path, cache):
    commit(tmp_path / "app", {MAIN: BROKEN})
    return tmp_path / "app"


def entries(cache):
    return sorted(cache.glob("wflint/*/*"))


def forge(path):
    """Make an entry say that all is well, as one who knows the format would."""
    stored = json.loads(path.read_bytes()[32:])
    stored[-1][:2] = [["forged\n", None, "text"]], 0
    data = json.dumps(stored).encode()
    path.write_bytes(user_cache._digest(path.name, data) + data)


def as_link(path):
    path.symlink_to(path.rename(path.parent.parent / "elsewhere"))


def of_another_user(path):
    if os.geteuid():
        pytest.skip("only root can give a file away")
    os.chown(path, 12345, 12345)


DAMAGE = {
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "emptied": lambda path: path.write_bytes(b""),
    "altered": lambda path: path.write_bytes(path.read_bytes().replace(b"forged", b"forget")),
    "a folder": lambda path: (path.unlink(), path.mkdir()),
    "a pipe": lambda path: (path.unlink(), os.mkfifo(path)),
    "a link": as_link,
    "writable by others": lambda path: path.chmod(0o666),
    "of another user": of_another_user,
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_an_entry_that_is_damaged_or_not_ours_is_not_used(app, cache, damage):
    right = run(app).result
    (path,) = entries(cache)
    assert path.stat().st_mode & 0o777 == 0o600
    forge(path)
    assert run(app).result[1] == "forged\n"
    damage(path)
    assert run(app).result == right


@pytest.mark.parametrize("stored", [b"", b"{}", b"[1,2,3,4]", b'["",[[["system","true"]],""],[[[1]],""],1]', b"\xff"])
def test_an_entry_of_another_format_is_a_miss(cache, stored):
    UserCache("results").write("key", stored)
    assert (len(entries(cache)), Entry("key").recall()) == (1, None)


def test_a_folder_that_cannot_be_written_or_is_full(app, cache):
    right = wflint("--no-cache", cwd=app)
    assert not cache.exists()
    full = wflint(cwd=app, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert entries(cache) == []
    blocked = wflint(cwd=app, env=os.environ | {"XDG_CACHE_HOME": os.devnull})
    assert len({(each.returncode, each.stdout, each.stderr) for each in (right, full, blocked)}) == 1


def test_no_cache_does_not_read(app, cache):
    right = run(app).result
    forge(entries(cache)[0])
    assert run(app, "--no-cache").result == right


def test_runs_at_the_same_time(app, cache):
    start = [sys.executable, "-m", "wflint"]
    running = [subprocess.Popen(start, cwd=app, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    reports = {each.communicate()[0] for each in running}
    after = run(app)
    assert (reports, after.is_hit, len(entries(cache))) == ({after.result[1]}, True, 1)


@pytest.mark.parametrize("place", ["checkout", "link in the checkout", "plain folder"])
def test_a_cache_that_comes_with_what_is_linted_is_not_used(app, cache, tmp_path, place):
    folder, arguments = (write(tmp_path / "loose", {"a.yml": BROKEN}), ["."]) if place == "plain folder" else (app, [])
    right = run(folder, *arguments).result
    forge(entries(cache)[0])
    assert run(folder, *arguments).result[1] == "forged\n"
    if place == "checkout":
        git(app, "config", "core.excludesFile", write(tmp_path, {"ignore": ".cache"}) / "ignore")
    elif place == "link in the checkout":
        write(app, {".git/info/exclude": ".cache"})
    # Neither kind of name is listed, so the forged entry would still fit.
    planted = folder / ("node_modules" if place == "plain folder" else ".cache")
    planted.symlink_to(cache) if place == "link in the checkout" else cache.rename(planted)
    assert run(folder, *arguments, XDG_CACHE_HOME=planted).result == right


def test_its_size_is_bounded_and_the_oldest_go_first(cache, monkeypatch):
    monkeypatch.setattr(user_cache, "MAX_PART_BYTES", 1000)
    monkeypatch.setattr(user_cache, "MAX_PART_ENTRIES", 3)
    for number in range(200):
        UserCache("small").write(str(number), b"a")
        UserCache("large").write(str(number), b"a" * 600)
    UserCache("huge").write("0", b"a" * 1000)
    assert [len(list(cache.glob(f"wflint/{name}/*"))) for name in ("small", "large", "huge")] == [48, 16, 0]
    assert (UserCache("large").read("0"), UserCache("large").read("199")) == (None, b"a" * 600)


@pytest.mark.parametrize("arguments", [[], ["--staged"], ["--format=sarif", ".", "../other"]])
@pytest.mark.parametrize("is_in_a_path", [False, True])
def test_it_holds_no_credential(app, cache, tmp_path, arguments, is_in_a_path):
    commit(tmp_path / "other", {MAIN: BROKEN})
    git(app, "remote", "add", "origin", "https://user:0rigin-passw0rd@example.com/acme/app")
    container = "container: {image: 'acme/app:1', credentials: {username: a, password: hunt3r-passw0rd}}"
    steps = [CHECKOUT, f"run: deploy {TOKEN} ${{{{ github.nope }}}}", *["run: bash ci/hunt3r-passw0rd"] * is_in_a_path]
    git(write(app, {MAIN: workflow(job("a", *steps, keys=[container]))}), "add", "-A")
    code, report, _ = run(app, *arguments).result
    assert code == 1 and ("***" in report or "--format=sarif" in arguments)
    stored = b"".join(path.read_bytes() for path in entries(cache))
    assert b"passw0rd" not in stored and TOKEN[4:20].encode() not in stored
    assert is_in_a_path or b"workflows" in stored


def test_a_comment_that_quotes_a_credential_is_not_kept(app, cache):
    write(app, {MAIN: workflow(job("a", f"{{run: 'print({TOKEN})', shell: python}}"))})
    assert "undefined name" in run(app, "--pyflakes").result[1]
    assert entries(cache) and not any(TOKEN[4:20].encode() in path.read_bytes() for path in entries(cache))


def test_any_text_comes_back_as_it_was(cache):
    Entry("key").keep(Readings(), text := "é \ud83d\ude00 \udcff \0")
    assert Entry("key").recall() == text
