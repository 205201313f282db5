PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint-js bench stress installs screenshots

run: .venv/.run
	$(BIN)/tracker play ambush-at-the-ford

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto

lint-js: node_modules/.package-lock.json
	node_modules/.bin/eslint --max-warnings 0 tracker

bench: .venv/.dev
	$(BIN)/python -m benchmarks

# SHARE is the percentage of the cases to run. All of them take hours.
SHARE ?= 100
stress: .venv/.dev
	TRACKER_STRESS=$(SHARE) $(BIN)/pytest -q -n auto -m stress

# WAYS is any of wheel, sdist, git and oldest; without it, all four.
installs: .venv/.dev
	$(BIN)/python scripts/check_install.py $(WAYS)

screenshots: .venv/.dev
	$(BIN)/python -m scripts.screenshots

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/.run
