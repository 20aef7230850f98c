# Every target is a thin call of `parlour`. ARGS passes further arguments to it.

PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
PARLOUR := $(BIN)/parlour
INSTALLED := .venv/installed
DEVELOPING := .venv/developing
# The kernels' folders are listed too, since deleting a file changes only its folder.
BUILD := pyproject.toml $(wildcard setup.py) $(shell find shared services -name __pycache__ -prune \
	-o \( -name src -o -name binding -o -name '*.[ch]' \) -print 2>/dev/null)
GAME ?= guillotine
DATA ?= ../shared/data

# Tests start hundreds of processes, and each would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.DEFAULT_GOAL := help
.PHONY: $(shell sed -n 's/^\([a-z -]*\):.*/\1/p' Makefile)

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "make %-15s %s\n", $$1, $$2}'

install: $(INSTALLED) ## Set up .venv

demo: $(INSTALLED) ## Run a short tournament of every game; needs no server
	@$(PARLOUR) demo

play: $(INSTALLED) ## Have bots play: GAME=dominoes ARGS="--bot mybot.py"
	@$(PARLOUR) play $(GAME) $(ARGS)

bot: $(INSTALLED) ## Write, check or run a bot: ARGS="new mybot.py"
	@$(PARLOUR) bot $(ARGS)

verify replay backup restore: $(INSTALLED)
	@$(PARLOUR) $@ "$(FILE)" $(ARGS)
verify: ## Check records: FILE=games.jsonl
replay: ## Show a record: FILE=games.jsonl
backup: ## Save a hall: FILE=hall.backup
restore: ## Bring it back: FILE=hall.backup

up: $(INSTALLED) ## Start a hall as local processes, first installing RabbitMQ and Redis if need be
	@$(PARLOUR) up --install $(ARGS)

down status doctor logs web game account table leaderboard records tournament compare tarot poker: $(INSTALLED)
	@$(PARLOUR) $@ $(ARGS)
down: ## Stop it, and keep its data
status: ## Show its processes
doctor: ## Check this machine and its hall
logs: ## Show their logs
web: ## Print a link that signs a browser in
game: ## Write or check a game: ARGS="new kuhn"
account: ## Manage accounts: ARGS="add alice bob"
table: ## Manage tables: ARGS="create guillotine"
leaderboard: ## Show the ratings: ARGS=tarot
records: ## Get finished games: ARGS=export
tournament: ## Run a tournament: ARGS="run class.toml"
compare: ## Say which of two bots is stronger: ARGS="a.py b.py --game tarot"
tarot: ## Score a deal of Tarot: ARGS="score --help"
poker: ## Evaluate hands: ARGS="equity AhKh QsQd"

compose-up: $(INSTALLED) ## Start a hall in containers
	@$(PARLOUR) compose up $(ARGS)

compose-down: $(INSTALLED) ## Stop them, and keep their volumes
	@$(PARLOUR) compose down $(ARGS)

test: $(DEVELOPING) ## Run the tests, first installing the programs that they need
	$(BIN)/python -m tests.support.programs
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

test-long: $(DEVELOPING) ## Run the slow tests, then the services' tests on the other RabbitMQ
	$(BIN)/python -m tests.support.programs
	$(BIN)/pytest -n 2 -m long $(ARGS)
	other="$$($(BIN)/python -m tests.support.programs other-rabbitmq)" && \
		PARLOUR_RABBITMQ="$$other" $(BIN)/pytest -n 2 tests/integration

test-containers: $(DEVELOPING) ## As root: run the compose stack on Podman, and a hall on several hosts
	$(BIN)/python -m tests.containers $(ARGS)

test-windows: $(DEVELOPING) ## Run a student's commands on Windows Python under Wine
	$(BIN)/python -m tests.windows $(ARGS)

conformance: $(DEVELOPING) ## Replay the outside records in DATA=DIR
	PARLOUR_DATA="$(DATA)" $(BIN)/pytest -m '' tests/conformance $(ARGS)

bench: $(DEVELOPING) ## Run the benchmarks beside their peers; ARGS names some
	$(BIN)/pip install --quiet --editable '.[bench]'
	$(BIN)/python -m tests.support.programs
	$(BIN)/python -m tests.benchmarks $(ARGS)

chaos: $(DEVELOPING) ## Play every game at 100 tables while every process is killed and frozen
	$(BIN)/python -m tests.support.programs
	$(BIN)/python -m tests.chaos $(ARGS)

lint: $(DEVELOPING) ## Run ruff, mypy, import-linter and the rules for plain words
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python -m tests.lint.plain_words

docs schema: $(INSTALLED)
	$(BIN)/python -m docs.generate
docs: ## Write the API reference, the error codes and docs/schema from the source

picture: $(DEVELOPING) ## Make the README's picture again, by playing in a browser
	$(BIN)/python -m tests.support.programs
	$(BIN)/python -m tests.browser.picture

$(BIN)/pip:
	@sh deploy/check-tools.sh "$(PYTHON)"
	$(PYTHON) -m venv .venv

$(INSTALLED): $(BUILD) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[hall]'
	@touch $@

$(DEVELOPING): $(BUILD) | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[hall,dev]'
	@touch $@ $(INSTALLED)
