import numpy as np
import pytest

from parlour_poker.evaluator import _kernel


@pytest.fixture(params=["avx2", "portable"])
def each_path(request):
    if not _kernel.use_avx2(request.param == "avx2") and request.param == "avx2":
        pytest.skip("this processor has no AVX2")
    yield
    _kernel.use_avx2(True)


@pytest.fixture
def deal():
    """Random hands, a row each."""

    def deal(rows, size):
        decks = np.tile(np.arange(52, dtype=np.uint8), (rows, 1))
        return np.random.default_rng(rows).permuted(decks, axis=1)[:, :size].copy()

    return deal
