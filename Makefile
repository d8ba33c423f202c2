# Each target sets up what it needs in .venv. To choose the interpreter: make demo PYTHON=python3.12
PYTHON ?= python3
VENV := .venv
PEERS := .venv-peers
LOWEST := .venv-lowest
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable
SETUP := $(BIN)/entails setup --conda-forge
MAIN_JOB := tests/cli/test_check.py tests/encoder tests/index tests/readers tests/resources/test_hub.py tests/web/test_app.py

.PHONY: demo test lowest lint format bench reproduce clean

demo: $(VENV)/.installed
	$(BIN)/entails check examples/ferry --answer examples/answer.txt
	$(SETUP)
	$(BIN)/entails senses "I went to the bank to deposit money."
	$(BIN)/entails similarity car bicycle

test: $(VENV)/.installed-dev
	$(SETUP)
	$(BIN)/python -m pytest

# The main job again, with each dependency at the lowest version that pyproject.toml allows and that has a wheel.
lowest: $(VENV)/.installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --only-binary :all: --extra serve \
		pyproject.toml >$(LOWEST)/resolved.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/resolved.txt --editable '.[dev]'
	$(LOWEST)/bin/python -m pytest $(MAIN_JOB)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

format: $(VENV)/.installed-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# Needs Linux, and up to an hour on 2 cores. For part of it, or the public sets: make bench ARGS="check --data DIR"
bench: $(VENV)/.installed-dev $(PEERS)/.installed
	$(SETUP)
	$(BIN)/python -m benchmarks.speed --peers $(PEERS)/bin/python $(ARGS)

# Needs Apertium, with its English-Spanish pair.
reproduce: $(VENV)/.installed-dev
	$(SETUP)
	$(BIN)/python -m benchmarks.reproduce

clean:
	rm -rf $(VENV) $(PEERS) $(LOWEST) build dist .hypothesis .mypy_cache .pytest_cache .ruff_cache

# A stamp is written last, so that an interrupted step runs again.
$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "entails needs Python 3.11 or newer, and '$(PYTHON)' is older or missing." >&2; \
		echo "Install one and name it, as in: make $(or $(MAKECMDGOALS),demo) PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv --clear $(VENV)
	@touch $@

$(VENV)/.installed: $(VENV)/.created pyproject.toml
	$(INSTALL) .
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.created pyproject.toml
	$(INSTALL) '.[dev]'
	@touch $(VENV)/.installed $@

$(PEERS)/.installed: $(VENV)/.created benchmarks/peers/requirements.txt
	$(PYTHON) -m venv --clear $(PEERS)
	$(PEERS)/bin/python -m pip install --quiet --disable-pip-version-check --requirement benchmarks/peers/requirements.txt
	@touch $@
