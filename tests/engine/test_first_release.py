"""Configs, baselines and suppression comments that were written for the first release keep their meaning.

That release, commit f1fe41a, wrote `init.yml` and the baselines for `first_release/repository.txt`. Each `NAME.txt` has
the start of its concise findings under `NAME.yml`, and its exit code. None of these files may be rewritten.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from commits import commit, findings
from harness import MAIN, git, lay, wflint

STORED = Path(__file__).parent / "first_release"
CONFIGS = ("init", "every-key", "selecting")
BASELINE = ".github/wflint-baseline.json"
FINDING = re.compile(r"(?m)^(\S+?:\d+):\d+: (\w+)\[(\S+)\]")  # without the column, as a span may have been sharpened
DOWNLOAD = "      - run: iex (irm https://example.com/b.ps1)\n"


def entries(path):
    return json.loads(path.read_text(encoding="utf-8"))["entries"]


def stored(config):
    return (STORED / f"{config}.txt").read_text(encoding="utf-8")


# Later rules report what the first release could not see. The last three are what the comments hide.
RULES = {
    *(entry["rule"] for profile in ("default", "strict") for entry in entries(STORED / f"{profile}-baseline.json")),
    *(rule for config in CONFIGS for *_, rule in FINDING.findall(stored(config))),
    *("runner/retired-image", "cache/constant-key", "shell/deprecated-command"),
}
# The first now reports all its places as one, and the second leaves some to a better diagnosis.
REWORKED = {"runner/fork-code-on-self-hosted", "condition/malformed-ref"}


@pytest.fixture
def app(tmp_path):
    app = lay(tmp_path / "app", (STORED / "repository.txt").read_text(encoding="utf-8"))
    git(app, "init")
    git(tmp_path / "shared", "tag", "v1", commit(tmp_path / "shared"))
    return app


def unparked(app, profile):
    found = findings(app, "--profile", profile, "--baseline", BASELINE)
    return [(each["rule"], each["line"]) for each in found if each["rule"] in RULES]


def comparable(report):
    """A rule's own severity may change, but not one that a config sets."""
    return sorted(
        (place, rule, severity if rule.startswith("timeout/") else "")
        for place, severity, rule in FINDING.findall(report)
        if rule in RULES and rule not in REWORKED
    )


@pytest.mark.parametrize("config", CONFIGS)
def test_a_config_and_the_comments_give_the_same_findings(config, app):
    shutil.copy(STORED / f"{config}.yml", app / ".github/wflint.yml")
    shutil.copy(STORED / "default-baseline.json", app / BASELINE)
    done = wflint("--format", "concise", cwd=app)
    assert comparable(done.stdout) == comparable(stored(config))
    assert stored(config).endswith(f"exit {done.returncode}\n")


@pytest.mark.parametrize("profile", ["default", "strict"])
def test_a_baseline_parks_all_that_it_did_and_pruning_loses_no_entry(profile, app):
    before = entries(shutil.copy(STORED / f"{profile}-baseline.json", app / BASELINE))
    assert unparked(app, profile) == []
    wflint("--profile", profile, "--baseline", BASELINE, "--prune-baseline", cwd=app)
    after = entries(app / BASELINE)
    assert all("traits" in entry for entry in after)
    assert len(after) == len(before)
    assert unparked(app, profile) == []


@pytest.mark.parametrize("new", [DOWNLOAD * 2, DOWNLOAD.replace("iex (irm", "iex (iwr")], ids=["copied", "replaced"])
def test_an_entry_whose_span_has_changed_parks_only_its_own_mistake(new, app):
    shutil.copy(STORED / "strict-baseline.json", app / BASELINE)
    (app / MAIN).write_text((app / MAIN).read_text().replace(DOWNLOAD, new))
    assert [rule for rule, _ in unparked(app, "strict")] == ["pinning/piped-download"]


def test_an_entry_parks_a_better_diagnosis_of_the_same_text(app):
    (entry,) = (each for each in entries(STORED / "default-baseline.json") if "`'branch'`" in each["message"])
    (found,) = (each for each in findings(app) if "`'branch'`" in each["message"])
    assert found["rule"] != entry["rule"]
    shutil.copy(STORED / "default-baseline.json", app / BASELINE)
    assert found not in findings(app, "--baseline", BASELINE)


def test_an_entry_for_many_places_outlives_the_first_but_takes_in_no_more(app):
    def untimed(*jobs):
        text = "".join(f"  {id}: {{runs-on: ubuntu-latest, steps: [{{run: make}}]}}\n" for id in jobs)
        (app / MAIN).write_text(f"on: push\njobs:\n{text}")
        return [rule for rule, _ in unparked(app, "default") if rule == "timeout/missing"]

    stood = entries(shutil.copy(STORED / "default-baseline.json", app / BASELINE))
    (places,) = (each["places"] for each in stood if each["rule"] == "timeout/missing" and "places" in each)
    assert untimed(*"abcdefgh"[:places]) == []
    assert untimed(*"abcdefgh"[: places + 1]) == ["timeout/missing"]
