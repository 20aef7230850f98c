"""What users type and open, in the order of a term, for `bench_waits.py`."""
