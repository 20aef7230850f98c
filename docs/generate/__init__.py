"""Makes the pages and schemas that follow from the source. `make docs` runs it."""
