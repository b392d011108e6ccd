"""What identifies a finding. Baselines and code scanning store it, so what goes in must never change."""

from hashlib import sha256


def identity(rule: str, path: str, keys: list[str], text: str) -> str:
    """From the rule, the file, the keys above and the reported text: nothing that moves with the lines."""
    return "\0".join([rule, path, *keys, " ".join(text.strip().partition("\n")[0].split())])


def fingerprint(identity: str, number: int) -> str:
    """`number` counts the findings with this identity, from 1."""
    return sha256(f"{identity}\0{number}".encode(errors="replace")).hexdigest()[:20]
