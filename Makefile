PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
VSCODE := editors/vscode

# Without cached bytecode, every run would compile all the rules anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: lint test check docs vsix vscode-check vscode-e2e

# Lint the repository at REPO, or this one.
lint: $(VENV)/.installed
	$(BIN)/wflint $(REPO)

# The tests run the real ShellCheck: the one on PATH, or else the one that the `shellcheck` extra installs.
test: $(VENV)/.dev
	command -v shellcheck >/dev/null || test -x $(BIN)/shellcheck || $(BIN)/pip install -q -e '.[shellcheck]'
	PATH="$$PATH:$(abspath $(BIN))" $(BIN)/pytest -q -n auto $(TESTS)

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python scripts/catalog_files.py --check
	$(BIN)/python scripts/catalog_schema.py --check
	$(BIN)/python scripts/rule_pages.py --check
	$(BIN)/python scripts/readme_picture.py --check
	$(BIN)/wflint --profile default

docs: $(VENV)/.installed
	$(BIN)/python scripts/catalog_files.py
	$(BIN)/python scripts/catalog_schema.py
	$(BIN)/python scripts/rule_pages.py
	$(BIN)/python scripts/house_page.py
	$(BIN)/python scripts/readme_picture.py

# Only the VS Code extension needs Node.js and npm.
vsix: $(VSCODE)/node_modules/.installed
	cp LICENSE $(VSCODE)
	cd $(VSCODE) && npm run --silent package

vscode-check: $(VSCODE)/node_modules/.installed
	cd $(VSCODE) && npm run --silent check

# Needs code-server and chromium on PATH.
vscode-e2e: vsix $(VENV)/.dev
	cd $(VSCODE) && WFLINT="$(abspath $(BIN))/wflint" npm run --silent e2e

$(VSCODE)/node_modules/.installed: $(VSCODE)/package.json
	cd $(VSCODE) && npm install
	touch $@

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/.dev: $(VENV)/.installed
	$(BIN)/pip install -q -e '.[dev]'
	touch $@
