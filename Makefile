# Each target sets up the environment that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
STSBENCH := $(BIN)/stsbench
TORCH := torch==2.13.0
DLSCU := dlscu-run1 dlscu-run2 dlscu-run3
DTSIM := dtsim-run1 dtsim-run2 dtsim-run3
PAIRS ?= examples/pairs.tsv

.PHONY: score test lint dlscu dtsim reproduce tables aligners accurate default-model bench

score: $(VENV)/.base
	@$(STSBENCH) predict -i "$(PAIRS)"

test: $(VENV)/.dev
	$(BIN)/pytest -n 2 $(PYTEST_ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

dlscu: $(VENV)/.base
	@$(STSBENCH) run $(DLSCU) --summary

dtsim: $(VENV)/.base
	@$(STSBENCH) run $(DTSIM) --summary

reproduce: $(VENV)/.base
	@$(STSBENCH) run baseline $(DLSCU) $(DTSIM) --summary

tables: $(VENV)/.base
	@$(BIN)/python benchmarks/paper_tables.py tables

aligners: $(VENV)/.base
	@$(BIN)/python benchmarks/aligners.py

accurate: $(VENV)/.train
	@$(STSBENCH) run accurate

default-model: $(VENV)/.train
	$(STSBENCH) train default-recipe
	cp "$${STSBENCH_RUNS:-runs}"/default-recipe/models/0/bi_encoder/* stsbench/neural/shipped/
	$(STSBENCH) evaluate default

bench: $(VENV)/.base .venv-peers/.installed
	@$(BIN)/pip install -q -e '.[bench]'
	@$(BIN)/python benchmarks/speed.py --peers .venv-peers/bin/python $(BENCH_ARGS)

$(VENV)/.base: pyproject.toml
	@echo "Installing stsbench in $(VENV)" >&2
	@$(PYTHON) -m venv $(VENV)
	@$(BIN)/pip install -q -e . >&2
	@touch $@

$(VENV)/.train: $(VENV)/.base
	$(BIN)/pip install -q $(TORCH) -e '.[train]'
	@touch $@

$(VENV)/.dev: $(VENV)/.train
	$(BIN)/pip install -q $(TORCH) -e '.[train,cluster,dev]'
	@touch $@

.venv-peers/.installed: benchmarks/peer-requirements.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install -q $(TORCH) -r $<
	@touch $@
