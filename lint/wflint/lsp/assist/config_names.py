"""Where the config names rules."""

from wflint.source.nodes import KeyPath


def names_rules(path: KeyPath) -> bool:
    """Whether the value at this path is a rule's id or an area."""
    match path:
        case ("select" | "ignore" | "enforce", int()) | ("per-file-ignores", str(), int()):
            return True
    return False
