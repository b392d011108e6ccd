"""The rules: `<area>/<name>.py` is the rule `area/name`, and its docstring is its manual page."""
