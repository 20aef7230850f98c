/* KernelState: one game, as Python sees it. _compiled.py describes its methods. */
#pragma once

#include <Python.h>

#include "parlour/kernel/rules.h"

typedef struct {
    PyObject_HEAD
    const Rules *rules;
    State *state;
} KernelState;

extern PyType_Spec state_spec;
extern PyTypeObject *state_type;
