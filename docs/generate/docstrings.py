"""The docstrings that follow assignments, which Python itself does not keep."""

import ast
import inspect
from itertools import pairwise
from typing import Any


def attribute_docs(owner: Any) -> dict[str, str]:
    """Return the docstring of each attribute of a module or a class, by the attribute's name."""
    try:
        tree = ast.parse(inspect.getsource(inspect.getmodule(owner) or owner))
    except (OSError, TypeError):
        return {}
    bodies = [tree.body]
    if inspect.isclass(owner):
        found = (
            node
            for node in tree.body
            if isinstance(node, ast.ClassDef) and node.name == owner.__name__
        )
        bodies = [node.body for node in found]
        methods = (node for body in bodies for node in body if isinstance(node, ast.FunctionDef))
        bodies += [node.body for node in methods if node.name == "__init__"]
    docs = {}
    for body in bodies:
        for statement, following in pairwise(body):
            match statement, following:
                case (
                    ast.AnnAssign(target=target) | ast.Assign(targets=[target]),
                    ast.Expr(ast.Constant(str(text))),
                ):
                    docs[ast.unparse(target).removeprefix("self.")] = " ".join(text.split())
    return docs
