/* Maps the tables the first time that they are needed. */
#include "objects.h"

PyObject *mapped_tables;

bool load_tables(void) {
    PyObject *file = PyImport_ImportModule("parlour_poker.evaluator.table_file");
    PyObject *views = file ? PyObject_CallMethod(file, "load", NULL) : NULL;
    Py_XDECREF(file);
    if (!views || mapped_tables) { /* another thread may have come first */
        Py_XDECREF(views);
        return views != NULL;
    }
    const uint16_t *parts[TABLE_COUNT];
    for (int i = 0; i < TABLE_COUNT; i++) {
        PyObject *view = PyTuple_GetItem(views, i);
        Py_buffer buffer;
        if (!view || PyObject_GetBuffer(view, &buffer, PyBUF_SIMPLE) < 0) {
            Py_DECREF(views);
            return false;
        }
        parts[i] = buffer.buf; /* stays valid for as long as the view lives */
        PyBuffer_Release(&buffer);
    }
    adopt_tables(parts);
    mapped_tables = views;
    return true;
}
