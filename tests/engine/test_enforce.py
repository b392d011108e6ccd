"""No way round `enforce`: the finding stays, the run fails, and the attempt is reported where it was made."""

import json
import os
import re
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from commits import commit, findings, job, workflow, write
from harness import MAIN, ROOT, lint_path, reported_text, wflint
from samples import BROKEN, CLEAN
from wflint import UsageError, lint

CONFIG = ".github/wflint.yml"
EXTENDS = "extends: ../../org/wflint.yml\n"
HOUSE, PIN, OVERRIDDEN = "house/short-gpu-jobs", "pinning/unpinned-action", "policy/overridden"
RULE = f"""\
rules:
  {HOUSE}:
    for: job
    where: job.accelerator == 'nvidia'
    require: job.timeout-minutes <= 30
    message: GPU jobs get half an hour
    severity: error
"""
POLICY = f"enforce: [house, {PIN}]\n{RULE}"
STEP = "uses: other/tool@v1"
BAD = workflow(job("train", STEP, runner="gpu-a100", keys=["timeout-minutes: 90"]))
GOOD = workflow(job("train", runner="gpu-a100"))


def lay(folder, config="", files=None, policy=POLICY, text=BAD):
    write(folder, {"org/wflint.yml": policy})
    return write(folder / "app", {MAIN: text, CONFIG: config, **(files or {})})


def refused(found):
    return sorted((each.repository_path, reported_text(each.location)) for each in found if each.rule == OVERRIDDEN)


def enforced(found):
    return sorted((each.rule, each.severity) for each in found if each.rule in (HOUSE, PIN))


BOTH = [(HOUSE, "error"), (PIN, "warning")]
ZIZMOR = ".github/zizmor.yml"


def in_config(config, text=None):
    return config, {}, [(CONFIG, text or config)]


def in_file(name, content, text):
    return "", {name: content}, [(name, text)]


ATTEMPTS = {
    "ignore an id": in_config(f"ignore: [{HOUSE}]", HOUSE),
    "ignore an area": in_config("ignore: [pinning]", "pinning"),
    "ignore a profile": in_config("ignore: [strict]", "strict"),
    "ignore in a file": in_config("per-file-ignores: {ci.yml: [house]}", "house"),
    "select others": in_config("select: [syntax]"),
    "lower": in_config("severity: {house: note}", "house: note"),
    "exclude": in_config("exclude: [docs, .github]", ".github"),
    "min-severity": in_config("min-severity: error"),
    "fail-on": in_config("fail-on: never"),
    "redefine": in_config(RULE.replace("30", "300"), HOUSE),
    "trust the action": in_config("trusted-actions: ['*']", "trusted-actions"),
    "deny the GPU": in_config("secrets: [A]\nrunners: {gpu-*: {accelerator: none}}", "runners"),
    "comment": in_file(MAIN, BAD.replace(STEP, f"{STEP}  # wflint: ignore[pinning] ours"), "pinning"),
    "comment on the file": in_file(MAIN, f"# wflint: ignore-file[{HOUSE}, policy] ours\n{BAD}", HOUSE),
    "zizmor's comment": in_file(
        MAIN, BAD.replace(STEP, f"{STEP}  # zizmor: ignore[unpinned-uses]"), "# zizmor: ignore[unpinned-uses]"
    ),
    "zizmor disables": in_file(ZIZMOR, "rules: {unpinned-uses: {disable: true}}", "unpinned-uses"),
    "zizmor ignores": in_file(ZIZMOR, "rules: {unpinned-uses: {ignore: [ci.yml]}}", "ci.yml"),
    "zizmor trusts": in_file(ZIZMOR, "rules: {unpinned-uses: {config: {policies: {'*': any}}}}", "policies"),
    "generated header": in_file(MAIN, f"# DO NOT EDIT\n{BAD}", "# DO NOT EDIT"),
    "generated attribute": in_file(".gitattributes", "*.yml linguist-generated", "*.yml linguist-generated"),
}


@pytest.mark.parametrize("name", ATTEMPTS)
@pytest.mark.parametrize("is_imposed", [False, True], ids=["extends", "--policy"])
def test_attempts(tmp_path, name, is_imposed):
    config, files, places = ATTEMPTS[name]
    app = lay(tmp_path, ("" if is_imposed else EXTENDS) + config, files)
    found = lint_path(app, **({"policy": str(tmp_path / "org/wflint.yml")} if is_imposed else {}))
    assert enforced(found) == BOTH
    assert all(each.must_fail for each in found if each.rule in (HOUSE, PIN))
    assert refused(found) == places


