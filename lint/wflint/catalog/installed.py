"""What hosted images and well-known container images have installed."""

import re
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import NamedTuple, TypedDict, cast

from wflint_schemas import catalog_file, table


class HostedImage(TypedDict):
    labels: list[str]
    has: str  # of the add-ons, apart by spaces


class HostedImages(TypedDict):
    source: str
    add_ons: dict[str, str]  # programs apart by spaces, by the language whose packages bring them
    images: list[HostedImage]


class ContainerImage(TypedDict):
    names: list[str]  # globs of `name:tag`
    lacks: list[str]
    uses_apt: bool


class Installed(TypedDict):
    source: str
    containers: list[ContainerImage]  # the first that matches holds
    managed_python: list[str]  # globs of the labels and images whose Python refuses packages
    pip_allowed: list[str]  # of those, the ones whose `pip.conf` lifts that for pip
    named_as_package: list[str]  # programs that come only with a system package of their name
    comes_with: dict[str, str]  # the program whose installation brings another
    inert_programs: list[str]  # they may write files, but install no program
    inert_actions: list[str]  # globs of those that prepare nothing but what their name and inputs say
    history_words: list[str]  # in an action or a command that may fetch, commit or tag


def installed() -> Installed:
    return cast(Installed, table("installed"))


def _hosted() -> HostedImages:
    return cast(HostedImages, catalog_file("generated/images/hosted"))


@cache
def add_ons() -> dict[str, str]:
    """The programs that some machine is known to lack, each with the language whose packages bring it, or ''."""
    basics = dict.fromkeys((name for image in installed()["containers"] for name in image["lacks"]), "")
    return basics | {name: manager for manager, names in _hosted()["add_ons"].items() for name in names.split()}


def matches(name: str, globs: list[str]) -> bool:
    return any(fnmatchcase(name, each) for each in globs)


class System(NamedTuple):
    """What a command finds where it runs. `name` is a hosted label or a container's image."""

    name: str
    lacks: frozenset[str]
    uses_apt: bool
    is_container: bool

    def refuses_packages(self, is_pip: bool) -> bool:
        """Whether its own Python is marked as externally managed, and that holds for this installer."""
        known = installed()
        return matches(self.name, known["managed_python"]) and not (is_pip and matches(self.name, known["pip_allowed"]))


@lru_cache(maxsize=4096)
def hosted_system(label: str) -> System | None:
    image = next((each for each in _hosted()["images"] if label in each["labels"]), None)
    if image is None:
        return None
    lacks = frozenset(" ".join(_hosted()["add_ons"].values()).split()).difference(image["has"].split())
    return System(label, lacks, label.startswith("ubuntu"), is_container=False)


@lru_cache(maxsize=256)
def container_system(image: str) -> System | None:
    name = re.sub(r"^(docker://)?(docker\.io/)?(library/)?|@.*", "", image)
    name += "" if ":" in name else ":latest"
    known = next((each for each in installed()["containers"] if matches(name, each["names"])), None)
    return System(name, frozenset(known["lacks"]), known["uses_apt"], True) if known and "?" not in name else None
