#include "objects.h"

PyObject *cards_module, *card_objects[DECK], *value_objects[WORST + 1];
static PyObject *one_value; /* an array("H"), which is repeated to make a longer one */

bool prepare_objects(void) {
    for (int card = 0; card < DECK; card++)
        if (!(card_objects[card] = PyLong_FromLong(card)))
            return false;
    PyObject *arrays = PyImport_ImportModule("array");
    one_value = arrays ? PyObject_CallMethod(arrays, "array", "s[i]", "H", 0) : NULL;
    Py_XDECREF(arrays);
    cards_module = one_value ? PyImport_ImportModule("parlour_poker.evaluator.cards") : NULL;
    return cards_module != NULL;
}

PyObject *new_values(Py_ssize_t count, Py_buffer *out) {
    PyObject *values = PySequence_Repeat(one_value, count);
    if (values && PyObject_GetBuffer(values, out, PyBUF_WRITABLE) < 0)
        Py_CLEAR(values);
    return values;
}

PyObject *as_list(const double numbers[], int count) {
    PyObject *list = PyList_New(count);
    for (int i = 0; list && i < count; i++)
        if (PyList_SetItem(list, i, PyFloat_FromDouble(numbers[i])) < 0 || PyErr_Occurred())
            Py_CLEAR(list);
    return list;
}

Batch rows_of(const Py_buffer *view, Py_ssize_t width) {
    Py_ssize_t step = view->strides ? view->strides[view->ndim - 1] : 1; /* ctypes gives none */
    Py_ssize_t row_step = view->strides && view->ndim == 2 ? view->strides[0] : step * width;
    return (Batch){view->buf, view->len / width, row_step, step, (int)width};
}

PyObject *row_bytes(Batch batch, Py_ssize_t row) {
    char cards[7];
    for (int i = 0; i < batch.size; i++)
        cards[i] = batch.cards[row * batch.row_step + i * batch.card_step];
    return PyBytes_FromStringAndSize(cards, batch.size);
}

void refuse_row(PyObject *parsed, Py_ssize_t row) {
    if (parsed)
        PyErr_Format(PyExc_ValueError, "row %zd changed while it was read", row);
    Py_XDECREF(parsed);
}
