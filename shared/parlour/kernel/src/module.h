/* The types and functions that module.c offers to Python. */
#pragma once

#include <Python.h>

#include "parlour/kernel/rules.h"

typedef struct {
    PyObject_HEAD
    const Rules *rules;
    State *state;
} KernelState;

extern PyType_Spec state_spec, batch_spec;
extern PyTypeObject *state_type;
extern PyMethodDef thinking_functions[];
