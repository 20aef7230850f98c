"""Writing a bot's files as a student would, and playing them."""

from parlour._bots.spec import BotSpec
from parlour._embedded.block import play_block
from tests.support.blocks import block
from tests.support.bots import SOURCES

PYTHON = SOURCES["bot.py"].encode()
SCRIPT = SOURCES["bot.js"].replace('{ seat: turn.seat }, "\\n" + ', "").encode()


def java(first="", package="course.bots"):
    source = SOURCES["Player.java"].replace("course.bots", package)
    return source.replace("arguments) {", f"arguments) throws Exception {{ {first}")


def encoded(files):
    return {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}


def written(folder, files):
    for name, data in encoded(files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def log_of(path, sandbox):
    return play_block(BotSpec.parse(str(path)), block(1), sandbox)[0].log