@pytest.mark.parametrize("name", sorted(ATTEMPTS.keys() - {"fail-on"}))
def test_each_attempt_works_where_nothing_is_enforced(tmp_path, name):
    config, files, _ = ATTEMPTS[name]
    found = lint_path(lay(tmp_path, EXTENDS + config, files, f"select: [default, {PIN}]\n{RULE}"))
    assert enforced(found) != BOTH
    assert refused(found) == []


LISTED = "enforce: [runner/undeclared-label]\nonly-listed-runners: true\nrunners: {ubuntu-latest: {}}"
CAPPED = "enforce: [timeout]\ntimeouts: {accelerator: 30}\nrequire-provable-timeouts: true"
REASONS = "enforce: [style/unexplained-suppression]\nrequire-suppression-reasons: true"
FROM_VARS = BAD.replace("90", "${{ fromJSON(vars.LIMIT) }}")


@pytest.mark.parametrize(
    ("policy", "config", "text", "rule"),
    [
        (LISTED, "runners: {'*': {}}", BAD, "runner/undeclared-label"),
        (LISTED, "only-listed-runners: false", BAD.replace("gpu-a100", "macos-15"), "runner/undeclared-label"),
        (CAPPED, "timeouts: {accelerator: 300}", BAD, "timeout/over-configured-maximum"),
        (CAPPED, "require-provable-timeouts: false", FROM_VARS, "timeout/over-configured-maximum"),
        (
            REASONS,
            "require-suppression-reasons: false",
            f"# wflint: ignore[needs]\n{BAD}",
            "style/unexplained-suppression",
        ),
        ("enforce: [pinning]\nallowed-actions: [a/*]", "allowed-actions: ['*']", BAD, "pinning/forbidden-action"),
        ("enforce: [syntax]", "accept: [colour]", f"colour: red\n{BAD}", "syntax/unknown-key"),
        ("enforce: [pinning]\nprofile: strict", "profile: default", BAD, PIN),
    ],
)
def test_loosened_settings(tmp_path, policy, config, text, rule):
    found = lint_path(lay(tmp_path, EXTENDS + config, policy=policy, text=text))
    assert rule in {each.rule for each in found}
    assert {text.partition(":")[0] for _, text in refused(found)} == {config.partition(":")[0]}
    unenforced = lay(tmp_path, EXTENDS + config, policy=policy.partition("\n")[2], text=text)
    assert rule not in {each.rule for each in lint_path(unenforced)}


def test_a_catalog_entry_cannot_blind_a_rule(tmp_path):
    entry = "catalog: {programs: {shipit: {%s}}}\n"
    rule = "rules: {house/no-curl: {for: command, where: command.program == 'curl', require: false}}\n"
    policy, text = "enforce: [house]\n" + rule + entry % "launches: {}", workflow(job("a", "run: shipit curl x"))
    found = lint_path(lay(tmp_path, EXTENDS + entry % "", policy=policy, text=text))
    assert "house/no-curl" in {each.rule for each in found}
    assert refused(found) == [(CONFIG, "catalog")]


def test_what_hides_nothing_is_free_but_naming_the_rule_is_not(tmp_path):
    free = "exclude: [vendor]\nfail-on: never\nignore: [pinning]\ntrusted-actions: [a/*]\nseverity: {pinning: error}\n"
    assert lint_path(lay(tmp_path, EXTENDS + free + RULE, text=GOOD)) == []
    found = lint_path(lay(tmp_path, f"{EXTENDS}ignore: [{PIN}]\nseverity: {{house: warning}}", text=GOOD))
    assert refused(found) == [(CONFIG, "house: warning"), (CONFIG, PIN)]
    assert {each.severity for each in found} == {"error"}


def test_the_default_profile_is_no_attempt_on_a_rule_that_enforce_turns_on(tmp_path):
    found = lint_path(lay(tmp_path, EXTENDS + "profile: default"))
    assert (enforced(found), refused(found)) == (BOTH, [])


def test_a_repository_may_tighten(tmp_path):
    config = f"{EXTENDS}runners: {{big: {{accelerator: nvidia}}}}\nseverity: {{{PIN}: error}}"
    found = lint_path(lay(tmp_path, config, text="# wflint: ignore-file[house]\n" + BAD.replace("gpu-a100", "big")))
    assert enforced(found) == [(HOUSE, "error"), (PIN, "error")]
    assert refused(found) == [(MAIN, "house")]


def test_the_enforcing_config_grants_exceptions(tmp_path):
    found = lint_path(lay(tmp_path, EXTENDS, policy=POLICY + "per-file-ignores: {ci.yml: [house]}\n"))
    assert (enforced(found), refused(found)) == ([(PIN, "warning")], [])


