"""The config in force for one repository: its files, merged, with the flags laid over them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wflint.engine.config.effective import Config as Config
from wflint.engine.config.effective import Mandate
from wflint.engine.config.layers import Layer, problems_of, refuse_broken, with_bases
from wflint.engine.config.merging import choose_afresh, clones_in, merged
from wflint.engine.config.stack import Stack
from wflint.engine.migration import PeerConfig
from wflint.engine.ruleset import RuleSet
from wflint.project.repository import Repository
from wflint.source.file import Problem, SourceFile
from wflint.wording import code, listing

CONFIG_FILES = (".github/wflint.yml", ".github/wflint.yaml")
# The flags that hold for enforced rules too. They say what is at hand, and what the exit code is for.
_FLAGS_OF_THE_RUN = ("online", "online-timeout", "cache", "working-trees", "fail-on")


def load_config(
    repository: Repository, given: Path | None, flags: Mapping[str, Any], siblings: Mapping[str, str]
) -> Config:
    """Raises UsageError. `flags` uses the file's key names, and absolute paths."""
    file = SourceFile.read(given) if given else next(filter(None, map(repository.read, CONFIG_FILES)), None)
    stack = Stack(repository, file, None if given else repository, flags, siblings)
    refuse_broken(stack.layers)

    def clones(values: Mapping[str, Any]) -> tuple[dict[str, str], list[str]]:
        return clones_in(values.get("repositories", {}) | flags.get("repositories", {}), repository.root, siblings)

    def mandate(layer: Layer) -> Mandate:
        layers = with_bases([layer])
        rules = stack.rules_of(layers)
        values = merged((each.values for each in layers), rules)
        values |= {key: flags[key] for key in _FLAGS_OF_THE_RUN if key in flags} | {"repositories": clones(values)[0]}
        values |= {tool: True for tool in ("shellcheck", "pyflakes") if flags.get(tool)}
        own = Config(values, rules, layers, PeerConfig(None))
        return Mandate(layer, own, _enforced(layer.values["enforce"], own))

    mandates: list[Mandate] = []
    for each in (mandate(layer) for layer in stack.layers if layer.values.get("enforce")):
        # A gate imposes its own copy of the policy that the repository extends.
        if not any((each.ids, each.config.values) == (other.ids, other.config.values) for other in mandates):
            mandates.append(each)
    peers, rules = PeerConfig(repository), _with_enforced(stack.rules, mandates)
    values = peers.values | merged((layer.values for layer in stack.layers), rules)
    if "baseline" in values:
        values["baseline"] = str(repository.root / values["baseline"])
    for each in reversed(mandates):
        for id in each.ids.intersection(each.config.values.get("rules", ())):
            values["rules"] = values["rules"] | {id: each.config.values["rules"][id]}
    at_hand, missing = clones(values)
    values["ignore"] = [*values.get("ignore", []), *(id for _, ids in peers.disabled for id in ids)]
    choose_afresh(values, flags, rules)
    joined = {"ignore": [*values["ignore"], *flags.get("ignore", [])], "repositories": at_hand}
    config = Config({**values, **flags, **joined}, rules, stack.layers, peers, mandates)
    config.notices = [*([] if file else peers.notices), *stack.notices, *missing, *_about_flags(config, flags)]
    config.faults = stack.faults
    return config


def _enforced(names: list[str], own: Config) -> frozenset[str]:
    """An area leaves out the rules that the file ignores, and the strict ones that it does not turn on."""
    by_id = own.rules.expand(name for name in names if "/" in name)
    usual = own.rules.in_profile("strict" if "strict" in names else "default")
    usual -= own.rules.expand(own.values.get("ignore", ()))
    return by_id | (own.rules.expand(names) & (own.chosen | usual))


def _with_enforced(rules: RuleSet, mandates: list[Mandate]) -> RuleSet:
    """An enforced house rule keeps its first definition."""
    if not mandates:
        return rules
    from wflint.engine.overrides import overridden

    kept = [rule for each in reversed(mandates) for id, rule in each.config.rules.added.items() if id in each.ids]
    return RuleSet([*rules.added.values(), *kept, overridden])


def _about_flags(config: Config, flags: Mapping[str, Any]) -> list[str]:
    notices = []
    for mandate in config.mandates:
        left_out = {"ignore": mandate.ids & config.rules.expand(flags.get("ignore", ()))}
        left_out["select"] = mandate.ids - config.rules.expand(flags["select"]) if "select" in flags else frozenset()
        notices += [
            f"{code(f'--{flag}')} cannot leave out {listing(sorted(ids), limit=3)}, which {mandate.name} enforces"
            for flag, ids in left_out.items()
            if ids
        ]
    if flags.get("policy") and not config.mandates:
        notices.append("the policy has no `enforce`, so the repository's config can override all of it")
    return notices


def config_problems(
    file: SourceFile, repository: Repository, flags: Mapping[str, Any] = {}, siblings: Mapping[str, str] = {}
) -> list[Problem]:
    """All that is wrong with a config, each at a place in `file`, which may be unsaved.

    A problem in a file that it extends stands at its `extends`, with the real place as related.
    """
    layers = Stack(repository, file, repository, {**flags, "policy": None}, siblings).layers
    extends, problems = layers[-1].entry("extends"), []
    for each in problems_of(layers):
        if extends and each.span.file is not file:
            message = f"in {each.span.file.path.name}, line {each.span.line}: {each.message}"
            each = Problem(each.kind, extends.value.span, message, each.help, (each.span.label("is here"),))
        problems.append(each)
    return problems
