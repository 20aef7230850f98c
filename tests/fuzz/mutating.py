"""Damage done to good input, so that it gets past a parser's first check."""

import copy

ODD_VALUES = [None, True, 0, -1, 1, 7, 2**70, 0.5, 1e308, "", "é\0", "x" * 300, [], [[]], {}]
ODD_TEXT = [*"0123456789 -+:,.#?=[]{}'\"\n\\♠é", "1e999", "9" * 5000, "nan", "inf", "??", "p0"]


def mutate_text(text, rng):
    for _ in range(rng.randint(1, 3)):
        start, source = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        new = rng.choice([rng.choice(ODD_TEXT), "", text[source : source + rng.randint(1, 9)]])
        text = text[:start] + new + text[start + rng.randint(0, 2) :]
    return text


def mutate_json(document, rng):
    """A copy with one value replaced, dropped, or taken from elsewhere in it."""
    document = copy.deepcopy(document)
    parent, key = _some_place(document, rng)
    other, other_key = _some_place(document, rng)
    match rng.randrange(4):
        case 0:
            del parent[key]
        case 1:
            parent[key] = copy.deepcopy(other[other_key])
        case 2 if isinstance(parent[key], str):
            parent[key] = mutate_text(parent[key], rng)
        case _:
            parent[key] = rng.choice(ODD_VALUES)
    return document


def _some_place(node, rng):
    key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if "events" in node and isinstance(node, dict) and rng.random() < 0.7:
        key = "events"
    has_parts = isinstance(node[key], dict | list) and node[key]
    return _some_place(node[key], rng) if has_parts and rng.random() < 0.85 else (node, key)