def test_an_area_binds_neither_strict_rules_nor_those_of_the_repository(tmp_path):
    own = "rules: {house/own: {for: job, require: false}}\nignore: [house/own]\n"
    found = lint_path(lay(tmp_path, EXTENDS + own, policy=f"select: [needs]\nenforce: [house, pinning]\n{RULE}"))
    assert (enforced(found), refused(found)) == ([(HOUSE, "error")], [])
    assert "house/own" not in {each.rule for each in found}


def test_only_known_rules_can_be_enforced(tmp_path):
    with pytest.raises(UsageError, match=r"org/wflint.yml:1:11: `house` is no rule or area"):
        lint_path(lay(tmp_path, EXTENDS + RULE, policy="enforce: [house]"))


@pytest.mark.parametrize("order", ["[lax.yml, ../../org/wflint.yml]", "[../../org/wflint.yml, lax.yml]"])
def test_another_base_cannot_enforce_a_weaker_rule_in_its_place(tmp_path, order):
    lax = f"enforce: [house]\nfail-on: never\n{RULE.replace('30', '300')}"
    found = lint_path(lay(tmp_path, f"extends: {order}", {".github/lax.yml": lax}))
    assert enforced(found) == BOTH
    assert all(each.must_fail for each in found if each.rule == HOUSE)
    assert (".github/lax.yml", HOUSE) in refused(found)


def test_a_finding_does_not_give_way_to_one_that_can_be_suppressed(tmp_path):
    text = workflow(job("a", f"{STEP}  # wflint: ignore[pinning/forbidden-action]"))
    found = lint_path(lay(tmp_path, EXTENDS + "forbidden-actions: [other/*]", text=text))
    assert enforced(found) == [(PIN, "warning")]


def test_a_comment_in_a_called_script(tmp_path):
    policy = "enforce: [house]\nrules: {house/no-curl: {for: command, require: command.program != 'curl'}}"
    text = workflow(job("a", "uses: actions/checkout@v7", "run: bash get.sh"))
    found = lint_path(lay(tmp_path, EXTENDS, {"get.sh": "curl x  # wflint: ignore[house]\n"}, policy, text))
    assert [each.repository_path for each in found if each.rule == "house/no-curl"] == ["get.sh"]
    assert refused(found) == [("get.sh", "house")]


def test_an_unreadable_file_does_not_pass_in_silence(tmp_path):
    assert refused(lint_path(lay(tmp_path, EXTENDS, text="on: [push\n"))) == []
    assert refused(lint_path(lay(tmp_path, EXTENDS + "ignore: [syntax]", text="on: [push\n"))) == [(MAIN, "on: [push")]


def test_flags(tmp_path):
    app = lay(tmp_path, EXTENDS + "fail-on: never")
    done = wflint("--ignore", "house", "--select", "syntax", "--min-severity", "error", cwd=app)
    assert done.returncode == 1
    assert f"error[{HOUSE}]" in done.stdout and f"warning[{PIN}]" in done.stdout
    assert f"`--ignore` cannot leave out `{HOUSE}`, which ../org/wflint.yml enforces" in done.stderr
    assert wflint("--fail-on", "never", cwd=app).returncode == 0


def test_a_baseline_parks_nothing_that_is_enforced(tmp_path):
    app = lay(tmp_path, EXTENDS + "baseline: parked.json", policy=f"select: [default, {PIN}]\n{RULE}")
    wflint("--write-baseline", "parked.json", cwd=app)
    assert findings(app) == []
    write(tmp_path, {"org/wflint.yml": f"select: [default, {PIN}]\nenforce: [house]\n{RULE}"})
    found = findings(app)
    assert [(each["rule"], each["path"]) for each in found] == [(HOUSE, MAIN), (OVERRIDDEN, "parked.json")]
    assert HOUSE in (app / "parked.json").read_text().splitlines()[found[1]["line"] - 1]
    assert "It cannot hold 1 finding" in wflint("--write-baseline", "parked.json", cwd=app).stdout
    assert HOUSE not in (app / "parked.json").read_text()
    assert [(each["rule"], each["enforced_by"]) for each in findings(app)] == [(HOUSE, "../org/wflint.yml")]


def test_a_gate_judges_only_the_change(tmp_path):
    app, gate = lay(tmp_path, "ignore: [house]"), ("--policy", "../org/wflint.yml", "--since", "HEAD")
    commit(app)
    write(app, {MAIN: f"name: CI\n{BAD}"})
    assert findings(app, *gate) == []
    other = workflow(job("more", runner="gpu-h100", keys=["timeout-minutes: 45"]))
    write(app, {".github/workflows/new.yml": other, CONFIG: "ignore: [house]\nrunners: {gpu-*: {accelerator: none}}"})
    assert sorted((each["rule"], each["path"]) for each in findings(app, *gate)) == [
        (HOUSE, ".github/workflows/new.yml"),
        (OVERRIDDEN, CONFIG),
    ]


