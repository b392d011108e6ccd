"""The labels that a job asks for: where each was written, what is wrong with it, and how to change it."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Literal, Self

from wflint.catalog.images import NearMiss, images, is_slip, near_miss
from wflint.catalog.runners import Provider, is_plain_image, provider_of, runners
from wflint.expr.values import Value
from wflint.model.workflow import Job
from wflint.queries.timing.timeouts import Timeout
from wflint.scenarios.fleet import matches_label
from wflint.scenarios.runners import Runner
from wflint.scenarios.runs import JobRun
from wflint.source.edits import Edit, Fix, render
from wflint.source.file import Label, Span
from wflint.source.nodes import Scalar, entries, items, walk
from wflint.wording import code

Fault = Literal["invalid-group", "closed-provider", "joined", "container-image", "near-miss", "undeclared"]


class RunnerLabel:
    """A known label or group of one `runner` that a job may get. `is_certain`: the job can get no other runner.

    `name` is `text` in lower case. `is_alone`: nothing else is asked of that runner.
    """

    def __init__(self, run: JobRun, runner: Runner, value: Value, is_certain: bool) -> None:
        self.job = run.job
        self.runner = runner
        self.value = value
        self.is_certain = is_certain
        self.text = value.display
        self.name = self.text.lower()
        self.is_group = value is runner.group
        self.is_alone = len(runner.labels) == 1 and runner.group is None
        self._project = run.dry_run

    @classmethod
    def each(cls, run: JobRun, _: object = None) -> list[Self]:
        def collect() -> list[Self]:
            possible = run.runner.possible
            return [
                cls(run, runner, value, len(possible) == 1)
                for runner in possible
                for value in (*runner.labels, runner.group)
                if value is not None and isinstance(value.only, (str, float)) and value.text
            ]

        return run.remember("runner labels", collect)

    @staticmethod
    def unproven(run: JobRun, _: object = None) -> list[Span]:
        """Where it asks for a runner that is not known well enough to be one of the config's `runners`."""
        globs, found = [glob.lower() for glob in run.dry_run.settings.runners], []
        for runner in run.runner.possible if run.runner.asked_at else ():
            asked = [value for value in (*runner.labels, runner.group) if value is not None]
            unknown = [value for value in asked if not value.is_known]
            # Only a `*` stands for all that a hole may be. Beside a label that is judged, others only narrow it down.
            names = {value.display.lower().replace("?", "\0\0") for value in asked}.difference(
                runners()["default_labels"]
            )
            is_judged = any("\0" not in name or fnmatchcase(name, glob) for name in names for glob in globs or [""])
            if unknown and not is_judged and not Timeout.is_up_to_caller(run, *unknown):
                found.append(runner.place_of(unknown[0]))
        return found

    @staticmethod
    def only(job: Job) -> bool:
        """False for the usual `runs-on`: the name of a hosted image that is not going away."""
        if job.runs_on is None or job.uses is not None:
            return False
        node = job.runs_on.node
        image = images().get(node.text) if isinstance(node, Scalar) else None
        return image is None or image.retires is not None

    @property
    def span(self) -> Span:
        """Where it was written: in `runs-on`, a matrix, a default or a caller."""
        return self.runner.place_of(self.value)

    @property
    def related(self) -> list[Label]:
        """The job's `runs-on`, where the label was written elsewhere."""
        runs_on = self.runner.place_of(None)
        return [] if runs_on.contains(self.span) else [runs_on.label(f"job {code(self.job.id)} runs on it")]

    @cached_property
    def fault(self) -> Fault | None:
        """The one reason why no runner may have it. What the config vouches for has none."""
        settings, name = self._project.settings, self.name
        prefix, slash, rest = name.partition("/")
        if self.is_group and slash and (not rest or "/" in rest or prefix not in runners()["group_prefixes"]):
            return "invalid-group"
        if self.runner.image or settings.accepts(name):
            return None
        if self.is_alone and self.provider and "closed" in self.provider:
            return "closed-provider"
        if any(matches_label(name, glob) for glob in (*settings.runners, *settings.known_labels)):
            return None
        providers = filter(None, (provider_of(each.lower()) for each in self.runner.names))
        has_own_syntax = any(provider.get("has_any_hardware") for provider in providers)
        if not self.is_group and not has_own_syntax and self._parts:
            return "joined"
        if self.is_alone and self._is_container_image:
            return "container-image"
        if self.near_miss and not settings.only_listed_runners:
            return "near-miss"
        is_standard = not self.is_group and (name in images() or name in runners()["default_labels"])
        return "undeclared" if settings.runners and not is_standard and not has_own_syntax else None

    @property
    def is_undeclared(self) -> bool:
        """Whether the config should list it and does not. Under `only-listed-runners` nothing else vouches for it."""
        settings, defaults = self._project.settings, runners()["default_labels"]
        if not settings.only_listed_runners:
            return self.fault == "undeclared"

        def is_listed(name: str) -> bool:
            return any(matches_label(name.lower(), glob) for glob in settings.runners)

        if self.is_group or self.name not in defaults:
            return not is_listed(self.name)
        # Such as `linux` only narrow down another label. With no other they reach any machine, and the first answers.
        names = self.runner.names
        is_narrowing = self.runner.group or any(name.lower() not in defaults or is_listed(name) for name in names)
        return not is_narrowing and self.value is self.runner.labels[0]

    @property
    def provider(self) -> Provider | None:
        """The company whose runners it asks for."""
        return provider_of(self.name)

    @property
    def near_miss(self) -> NearMiss | None:
        """The hosted image, or `self-hosted`, that it nearly spells."""
        name = self.name
        if self.is_group or name == "self-hosted":
            return None
        if re.sub(r"[-_. ]", "", name) == "selfhosted" or is_slip(name, "self-hosted"):
            return NearMiss("self-hosted", True)
        return near_miss(name) if self.is_alone else None

    @property
    def names_hosted_image(self) -> bool:
        """Whether it is the name of one of GitHub's images, and the config gives it to no machine of one's own."""
        settings = self._project.settings
        declared = () if settings.only_listed_runners else settings.runners
        is_own = any(matches_label(self.name, glob) for glob in (*declared, *settings.known_labels))
        return self.name in images() and not is_own and not settings.accepts(self.name)

    @property
    def states(self) -> dict[str, str]:
        """What it says of the machine's `os`, `arch` and hosted `image`. On one's own, an image's name is a system."""
        if image := images().get(self.name):
            is_own = self.runner.is_self_hosted or self.runner.group is not None
            return {"os": image.os} if is_own else {"os": image.os, "arch": image.arch, "image": image.label}
        # `arm` and `x86` are often put on 64-bit machines as well.
        return {} if self.name in ("arm", "x86") else runners()["default_labels"].get(self.name, {})

    @property
    def _parts(self) -> list[str]:
        """The labels in a string that holds several; none if it is one."""
        text = self.text.strip()
        parts = re.findall(r"""[^\s,\[\]"']+""", text)
        is_standard = any(part.lower() == "self-hosted" or part.lower() in images() for part in parts)
        is_list = text.startswith("[") and text.endswith("]")
        return parts if is_list or (len(parts) > 1 and ("," in text or is_standard)) else []

    @property
    def _is_container_image(self) -> bool:
        """A `/` alone proves nothing, as a label may hold one."""
        name = self.name
        if name.startswith("docker://") or (":" in name and is_plain_image(name)):
            return True
        match = re.fullmatch(r"([\w.-]+)(?:/[\w.-]+)+(:[\w.-]+)?(@sha256:\w+)?", name)
        if match is None or self.provider:
            return False
        owner = match[1]
        if match[2] or match[3] or re.search(r"\.(io|com|dev|aws)$", owner) or owner in runners()["image_namespaces"]:
            return True
        containers = (job.container for job in self.job.workflow.all_jobs)
        return any(each and each.image and each.image.text.lower().startswith(f"{owner}/") for each in containers)

    @property
    def as_list(self) -> str:
        """The labels that are joined in it, as a YAML list."""
        return render(self._parts)

    def split(self) -> Fix | None:
        """A fix that writes `as_list`, where the label is all of `runs-on`."""
        node = self.job.runs_on.node if self.job.runs_on else None
        if isinstance(node, Scalar) and node.text == self.text and node.style in ("", "'", '"'):
            return Fix.unsafe("make it a list", Edit(node.span, self.as_list))
        return None

    def advise(self, successor: str | None) -> str:
        """The help for an image that is going away."""
        matrix = self.job.matrix.node if self.job.matrix else None
        axes = (entry.value for entry in entries(matrix) if entry.value.span.contains(self.span))
        if any(isinstance(cell, Scalar) and cell.text == successor for axis in axes for cell in items(axis)):
            return f"remove it, as the matrix has {code(successor or '')} already"
        return f"move to {code(successor or '')}"

    def replace(self, new: str | None) -> Fix | None:
        """A fix that asks for another label, also in each `include`, `exclude` and comparison that names this one."""
        span = self.span
        if new is None or span.text != self.text:
            return None
        home = self._project.repository.definition(span.file.path)
        job = next((job for job in (self.job, *home.all_jobs) if job.node.span.contains(span)), None)
        if job is not None and job.runs_on is not None and job.runs_on.node.span.contains(span):
            return Fix.unsafe(f"run on {code(new)}", Edit(span, new))
        settings = [job.node.get("strategy"), job.node.get("with")] if job else [home.node.get("on")]
        cells = [node for root in settings if root for _, _, node in walk(root) if isinstance(node, Scalar)]
        others = {cell.text.lower() for cell in cells} - {self.name}
        if new in others or any(name in images() and images()[name].successor == new for name in others):
            return None  # the matrix would hold one label twice
        spans = [span, *(cell.span_of(0, len(cell.text)) for cell in cells if cell.text.lower() == self.name)]
        for field in job.fields if job else home.fields:
            spans += _quoted(field.text.scalar, self.text)
        return Fix.unsafe(f"run on {code(new)}", *(Edit(each, new) for each in dict.fromkeys(spans)))


def _quoted(scalar: Scalar, text: str) -> Iterator[Span]:
    for match in re.finditer(rf"""(?<=['"]){re.escape(text)}(?=['"])""", scalar.text, re.IGNORECASE):
        yield scalar.span_of(*match.span())
