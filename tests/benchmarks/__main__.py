"""Runs the `main` of each benchmark in this folder, or of those that are named."""

import sys
from importlib import import_module
from pathlib import Path

names = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
if not set(sys.argv[1:]) <= set(names):
    sys.exit(f"the benchmarks are {', '.join(names)}")
for name in sys.argv[1:] or names:
    print(f"\n== {name}", flush=True)
    import_module(f"tests.benchmarks.bench_{name}").main()
