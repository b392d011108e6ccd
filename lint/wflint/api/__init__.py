"""All that a rule imports. `docs/api.md` describes it."""

from wflint.api.facts import Facts
from wflint.api.findings import Finding, Rule, Severity, has_script, rule
from wflint.effects.kinds.code import Install, UseProgram
from wflint.effects.kinds.dispatch import Dispatch
from wflint.effects.kinds.runner_files import SetOutput
from wflint.effects.kinds.transfers import Upload
from wflint.effects.kinds.waits import Wait
from wflint.effects.steps import StepRun
from wflint.expr.origins import Origin, OriginKind
from wflint.expr.values import Value
from wflint.model.text import Text
from wflint.model.workflow import Action, Definition, Field, Job, Step, Workflow
from wflint.project.suppressions import Suppression
from wflint.queries.artifacts.transfers import Transfer
from wflint.queries.caches.entries import Cache
from wflint.queries.caches.gaps import KeyGap
from wflint.queries.caches.hashes import FileHash
from wflint.queries.caches.setup import SetupCache
from wflint.queries.concurrency.collisions import Collision
from wflint.queries.concurrency.groups import Group
from wflint.queries.conditions.empties import EmptyRead
from wflint.queries.conditions.expression import Expression
from wflint.queries.conditions.gates import Gate
from wflint.queries.conditions.legs import RacingOutput
from wflint.queries.containers.builds import ImageBuild
from wflint.queries.files.filters import PathPattern
from wflint.queries.files.needs import NeededFile, NeededFolder
from wflint.queries.files.workspace import Workspace
from wflint.queries.local_actions import AbsentAction
from wflint.queries.machines.containers import StartedContainer
from wflint.queries.machines.devices import JobDevices
from wflint.queries.machines.requirements import Requirement
from wflint.queries.machines.runner_labels import RunnerLabel
from wflint.queries.machines.stack import Stack
from wflint.queries.manifests.common import uses_project_files
from wflint.queries.manifests.tasks import NamedTask
from wflint.queries.programs.faults import CommandFaults
from wflint.queries.programs.prerequisites import Prerequisite
from wflint.queries.required_checks import RequiredCheck
from wflint.queries.reusable.calls import Call
from wflint.queries.reusable.inputs import Input
from wflint.queries.scripts.failures import LostFailure
from wflint.queries.scripts.needed_variables import NeededVariable
from wflint.queries.scripts.outputs import OutputRead
from wflint.queries.scripts.shellcheck import start_shellcheck
from wflint.queries.scripts.variables import VariableRead
from wflint.queries.security.fork_code import ForkCode
from wflint.queries.security.publishing import RestoredCache
from wflint.queries.security.secret_scope import SharedSecret
from wflint.queries.security.secret_values import Secret
from wflint.queries.security.untrusted import Untrusted, Unvetted
from wflint.queries.supply.dependencies import Dependency
from wflint.queries.supply.downloads import UnsafeDownload
from wflint.queries.supply.images import UnpinnedImage
from wflint.queries.timing.timeouts import Timeout, in_words
from wflint.queries.token_use.grants import TokenGrant
from wflint.queries.token_use.needs import TokenNeed
from wflint.queries.token_use.publishing import TokenPublish
from wflint.scenarios.runs import JobRun, Reach, WorkflowRun
from wflint.source.edits import Edit, Fix
from wflint.source.file import Label, Problem, Span
from wflint.static.structure.cron import Schedule
from wflint.static.used_action import UsedAction
from wflint.wording import code, listing, nearest, plural

__all__ = [
    "AbsentAction",
    "Action",
    "Cache",
    "Call",
    "Collision",
    "CommandFaults",
    "Definition",
    "Dependency",
    "Dispatch",
    "Edit",
    "EmptyRead",
    "Expression",
    "Facts",
    "Field",
    "FileHash",
    "Finding",
    "Fix",
    "ForkCode",
    "Gate",
    "Group",
    "ImageBuild",
    "Input",
    "Install",
    "Job",
    "JobDevices",
    "JobRun",
    "KeyGap",
    "Label",
    "LostFailure",
    "NamedTask",
    "NeededFile",
    "NeededFolder",
    "NeededVariable",
    "Origin",
    "OriginKind",
    "OutputRead",
    "PathPattern",
    "Prerequisite",
    "Problem",
    "RacingOutput",
    "Reach",
    "RequiredCheck",
    "Requirement",
    "RestoredCache",
    "Rule",
    "RunnerLabel",
    "Schedule",
    "Secret",
    "SetOutput",
    "SetupCache",
    "Severity",
    "SharedSecret",
    "Span",
    "Stack",
    "StartedContainer",
    "Step",
    "StepRun",
    "Suppression",
    "Text",
    "Timeout",
    "TokenGrant",
    "TokenNeed",
    "TokenPublish",
    "Transfer",
    "UnpinnedImage",
    "UnsafeDownload",
    "Untrusted",
    "Unvetted",
    "Upload",
    "UseProgram",
    "UsedAction",
    "Value",
    "VariableRead",
    "Wait",
    "Workflow",
    "WorkflowRun",
    "Workspace",
    "code",
    "has_script",
    "in_words",
    "listing",
    "nearest",
    "plural",
    "rule",
    "start_shellcheck",
    "uses_project_files",
]
