"""Taking an erased account's name out of the logs and reports that a hall's home holds."""

import html
import json
import re

from parlour_ops.home import Home


def erase_from_home(home: Home, name: str) -> None:
    for report in home.folder("reports").glob("*.html"):
        if f">{name}<" in html.unescape(report.read_text("utf-8")):
            report.unlink()
    spellings = (re.escape(it.encode()) for it in {name, json.dumps(name)[1:-1]})
    quoted = re.compile(rb"(?<=[\"'/])(?:%b)(?=[\"'/])" % b"|".join(spellings))
    for log in filter(lambda it: it.is_file(), home.folder("logs").iterdir()):
        with log.open("r+b") as file:  # in place and at the same length, since it is being added to
            for found in quoted.finditer(file.read()):
                file.seek(found.start())
                file.write(b"x" * len(found[0]))
