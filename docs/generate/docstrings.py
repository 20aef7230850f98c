"""The docstrings that follow assignments, which Python itself does not keep."""

import ast
import inspect
from itertools import pairwise
from typing import Any


def attribute_docs(owner: Any) -> dict[str, str]:
    """For a module or a class, by the attribute's name. It includes those set in `__init__`."""
    try:
        tree = ast.parse(inspect.getsource(inspect.getmodule(owner) or owner))
    except (OSError, TypeError):
        return {}
    bodies = [tree.body]
    if inspect.isclass(owner):
        found = (
            it for it in tree.body if isinstance(it, ast.ClassDef) and it.name == owner.__name__
        )
        bodies = [it.body for it in found]
        methods = (it for body in bodies for it in body if isinstance(it, ast.FunctionDef))
        bodies += [it.body for it in methods if it.name == "__init__"]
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
