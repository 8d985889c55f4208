PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

# This lesson runs at the papers' own sizes, so nbval gets a small copy of it.
LONG := 11_replication

.PHONY: lab test test-all

lab: .venv/installed
	$(BIN)/jupyter lab --allow-root --notebook-dir=. notebooks/00_start_here.ipynb

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -m "not slow"
	mkdir -p build
	$(BIN)/papermill --prepare-only notebooks/$(LONG).ipynb build/$(LONG).ipynb \
		--parameters_file tests/lessons/small/$(LONG).yaml
	$(BIN)/pytest --nbval-lax --nbval-current-env --nbval-kernel-startup-timeout=300 \
		notebooks --ignore notebooks/$(LONG).ipynb build/$(LONG).ipynb

test-all: .venv/installed
	$(BIN)/pytest -m slow

# torch goes first, or another package would choose its version.
.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("ilmkit needs Python 3.11 or newer. Name one, as in: make lab PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install torch==2.13.0
	$(BIN)/pip install --editable ".[dev]"
	touch $@
