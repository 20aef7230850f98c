"""The poker kernel. All else about the distribution is in pyproject.toml."""

from pathlib import Path

from setuptools import Extension, setup

KERNEL = Path("services/parlour_poker/kernel")

setup(
    ext_modules=[
        Extension(
            "parlour_poker._kernel",
            sources=sorted(map(str, KERNEL.glob("*.c"))),
            depends=sorted(map(str, KERNEL.glob("*.h"))),
            extra_compile_args=["-std=c11", "-O3", "-fvisibility=hidden"],
        )
    ]
)
