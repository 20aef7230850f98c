/* The search and the learning, as Python sees them. _kernel.pyi describes the functions. */
#pragma once

#include <Python.h>

extern PyMethodDef thinking_functions[];
