from pathlib import Path

from docs.generate.pages import generated_files

for name, text in generated_files().items():
    (Path(__file__).parents[1] / name).write_text(text, encoding="utf-8")
