"""The last release's `search`, as a bot that today's can be measured against."""

import shlex

from tests.support.releases import LAST_RELEASE, install_release
from tests.support.shell import ROOT

VENV = ROOT / ".venv" / f"release-{LAST_RELEASE}"
BOT = """from parlour import find_game

def play(turn):
    return find_game(turn.game).bots["search"](turn)
"""


def released_search():
    """Return the bot's spec. The release is installed the first time."""
    bot = VENV / "released_search.py"
    if not bot.exists():
        install_release(LAST_RELEASE, VENV)
        bot.write_text(BOT)
    command = [VENV / "bin/python", "-P", "-m", "parlour._agent.child", bot]
    return "cmd:" + shlex.join(map(str, command))
