"""Making the agent that plays a bot: in a child process, in a sandbox, or in this process."""

import atexit
import os
import secrets
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from parlour._agent.interface import Agent, BrokenAgent
from parlour._agent.python import PythonAgent, show_traceback, summary
from parlour._agent.python_file import load_bot
from parlour._bots.building import UNCONFINED, BuildFailed, Launch, prepare
from parlour._bots.pipes import Child, Log, print_log, run_to_end
from parlour._bots.process import ProcessAgent
from parlour._bots.process_tree import MARK, end_processes
from parlour._bots.sandbox.agent import SandboxedAgent
from parlour._bots.sandbox.metered import MeteredAgent
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._house.bots import find_house_bot
from parlour.errors import ErrorCode, ParlourError, bad_bot
from parlour.registry import find_game, source_of


def isolated_agent(
    spec: BotSpec, game: str, sandbox: Sandbox | None = None, log: Log | None = None
) -> Agent:
    """Return an agent that runs the bot in another process, or forfeits if it does not build."""
    log = log or print_log(spec.label)
    launch = _launch_or_agent(spec, game, sandbox, log)
    if not isinstance(launch, Launch):
        return launch
    if sandbox:
        return SandboxedAgent(sandbox, launch, log)
    return ProcessAgent(partial(Child, launch, log), is_imported=launch.is_imported)


def block_agent(spec: BotSpec, game: str, sandbox: Sandbox | None, log: Log) -> Agent:
    """Return an agent that keeps one process for many games, against house bots alone."""
    launch = _launch_or_agent(spec, game, sandbox, log)
    if not isinstance(launch, Launch):
        return launch
    if sandbox:
        return MeteredAgent(sandbox, launch, log)
    start = partial(Child, launch, log)
    return ProcessAgent(start, is_imported=launch.is_imported, is_measured=True)


def _launch_or_agent(spec: BotSpec, game: str, sandbox: Sandbox | None, log: Log) -> Launch | Agent:
    """Return how to start the bot's process, or the agent of a bot that gets none."""
    if spec.is_house:
        return _house_agent(spec)
    try:
        launch = launch_of(spec, sandbox, log)
    except ParlourError as error:
        if error.code not in (ErrorCode.BAD_BOT, ErrorCode.TOO_LARGE):
            raise
        return BrokenAgent(error.message)
    return replace(launch, environment=launch.environment | {"PARLOUR_GAME": source_of(game)})


def agent_maker(
    spec: BotSpec,
    *,
    has_clock: bool = True,
    report: Callable[[BaseException], None] = show_traceback,
) -> Callable[[], Agent]:
    """Return a function that makes agents. A Python bot then runs in this very process.

    This is for `bot run` and `bot debug`, where no referee shares the process.
    """
    if spec.is_house:
        return partial(_house_agent, spec)
    log = print_log(spec.label)
    launch = launch_of(spec, None, log)
    if not launch.is_imported:
        start = partial(Child, launch, log)
        return partial(ProcessAgent, start, is_imported=False, has_clock=has_clock)
    assert launch.folder is not None
    assert launch.root is not None
    os.environ[MARK] = secrets.token_hex(8)
    atexit.register(end_processes, os.getpid(), os.environ[MARK])
    try:
        make_bot = load_bot(launch.folder / launch.command[-1], launch.root, spec.parameters)
    except ParlourError:
        raise
    except (Exception, SystemExit) as error:
        report(error)
        raise bad_bot(f"{spec.label} fails to load: {summary(error)}") from None
    return partial(PythonAgent, make_bot, report)


def launch_of(spec: BotSpec, sandbox: Sandbox | None, log: Log) -> Launch:
    """Find the bot's entry and build it."""
    if spec.command and sandbox:
        message = "a cmd: bot cannot be sandboxed; give its file, or a folder with a parlour.toml"
        raise ParlourError(ErrorCode.NO_SANDBOX, message)
    if spec.command:
        return Launch(spec.command)
    source = spec.source(is_confined=sandbox is not None)
    builder, kind = (sandbox.build, sandbox.build_kind) if sandbox else (_build, UNCONFINED)
    try:
        launch = prepare(source, builder, kind)
    except BuildFailed as error:
        for line in error.output.splitlines():
            log(line)
        raise
    environment = {"PARLOUR_PARAMETERS": msgspec.json.encode(spec.parameters).decode()}
    if source.manifest.command and not sandbox:
        environment |= _own_python()
    return replace(launch, environment=environment)


def _build(command: Sequence[str], folder: Path) -> tuple[int | None, str]:
    return run_to_end(partial(Child, Launch(tuple(command), folder, environment=_own_python())))


def _own_python() -> dict[str, str]:
    """Make `python3` in a bot's script mean Parlour's own, as it does in the sandbox."""
    return {"PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])}


def _house_agent(spec: BotSpec) -> Agent:
    return PythonAgent(lambda turn: find_house_bot(find_game(turn.game), spec.label))
