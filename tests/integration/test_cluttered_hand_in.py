"""`parlour submit` leaves the clutter out before it counts a zip's files."""

import json

from parlour._bots.files import write_zip
from parlour.messages.submissions import MAX_FILES
from tests.support.uploading import BOT, set_terms


async def test_a_cluttered_zip_is_accepted_and_what_was_left_out_is_said(hall):
    await set_terms(hall)
    _, url = await hall.account("student")
    clutter = {f"node_modules/m{number}/index.js": b"" for number in range(MAX_FILES + 1)}
    clutter |= {".git/HEAD": b"", "env/pyvenv.cfg": b"", "env/lib/main.py": BOT}
    (hall.shell.folder / "bot.zip").write_bytes(write_zip({"bot.py": BOT, **clutter}))
    done = hall.shell.run("submit", "bot.zip", "--game", "dominoes", "--url", url, "--json")
    version, said = json.loads(done.stdout), "Left out: .git, env, node_modules."
    assert (version["state"], version["left_out"]) == ("accepted", said)
    assert said in done.stderr
