import pytest

from parlour import envs
from parlour.kernel._compiled import Compiled


@pytest.fixture(params=["kernel", "python"])
def on_either_path(request, monkeypatch):
    """Calls a maker of environments, once as it is and once as if nothing had been compiled."""

    def make(maker, *arguments, **options):
        if request.param == "kernel":
            made = maker(*arguments, **options)
        else:
            with pytest.warns(envs.SlowPathWarning, match="without its kernels"):
                made = maker(*arguments, **options)
        assert made.is_compiled == (request.param == "kernel")
        return made

    if request.param == "python":
        monkeypatch.setattr(Compiled, "is_built", False)
    return make
