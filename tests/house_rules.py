"""Lint an example with one house rule."""

import json

from harness import lint_example, reported_text

CHECKOUT = "- uses: actions/checkout@v5\n"


def config(**keys):
    body = {key.removesuffix("_"): value for key, value in keys.items()}
    return "# file: .github/wflint.yml\nrules:\n  house/mine: " + json.dumps(body) + "\n"


def findings(folder, text, kind, require, **keys):
    return lint_example(folder, text.rstrip() + "\n" + config(for_=kind, require=require, **keys), select=["house"])


def places(folder, text, kind, require, **keys):
    return [reported_text(each.location) for each in findings(folder, text, kind, require, **keys)]
