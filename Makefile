PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-all test-quick lint schema parity damage audit benchmark benchmark-marking windows newest lowest

$(BIN)/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q grader
	touch $@

$(BIN)/.installed-dev: $(BIN)/.installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

$(BIN)/uv: | $(BIN)/.installed
	$(BIN)/pip install --quiet uv

demo: $(BIN)/.installed
	$(BIN)/grader demo --out out

test: $(BIN)/.installed-dev
	.ci/install-tools
	$(BIN)/pytest -n auto --dist worksteal -m "not thorough"

test-all: $(BIN)/.installed-dev
	.ci/install-tools
	$(BIN)/pytest -n auto --dist worksteal

QUICK := conformance damaged_inputs declarations downloads draft fingerprints formats gradebooks intake notebooks \
	repair styles times

test-quick: $(BIN)/.installed-dev
	.ci/install-tools
	$(BIN)/pytest -n auto --dist worksteal $(foreach name,$(QUICK),$(wildcard tests/test_$(name).py tests/*/test_$(name).py))

lint: $(BIN)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

schema: $(BIN)/.installed
	$(BIN)/python -c "import json, msgspec, grader.api; print(json.dumps(msgspec.json.schema(grader.api.Result), indent=1))" > docs/result.schema.json

# An example is too small to keep every core busy, so those run side by side.
parity: $(BIN)/.installed-dev
	.ci/install-tools
	$(BIN)/pytest -n auto --dist worksteal tests/parity.py::test_an_example
	$(BIN)/pytest --durations 2 tests/parity.py::test_a_built_in_assignment

damage: $(BIN)/.installed-dev
	$(BIN)/python tests/damage.py 200

audit: $(BIN)/.installed
	$(BIN)/grader audit hand --html out/audit-hand.html
	$(BIN)/grader audit games --html out/audit-games.html
	$(BIN)/grader audit docs/examples/week
	$(BIN)/grader audit docs/examples/vote

benchmark: $(BIN)/.installed-dev
	$(BIN)/python tests/benchmark.py

benchmark-marking: $(BIN)/.installed-dev
	$(BIN)/python tests/benchmark_marking.py

# Other people's machines. `make newest TESTS=tests` runs the whole suite there, and so does `make lowest TESTS=tests`.
TESTS ?= tests/cli/test_machines.py tests/sandbox/test_confinement.py tests/test_formats.py

windows: $(BIN)/.installed $(BIN)/uv
	.ci/install-windows
	$(BIN)/pytest tests/windows.py

newest: $(BIN)/uv
	.ci/from-conda .venv/newest-python python
	$(BIN)/uv venv --quiet --clear --seed --python .venv/newest-python/bin/python .venv/newest
	$(BIN)/uv pip install --quiet --python .venv/newest --editable ".[dev]"
	.venv/newest/bin/pytest $(TESTS)

# The second install adds the tools for testing, which have no lower bounds, and keeps what the first one chose.
lowest: $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct --editable ".[dask]"
	$(BIN)/uv pip install --quiet --python .venv/lowest --editable ".[dev]"
	.venv/lowest/bin/pytest $(TESTS)
