"""Rates, measured side by side so that their ratio means something."""

import time


def rates(contestants, seconds=1.0, rounds=5):
    """Each contestant's best rate over alternating rounds. A call returns its units of work."""
    best = dict.fromkeys(contestants, 0.0)
    for _ in range(rounds):
        for name, work in contestants.items():
            start, units = time.perf_counter(), 0
            while (elapsed := time.perf_counter() - start) < seconds:
                units += work()
            best[name] = max(best[name], units / elapsed)
    return best


def report(work, ours, peer, theirs, target, unit):
    ratio = ours / theirs
    verdict = "met" if ratio >= target else "MISSED"
    print(
        f"{work}: {ours:,.0f} {unit}; {peer}: {theirs:,.1f}; "
        f"{ratio:,.2f} × against a target of {target:,} ×: {verdict}",
        flush=True,
    )
