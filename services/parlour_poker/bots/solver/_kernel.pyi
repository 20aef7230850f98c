def solve(
    nodes: bytes,
    ranges: bytes,
    habits: bytes,
    meetings: bytes,
    edges: bytes,
    futures: bytes,
    iterations: int,
    /,
) -> bytes: ...