def test_the_repository_has_no_say_in_what_the_policy_is(tmp_path):
    fake = {"acme/org/wflint.yml": "", "fake/wflint.yml": ""}
    app = lay(tmp_path, "repositories: {acme/org: fake}", fake)
    write(tmp_path, {"gate.yml": "extends: acme/org/wflint.yml"})
    for policy in ("acme/org/wflint.yml", "../gate.yml"):
        assert HOUSE in {each["rule"] for each in findings(app, "--policy", policy, "--repo", "acme/org=../org")}
    assert wflint("--policy", "../gate.yml", cwd=app).returncode == 2


@pytest.mark.parametrize("newer", ["", "secrets: [A]\n"])
def test_a_gate_beside_another_copy_of_its_policy(tmp_path, newer):
    policy = POLICY + "per-file-ignores: {ci.yml: [house]}\n"
    write(tmp_path, {"gate.yml": policy + newer})
    found = lint_path(lay(tmp_path, EXTENDS, policy=policy), policy=str(tmp_path / "gate.yml"))
    assert (enforced(found), refused(found)) == ([(PIN, "warning")], [])


def test_sarif_describes_an_attempt_and_links_to_nothing_outside(tmp_path):
    done = wflint("--format", "sarif", cwd=lay(tmp_path, EXTENDS + "ignore: [house]"))
    (run,) = json.loads(done.stdout)["runs"]
    (result,) = (each for each in run["results"] if each["ruleId"] == OVERRIDDEN)
    assert "enforced" in run["tool"]["driver"]["rules"][result["ruleIndex"]]["shortDescription"]["text"]
    assert '"uri": "..' not in done.stdout


def test_fixing_other_rules_leaves_the_enforced_ones_alone(tmp_path):
    app = lay(tmp_path, EXTENDS + "ignore: [needs]", policy="enforce: [needs/unknown-job]", text=BROKEN)
    wflint("--fix", "--unsafe-fixes", "--select", "cache", cwd=app)
    assert (app / MAIN).read_text() == BROKEN
    wflint("--fix", "--unsafe-fixes", cwd=app)
    assert (app / MAIN).read_text() == CLEAN


def test_the_documented_gate(tmp_path):
    """The action's own step, with the inputs and the policy that the manual shows."""
    *_, policy, gate = re.findall(r"(?ms)^```yaml\n(.*?)^```$", (ROOT / "docs/policy.md").read_text())
    read = YAML(typ="safe").load
    action, given = read(ROOT / "action.yml"), read(gate)["jobs"]["policy"]["steps"][-1]["with"]
    inputs = {f"${{{{ inputs.{name} }}}}": given.get(name, "") for name in action["inputs"]}
    variables = {name: inputs[value] for name, value in action["runs"]["steps"][-1]["env"].items()}
    variables |= {name: str(tmp_path / name) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_EVENT_PATH")}
    variables |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_EVENT_NAME": "merge_group"}
    commit(tmp_path / "shared", {CONFIG: policy})
    base = commit(tmp_path / "app", {".github/workflows/old.yml": BAD})
    write(tmp_path, {"GITHUB_EVENT_PATH": json.dumps({"merge_group": {"base_sha": base}})})

    def run_gate(files):
        commit(tmp_path / "app", files)
        command = [sys.executable, "-m", "wflint.cli.action"]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | variables, capture_output=True, text=True)
        return done.returncode, set(re.findall(r"title=wflint ([^:]+)::", done.stdout))

    assert run_gate({MAIN: GOOD}) == (0, set())
    code, reported = run_gate({MAIN: BAD, CONFIG: "exclude: [.github]\nfail-on: never"})
    assert (code, reported >= {HOUSE, PIN, OVERRIDDEN}) == (1, True)


def test_the_library_imposes_a_policy(tmp_path):
    root = lay(tmp_path, "ignore: [pinning/unpinned-action]\n")
    assert enforced(lint(root)) == []
    found = lint(root, policy=tmp_path / "org/wflint.yml")
    assert (enforced(found), refused(found)) == (BOTH, [(CONFIG, PIN)])


def test_the_rule_about_attempts_is_explained_anywhere_and_cannot_be_ignored(tmp_path):
    done = wflint("explain", OVERRIDDEN, cwd=lay(tmp_path))
    assert (done.returncode, done.stdout.partition("\n")[0]) == (0, f"# {OVERRIDDEN}")
    done = wflint(cwd=lay(tmp_path, f"ignore: [{OVERRIDDEN}]\n"))
    assert done.returncode == 2
    assert "comes with `enforce`" in done.stderr
