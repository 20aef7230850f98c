/* What the two halves of the binding to Python share. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "evaluate.h"

/* Loads them if need be. False comes with an exception. */
bool have_tables(void);

extern PyMethodDef equity_functions[];
