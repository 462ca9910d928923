PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint schema parity damage audit benchmark

$(BIN)/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q grader
	touch $@

$(BIN)/.installed-dev: $(BIN)/.installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

demo: $(BIN)/.installed
	$(BIN)/grader demo --out out

test: $(BIN)/.installed-dev
	.ci/install-tools
	$(BIN)/pytest -n auto --dist worksteal

lint: $(BIN)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

schema: $(BIN)/.installed
	$(BIN)/python -c "import json, msgspec, grader.api; print(json.dumps(msgspec.json.schema(grader.api.Result), indent=1))" > docs/result.schema.json

parity: $(BIN)/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal tests/parity.py

damage: $(BIN)/.installed-dev
	$(BIN)/python tests/damage.py 200

audit: $(BIN)/.installed
	$(BIN)/grader audit hand --html out/audit-hand.html
	$(BIN)/grader audit games --html out/audit-games.html

benchmark: $(BIN)/.installed-dev
	$(BIN)/python tests/benchmark.py
