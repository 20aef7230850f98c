#include "arguments.h"

#include <string.h>

bool expect(bool holds, const char *otherwise) {
    if (!holds)
        PyErr_SetString(PyExc_ValueError, otherwise);
    return holds;
}

bool read_int(PyObject *object, const char *name, int least, int most, int *value) {
    int overflow;
    long number = PyLong_AsLongAndOverflow(object, &overflow);
    if (number == -1 && PyErr_Occurred())
        return false;
    if (overflow || number < least || number > most) {
        PyErr_Format(PyExc_ValueError, "%s must be from %d to %d", name, least, most);
        return false;
    }
    *value = (int)number;
    return true;
}

bool open_numbers(PyObject *list, int64_t *values, Numbers *numbers) {
    if (!PyList_Check(list) || PyList_Size(list) > MAX_NUMBERS) {
        PyErr_Format(PyExc_TypeError, "a list of at most %d numbers is needed", MAX_NUMBERS);
        return false;
    }
    Py_ssize_t count = PyList_Size(list);
    for (Py_ssize_t index = 0; index < count; index++) {
        PyObject *item = PyList_GetItem(list, index);
        /* Converting anything else could run code that alters the list. */
        if (!PyLong_Check(item)) {
            PyErr_Format(PyExc_TypeError, "item %zd is not an int", index);
            return false;
        }
        if ((values[index] = PyLong_AsLongLong(item)) == -1 && PyErr_Occurred())
            return false;
    }
    *numbers = (Numbers){values, values + count, false};
    return true;
}

bool are_taken(const Numbers *numbers) {
    bool is_taken = numbers->next == numbers->end && !numbers->is_refused;
    return expect(is_taken, "the rules refuse these numbers");
}

bool read_numbers(PyObject *list, void (*reader)(State *, Numbers *), State *state) {
    int64_t values[MAX_NUMBERS];
    Numbers numbers;
    if (!open_numbers(list, values, &numbers))
        return false;
    reader(state, &numbers);
    return are_taken(&numbers);
}

bool hold_array(PyObject *array, const char *name, int64_t items, int item_size, Py_buffer *view) {
    if (PyObject_GetBuffer(array, view, PyBUF_WRITABLE | PyBUF_C_CONTIGUOUS) < 0)
        return false;
    bool is_aligned = (uintptr_t)view->buf % item_size == 0;
    if (view->itemsize == item_size && view->len == items * item_size && is_aligned)
        return true;
    PyBuffer_Release(view);
    PyErr_Format(PyExc_ValueError, "%s must be %lld aligned items of %d bytes", name,
                 (long long)items, item_size);
    return false;
}

bool read_seed(PyObject *object, Rng *rng) {
    rng->counter = PyLong_AsUnsignedLongLong(object);
    return !PyErr_Occurred();
}

void set_item(PyObject **list, int index, PyObject *item) {
    if (!item || PyList_SetItem(*list, index, item) < 0)
        Py_CLEAR(*list);
}

bool read_saved(PyObject *saved, void *target, size_t size) {
    const char *bytes = PyBytes_AsString(saved);
    if (!bytes || !expect((size_t)PyBytes_Size(saved) == size, "another kernel saved these bytes"))
        return false;
    memcpy(target, bytes, size);
    return true;
}
