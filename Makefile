PYTHON ?= python3
BIN := .venv/bin
# The release that the tests run on.
TORCH ?= torch==2.13.0
# Where it comes from; if empty, from pip's usual index, whose Linux build brings 3 GB of CUDA packages.
NVIDIA := $(shell nvidia-smi --list-gpus 2>/dev/null | grep '^GPU')
TORCH_INDEX ?= $(if $(NVIDIA),,$(if $(filter Linux,$(shell uname)),https://download.pytorch.org/whl/cpu))

.PHONY: run test lint

run: .venv/installed
	$(BIN)/knowqa fetch --language en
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
	@echo "Installing PyTorch: $(if $(TORCH_INDEX),about 200 MB,about 3 GB with CUDA; less on other systems than Linux)."
	$(BIN)/pip install $(if $(TORCH_INDEX),--no-deps --index-url $(TORCH_INDEX)) "$(TORCH)"
	@echo "Installing the other packages. pip shows the size of each."
	$(BIN)/pip install --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[all,dev]"
	touch $@
