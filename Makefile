PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
PYTEST = OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto -q
# The tests start hundreds of processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE
BENCHMARKS ?= $(basename $(notdir $(shell grep -l '__main__' benchmarks/*.py)))

TORCH := torch==2.13.0
# The tests that cover more, or anything at all, once PyTorch and CatBoost are there.
DEEP_TESTS := cscbench/methods/deep docs/how-to/deep.md tests/test_docs.py::test_the_reference_is_the_codes
DEEP_TESTS += 'tests/test_docs.py::test_the_examples_run[deep.md]'
DEEP_TESTS += tests/methods/multilabel/test_thresholds.py tests/methods/deep tests/model/test_round_trip.py
DEEP_TESTS += tests/model/test_stored_models.py tests/learners/test_catboost.py
# The tests that depend most on the versions of pandas and scikit-learn.
LIBRARY_TESTS := tests/analysis tests/data tests/learners tests/methods/auto
LIBRARY_TESTS += tests/methods/test_contract.py tests/model/test_stored_models.py
NEWEST_PYTHON ?= python3.12

.PHONY: demo test test-slow test-deep test-newest test-full lint reproduce pages docs bench

demo: $(VENV)/installed
	$(BIN)/cscbench run --algo csovo --cost absolute
	$(BIN)/cscbench compare

test: $(VENV)/installed-dev
	$(PYTEST) -m 'not slow and not full'

test-slow: $(VENV)/installed-dev
	$(PYTEST) -m 'slow and not full'

test-deep: $(VENV)/installed-deep
	$(PYTEST) $(DEEP_TESTS)
	$(PYTEST) -m 'deep and not full' tests/methods/test_contract.py

# With no pinned versions. NEWEST_TESTS= runs all those of `make test`.
NEWEST_TESTS ?= $(LIBRARY_TESTS)
test-newest: BIN := $(VENV)-newest/bin
test-newest:
	$(NEWEST_PYTHON) -m venv $(VENV)-newest
	$(BIN)/python -m pip install --quiet --upgrade --editable ".[cluster]" grimp hypothesis pytest pytest-xdist
	$(PYTEST) -m 'not slow and not full' $(NEWEST_TESTS)

# Adds the long forms, and ten times as many examples for each property.
test-full: $(VENV)/installed-deep
	HYPOTHESIS_PROFILE=full $(PYTEST) -m ''

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reproduce: $(VENV)/installed
	$(BIN)/cscbench reproduce --quick

# Draws the pages in results/ again from the scores there.
pages: $(VENV)/installed
	$(BIN)/cscbench reproduce --no-fit --out results > /dev/null
	$(BIN)/cscbench reproduce results/follow-ups/*.yaml --no-fit --out results/follow-ups > /dev/null

# Writes the reference pages from the code, and builds the manual in build/site.
docs: $(VENV)/installed-deep
	$(INSTALL) --editable '.[docs]'
	$(BIN)/python -m tools.reference
	$(BIN)/mkdocs build --strict

# Runs them all, on an otherwise idle machine, and fails if any misses its target.
bench: $(VENV)/installed-deep
	@missed=0; for name in $(BENCHMARKS); do \
		echo; echo "## $$name"; $(BIN)/python -m benchmarks.$$name || missed=1; \
	done; exit $$missed

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(INSTALL) --editable '.[dev]'
	$(INSTALL) --editable '.[peers]' || echo "The peers did not install: their tests will be skipped."
	touch $@

$(VENV)/installed-deep: $(VENV)/installed-dev
	$(INSTALL) $(TORCH) catboost
	touch $@
