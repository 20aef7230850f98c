/* parlour.kernel._kernel: the binding of every game's kernel. */
#include "module.h"

PyMODINIT_FUNC PyInit__kernel(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_kernel", .m_size = -1,
                                     .m_methods = thinking_functions};
    state_type = (PyTypeObject *)PyType_FromSpec(&state_spec);
    PyObject *batch_type = state_type ? PyType_FromSpec(&batch_spec) : NULL;
    PyObject *module = batch_type ? PyModule_Create(&definition) : NULL;
    if (module && (PyModule_AddType(module, state_type) < 0 ||
                   PyModule_AddType(module, (PyTypeObject *)batch_type) < 0))
        Py_CLEAR(module);
    Py_XDECREF(batch_type);
    return module;
}
