"""Acting with credentials: a token for GitHub, an OIDC token, or a login to a registry."""

import re
from collections.abc import Iterator
from typing import Self

from wflint.catalog.entries import EffectEntry
from wflint.catalog.token_needs import token_needs
from wflint.effects.effect import Effect, Fact, operand
from wflint.effects.frames import Invocation
from wflint.effects.resolved import Listed, Resolved
from wflint.effects.resolver import may_have
from wflint.effects.steps import StepRun
from wflint.model.text import Text
from wflint.model.workflow import Step
from wflint.project.project import Project, analysis
from wflint.source.file import Span

OIDC = "id-token"


class Login(Effect):
    """The job signs in to a registry or a service. Without `registry` that is Docker Hub, or is not said."""

    registry = operand()
    password = operand()


class UseToken(Effect):
    """Something is done that takes a write scope, if it is done with the job's token.

    In place of `needs`, an entry may select the `endpoint` of a REST call, with its `method` and `body`, or the
    JavaScript whose `calls` of Octokit decide.
    """

    needs = Fact[list[str]]([])  # scopes that must all be `write`; `a|b` means either
    token = Fact[list[str]]([])  # the inputs and `$VARIABLES` that replace the job's token
    fallback = Fact[list[str]]([])  # variables with other credentials, which a machine of one's own may hold as well
    through = Fact("")  # 'git' or 'registry', where an earlier checkout or login supplies the credentials
    image = operand()  # what an action pushes
    purpose = Fact("")  # for messages, such as "creates a release"
    calls = operand()  # JavaScript, whose calls of GitHub's API say what it needs
    endpoint = operand()  # of the API, which with `method` or a `body` says what it needs
    method = operand()
    body = operand()
    free_on = Fact("")  # an event on which GitHub allows it without the scope
    only_warns = Fact(False)  # without the scope it logs an error, and its step passes
    suits_forks = Fact(False)  # GitHub allows it from a fork's pull request, or it is skipped there

    @classmethod
    def only(cls, step: Step) -> bool:
        has_oidc = step.run is not None and token_needs()["oidc_variable"] in step.run.text
        return has_oidc or may_have(step, cls.__name__) or any(_of_env(step))

    @classmethod
    def each(cls, run: StepRun, _: object = None) -> list[Self]:
        listed = _uses(run.job_run.dry_run, run.step, run.resolved)
        return [effect for each in listed if (effect := cls(run, *each)).applies is not False] if listed else []

    @property
    def reason(self) -> str:
        """For messages: its `purpose`, or else what it is run as."""
        return self.purpose or f"writes with `{self.title}`"

    @property
    def name_span(self) -> Span:
        span: Span | None = self.listed.get("span")
        return span or super().name_span


@analysis
def _uses(_: Project, step: Step, resolved: Resolved) -> list[Listed]:
    found: list[Listed] = []
    for entry, invocation in resolved.effects.get(UseToken.__name__, ()):
        if "calls" in entry:
            found += _of_javascript(entry, step.inputs.get(entry["calls"]))
        elif "endpoint" not in entry:
            found.append(Listed(entry, invocation))
        elif invocation and (need := _of_endpoint(entry, invocation)):
            found.append(Listed({"needs": [need]}, invocation))
    name = token_needs()["oidc_variable"]
    oidc = {"needs": [OIDC], "purpose": "asks for an OIDC token", "may": True, "suits_forks": True}
    for frame in resolved.frames:
        reads = frame.script.variables if frame.script and name in frame.script.text else ()
        spans = (frame.text.span_of(read) for read in reads if read.name == name and not read.operator)
        found += [Listed(oidc | {"span": span}, None) for span in spans]
    return [*found, *_of_env(step)]


def _of_env(step: Step) -> Iterator[Listed]:
    """Whatever runs the publisher, a variable on the step says what it will be asked to do."""
    for name, text in step.env.items():
        if text.text == "true" and (entry := token_needs()["variables"].get(name.upper())):
            yield Listed({**entry, "span": text.key_span}, None)


def _of_javascript(entry: EffectEntry, code: Text | None) -> Iterator[Listed]:
    if code is None:
        return
    # The code around a call may catch its failure, or never reach it.
    shared = {
        "may": re.search(r"\b(catch|if|getOctokit)\b", code.text) is not None,
        "suits_forks": "catch" in code.text or "fork" in code.text,
    }
    for call in re.finditer(r"(?m)^(?![ \t]*//).*?\b(?:github\.(?:rest\.)?|(?=core\.))(\w+\.\w+)\(", code.text):
        if need := token_needs()["methods"].get(call[1]):
            own = {"needs": [need], "purpose": f"calls `{call[1]}`", "span": code.scalar.span_of(*call.span(1))}
            yield Listed({**shared, **own, "token": [] if need == OIDC else entry["token"]}, None)


def _of_endpoint(entry: EffectEntry, call: Invocation) -> str | None:
    """The scope for a REST call that changes something in a repository."""
    methods = call.select(entry["method"])
    if (methods[0].literal or "GET").upper() == "GET" if methods else not call.select(entry["body"]):
        return None
    endpoints = token_needs()["endpoints"]
    for word in call.select(entry["endpoint"]):
        path = "".join(getattr(part, "text", "?") for part in word.parts)
        if match := re.fullmatch(r"/?repos/(?:\?|[^/]+/[^/]+)/([a-z-]+)(/[a-z-]+)?.*", path):
            return endpoints.get(match[1] + (match[2] or "")) or endpoints.get(match[1])
    return None
