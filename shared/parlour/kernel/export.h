/* A game's extension module holds nothing but its `Rules`, which parlour.kernel._kernel takes. */
#pragma once

#include <Python.h>

#include "rules.h"

static inline PyObject *export_rules(const Rules *rules) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_kernel", .m_size = -1};
    PyObject *capsule = PyCapsule_New((void *)rules, RULES_CAPSULE, NULL);
    PyObject *module = capsule ? PyModule_Create(&definition) : NULL;
    if (module && PyModule_AddObjectRef(module, "RULES", capsule) < 0)
        Py_CLEAR(module);
    Py_XDECREF(capsule);
    return module;
}
