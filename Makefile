PYTHON ?= python3
BIN := .venv/bin
# The release that the tests run on.
TORCH ?= torch==2.13.0

.PHONY: run test lint

run: .venv/installed
	$(BIN)/knowqa add --memory sample --replace examples/handbook.md
	$(BIN)/knowqa chat --memory sample \
		--ask "How much does membership cost?" \
		--ask "Why is PVC forbidden?" \
		--ask "How do I book the laser cutter?" \
		--ask "Who won the World Cup?"

test: .venv/installed-dev
	$(BIN)/knowqa fetch
	$(BIN)/pytest -q -rs $(PYTEST_OPTIONS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "$(TORCH)"
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[all,dev]"
	touch $@
