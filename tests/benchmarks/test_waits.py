import pytest

from parlour_ops.examples import EXAMPLES
from tests.benchmarks.bench_waits import measure
from tests.benchmarks.waits.commands import NOT_TIMED
from tests.benchmarks.waits.inputs import SMALL


@pytest.mark.long
@pytest.mark.timeout(900)
def test_the_benchmark_of_waits_runs_every_command():
    lines = [f"{line} " for line in measure(SMALL)]
    untimed = {name for name in EXAMPLES if not any(line.startswith(f"{name} ") for line in lines)}
    assert untimed == set(NOT_TIMED)
