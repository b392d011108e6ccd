"""Rules that users write in the config. `docs/house-rules.md` describes them."""

from wflint.engine.house.compiling import compile_rule

__all__ = ["compile_rule"]
