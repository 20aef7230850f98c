"""Marking a folder of bots on this machine."""

from tests.support.class_bots import BOTS, write_bots

TERMS = """
game = "dominoes"
deals = 40
seed = 1
options.deals = 1
marks.bands = [{mark = 1}, {mark = 2, level = "random"}]
"""


def marked(shell, name, bots):
    shell.write(f"{name}.toml", f"{TERMS}entrants = {[f'{bot}.py' for bot in bots] + ['random']}\n")
    said = shell.run("tournament", "run", f"{name}.toml").stderr
    [marks] = shell.json_lines("tournament", "grades", name)
    return {mark["name"]: (mark["mark"], mark["reason"]) for mark in marks}, said


def test_a_mark_depends_on_nothing_but_the_bot(shell):
    write_bots(shell)
    shell.write("twin.py", f"{BOTS['first']}# another file\n")
    few, _ = marked(shell, "few", ["first", "last"])
    many, _ = marked(shell, "many", ["middle", "twin", "last"])
    assert (many["twin"], many["last"]) == (few["first"], few["last"])
    assert few["first"] != few["last"]
    again, said = marked(shell, "few", ["last", "first", "middle"])
    assert (again, said.startswith("40 games are to be played")) == (
        few | {"middle": many["middle"]},
        True,
    )
