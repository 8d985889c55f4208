PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

.PHONY: lab test test-all

lab: .venv/installed
	$(BIN)/jupyter lab --notebook-dir=. notebooks/00_start_here.ipynb

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -m "not slow"
	$(BIN)/pytest --nbval-lax --nbval-current-env notebooks

test-all: .venv/installed
	$(BIN)/pytest -m slow

# torch goes first, or another package would choose its version.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install torch==2.13.0
	$(BIN)/pip install --editable ".[dev]"
	touch $@
