BIN := .venv/bin
INSTALLED := .venv/installed
CORES ?= all
DATA_DIR ?= resources
KALDI ?= .kaldi
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: study test test-slow lint benchmark

study: $(INSTALLED)
	$(BIN)/snakemake --cores $(CORES)

test: $(INSTALLED)
	$(BIN)/pytest -m "not slow" --numprocesses 2 --dist loadfile

test-slow: $(INSTALLED)
	$(BIN)/pytest -m slow --numprocesses 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy src
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

benchmark: $(INSTALLED) $(KALDI)
	$(BIN)/python -m benchmarks.against_kaldi --kaldi "$(KALDI)" --data-dir "$(DATA_DIR)"

$(INSTALLED): pyproject.toml
	python3 -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

$(KALDI):
	micromamba create --yes --quiet --prefix "$(abspath $@)" --file envs/kaldi.yaml
