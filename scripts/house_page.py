"""Write the tables of properties and functions into docs/house-rules.md. With `--check`, only compare."""

import re
import sys
from pathlib import Path

from wflint.engine.house.properties import FUNCTIONS, PROPERTIES, Property
from wflint.wording import listing

PAGE = Path(__file__).parent.parent / "docs/house-rules.md"
_MAX_CHOICES = 12  # more are GitHub's events or scopes


def _row(each: Property) -> str:
    choices = each.choices() if each.choices else ()
    values = f" Values: {listing(choices, 'and', _MAX_CHOICES)}." if 0 < len(choices) <= _MAX_CHOICES else ""
    meaning = each.meaning.replace("|", "\\|")
    return f"| `{each.name}` | {each.type} | {meaning}{values} |\n"


def with_tables(page: str) -> str:
    tables = {
        "Property": "".join(map(_row, PROPERTIES.values())),
        "Function": "".join(f"| `{signature}` | {meaning} |\n" for signature, meaning in FUNCTIONS.items()),
    }
    return re.sub(r"(?m)^(\| (Property|Function) \|.*\n\|-.*\n)(?:\|.*\n)*", lambda m: m[1] + tables[m[2]], page)


if __name__ == "__main__":
    old = PAGE.read_text(encoding="utf-8")
    if "--check" not in sys.argv:
        PAGE.write_text(with_tables(old), encoding="utf-8")
    elif with_tables(old) != old:
        sys.exit(f"{PAGE.name} is out of date; run scripts/house_page.py")
