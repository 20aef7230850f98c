"""A bot's hash changes with every file that it can be seen to use, and with no other."""

import sys

import pytest

from parlour._bots.spec import BotSpec

FILES = {
    "net.py": "import brain.top\nfrom extras import (\n  one,\n)\ndef play(turn, w=''): ...",
    "brain/__init__.py": "",
    "brain/top.py": "from brain.deep import x\nopen('table.bin'), open('../outside.npy')",
    "brain/deep.py": "",
    "extras/one.py": "",
    "table.bin": "",
    "../outside.npy": "",
    "w.txt": "",
    "weights/layer": "",
    "notes.txt": "",
}
CODE = {*FILES} - {"w.txt", "weights/layer", "notes.txt"}


@pytest.mark.parametrize(
    ("spec", "used"),
    [
        ("net.py", CODE),
        ("net.py?w=w.txt", {*CODE, "w.txt"}),
        ("net.py?w=weights", {*CODE, "weights/layer"}),
        ("net.py?w=.", CODE),
        (f"cmd:{sys.executable} net.py --weights=w.txt", {*CODE, "w.txt"}),
    ],
)
def test_the_hash_covers_modules_data_and_what_parameters_name(tmp_path, monkeypatch, spec, used):
    for name, text in FILES.items():
        (tmp_path / "bot" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "bot" / name).write_text(text)
    monkeypatch.chdir(tmp_path / "bot")
    covered = set()
    for name, text in FILES.items():
        before = BotSpec.parse(spec).digest()
        (tmp_path / "bot" / name).write_text(text + "\n# changed")
        if BotSpec.parse(spec).digest() != before:
            covered.add(name)
    assert covered == used


def test_nothing_outside_its_folder_is_read_for_a_strangers_bot(tmp_path):
    secret = tmp_path / "secret.txt"
    (tmp_path / "bot.py").write_text(f"open({str(secret)!r})\ndef play(turn): ...")
    spec = BotSpec.parse(str(tmp_path / "bot.py"))
    before = spec.digest(is_confined=True)
    secret.write_text("marks")
    assert spec.digest(is_confined=True) == before != spec.digest()
