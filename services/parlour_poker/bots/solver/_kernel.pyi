def solve(
    nodes: bytes,
    ranges: bytes,
    habitual: bytes,
    edges: bytes,
    futures: bytes,
    iterations: int,
    /,
) -> bytes: ...
