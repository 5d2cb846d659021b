VENV := .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready
CORES ?= $(shell getconf _NPROCESSORS_ONLN)
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
export PATH := $(CURDIR)/$(BIN):$(PATH)

SUPPORTED := import sys, venv, ensurepip; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11 python; do \
	$$name -c '$(SUPPORTED)' 2>/dev/null && echo $$name && break; done)

.PHONY: demo setup test test-all lint test-slurm lock

demo: $(READY)
	$(BIN)/glove-bench run demo --cores $(CORES)

setup: $(READY)

test: lint
	$(PYTEST) -m "not slow"

test-all: lint demo
	$(PYTEST)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow baselines benchmarks
	$(BIN)/mypy

test-slurm: $(READY)
	bash tests/workflow/slurm_demo.sh

# Needs uv. The lock holds versions only, so it works with any package index.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-annotate --no-header \
		--quiet -o requirements.lock

$(READY): pyproject.toml requirements.lock
	@test -n "$(PYTHON)" || { echo "error: no Python 3.11, 3.12 or 3.13 with its venv module was found." \
		"Install one, or name it: make PYTHON=/path/to/python3.12" >&2; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --no-compile -r requirements.lock
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation -e .
	$(BIN)/python -m compileall -q -j0 -x '/tests/' $(VENV)/lib glove_core baselines benchmarks
	@echo "Compiling the kernels for this processor"
	@$(BIN)/glove fit LICENSE -o $(VENV)/check.txt --min-count 1 --dim 2 --iterations 1 2>$(VENV)/check.log \
		|| { cat $(VENV)/check.log >&2; exit 1; }
	@touch $@
