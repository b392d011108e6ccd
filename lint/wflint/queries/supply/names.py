"""Names of actions that are one slip of the hand away from a popular one."""

from functools import cache, lru_cache

from wflint.catalog import github, private
from wflint.catalog.entries import action_names
from wflint.catalog.releases import has_table, tabled_repositories


@cache
def _popular() -> list[str]:
    names = {*tabled_repositories(), *action_names(), *github.actions()["also_popular"]}
    return sorted({"/".join(name.replace("+", "/").split("/")[:2]) for name in names})


def _is_one_slip(written: str, meant: str) -> bool:
    """A character dropped, added or changed, or two neighbours swapped."""
    if abs(len(written) - len(meant)) > 1 or written == meant:
        return False
    at = next((i for i, pair in enumerate(zip(written, meant, strict=False)) if pair[0] != pair[1]), None)
    if at is None:
        return True
    ours, theirs = written[at:], meant[at:]
    is_swap = ours[:2] == theirs[1::-1] and ours[2:] == theirs[2:]
    return is_swap or ours[1:] in (theirs, theirs[1:]) or ours == theirs[1:]


@lru_cache(maxsize=4096)
def resembled(repository: str) -> str | None:
    """The popular `owner/name` that this one is easily mistaken for."""
    if has_table(repository) or repository in _popular():
        return None
    if any(f"{name}/".startswith(f"{repository}/") for name in private.in_use.actions):
        return None  # the config vouches for it
    glanced = repository.replace("rn", "m").replace("vv", "w")
    return next((name for name in _popular() if _is_one_slip(repository, name) or glanced == name), None)
