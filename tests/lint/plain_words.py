"""The rules of plain code that ruff lacks. `make lint` runs them on the source.

Give files or folders to check only those: `python -m tests.lint.plain_words services`.
"""

import ast
import re
import sys
from pathlib import Path

SOURCE = "shared", "services", "deploy", "docs/generate", "docs/examples"
MAX_FILES_IN_A_FOLDER = 23
FRAGMENT = re.compile(r"(Of|With|Those|So many|So long|That of|As (many|much|long))\b")
QUESTION = re.compile(r"_?(is|has|are|may|can)_")


def is_boolean(node):
    match node:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Call(func=ast.Name("bool")):
            return True
        case ast.Name(name) | ast.Attribute(attr=name):
            return bool(QUESTION.match(name))
        case ast.Call(func=function):
            return is_boolean(function)
        case ast.BoolOp(values=values):
            return any(map(is_boolean, values))
    return False


def is_sequence(node):
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)
    return is_text or isinstance(node, ast.List | ast.Tuple | ast.JoinedStr)


def fault_of(node):
    match node:
        case ast.Name("it", ast.Store()) | ast.arg("it"):
            return "name this variable for what it holds, not `it`"
        case ast.Expr(ast.Constant(str(text))) if found := FRAGMENT.match(text):
            return f'this docstring opens with "{found[0]}"; say what the thing is'
        case ast.BinOp(left, ast.Mult(), right) if is_sequence(left) and is_boolean(right):
            return "use `if`, not multiplication by a boolean"
    return None


def faults(roots):
    for root in map(Path, roots):
        for path in sorted(root.rglob("*.py")) if root.is_dir() else [root]:
            nodes = ast.walk(ast.parse(path.read_text("utf-8")))
            found = [(node.lineno, fault) for node in nodes if (fault := fault_of(node))]
            yield from (f"{path}:{line}: {fault}" for line, fault in sorted(found))
        for folder in root.glob("**/"):
            files = [path for path in folder.iterdir() if path.is_file() and path.suffix != ".so"]
            if len(files) > MAX_FILES_IN_A_FOLDER and folder.name not in (
                "commands",
                "__pycache__",
            ):
                yield f"{folder}: split this folder of {len(files)} files"


if __name__ == "__main__":
    lines = list(faults(sys.argv[1:] or SOURCE))
    print("\n".join(lines) or "The words are plain.")
    sys.exit(bool(lines))
