"""Chooses the kernel in C if it was built, and otherwise the same functions in Python."""

try:
    import parlour_poker.evaluator._kernel as kernel
except ModuleNotFoundError:
    import parlour_poker.evaluator.portable as kernel  # type: ignore[no-redef]

__all__ = ["eval5", "eval7", "eval_many", "eval_omaha", "eval_omaha_many", "kernel"]

eval5, eval7, eval_many = kernel.eval5, kernel.eval7, kernel.eval_many
eval_omaha, eval_omaha_many = kernel.eval_omaha, kernel.eval_omaha_many
