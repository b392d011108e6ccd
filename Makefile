PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: lint test check docs

# Lint the repository at REPO, or this one.
lint: $(VENV)/.installed
	$(BIN)/wflint $(REPO)

test: $(VENV)/.dev
	$(BIN)/pytest -q -n auto

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python scripts/rule_pages.py --check
	$(BIN)/wflint --profile default

docs: $(VENV)/.installed
	$(BIN)/python scripts/rule_pages.py

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/.dev: $(VENV)/.installed
	$(BIN)/pip install -q -e '.[dev]'
	touch $@
