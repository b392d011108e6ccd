"""All the config files that bear on one repository, with the rules that they can name."""

from collections.abc import Iterable, Mapping
from typing import Any

from wflint.engine import registry
from wflint.engine.config.layers import Layer, with_bases
from wflint.engine.plugins import installed
from wflint.engine.ruleset import RuleSet
from wflint.project.repository import Repository
from wflint.source.file import Problem, SourceFile
from wflint.source.nodes import Scalar
from wflint.wording import code


class Stack:
    """`layers` has the weakest first: the policy, if the flags name one, then `file`, each after what it extends.

    `tree` is the revision that `file` was read from, or None for the disk. `faults` name the plugins that failed.
    Raises UsageError only for a policy that is not there; all else that is wrong is in the layers' `problems`.
    """

    def __init__(
        self,
        repository: Repository,
        file: SourceFile | None,
        tree: Repository | None,
        flags: Mapping[str, Any],
        siblings: Mapping[str, str],
    ) -> None:
        self.notices: list[str] = []
        tops = [Layer(file)] if file else []
        if flags.get("policy") or (tops and "extends" in tops[0].values):
            from wflint.engine.config.extending import Extender

            extender = Extender(repository, flags, siblings)
            # The policy is read first, so that the repository has no say in what it extends.
            policies = [extender.policy(flags["policy"])] if flags.get("policy") else []
            for top in tops:
                top.bases += policies
                extender.extend(top, tree)
            tops = tops or policies
            self.notices = extender.notices
        self.layers = with_bases(tops)
        self._plugins, self.faults = installed()
        self.rules = self.rules_of(self.layers)
        # A file that could not be read, or a plugin that failed, may have had the rules that others name.
        if not any(layer.problems for layer in self.layers):
            for layer in self.layers:
                self._check_names(layer)

    def rules_of(self, layers: Iterable[Layer]) -> RuleSet:
        return RuleSet([*self._plugins, *(rule for layer in layers for rule in layer.rules.values())])

    def _check_names(self, layer: Layer) -> None:
        self._check_selectors(layer, layer.selectors(), self.rules)
        if enforced := layer.texts("enforce"):
            self._check_selectors(layer, enforced, self.rules_of(with_bases([layer])))
        taken = {rule.id for rule in self._plugins}
        for key in (entry.key for entry in layer.entries("rules") if entry.key.text in taken):
            message = f"an installed plugin has a rule {code(key.text)} already"
            layer.problems.append(Problem("invalid-value", key.span, message, "give this one another id"))

    def _check_selectors(self, layer: Layer, names: Iterable[Scalar], rules: RuleSet) -> None:
        for name in names:
            may_have_failed = self.faults and name.text.partition("/")[0] not in registry.AREAS
            if not may_have_failed and (complaint := rules.complaint_about(name.text)):
                layer.problems.append(Problem("invalid-value", name.span, complaint, ""))
