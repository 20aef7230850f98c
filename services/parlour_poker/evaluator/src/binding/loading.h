/* The tables, which table_file.py reads from disk. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "../evaluate.h"

extern PyObject *mapped_tables; /* keeps the tables alive */
bool load_tables(void);

/* Loads them if need be. False comes with an exception. */
INLINE bool have_tables(void) { return mapped_tables || load_tables(); }
