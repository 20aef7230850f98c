/* The kernel as Python sees it. Whatever is not plainly a hand goes to cards.py, which reads it
   or says what is wrong with it. */
#include "objects.h"

static bool with_avx2;

/* 0 unless it is a list, a tuple or bytes of `size` different cards. */
INLINE unsigned plain_value(PyObject *hand, int size) {
    uint8_t cards[7];
    return plain_cards(hand, size, size, cards) ? checked_value(cards, 1, size) : 0;
}

INLINE PyObject *evaluate(PyObject *hand, int size) {
    if (!have_tables())
        return NULL;
    unsigned value = plain_value(hand, size);
    if (RARELY(!value)) {
        PyObject *parsed = PyObject_CallMethod(cards_module, "parse_hand", "Oi", hand, size);
        if (!parsed)
            return NULL;
        value = plain_value(parsed, size);
        Py_DECREF(parsed);
    }
    return value_object(value);
}

static PyObject *eval5(PyObject *module, PyObject *hand) { return evaluate(hand, 5); }
static PyObject *eval7(PyObject *module, PyObject *hand) { return evaluate(hand, 7); }

static PyObject *batch_values(Batch batch) {
    Py_buffer out;
    PyObject *values = new_values(batch.rows, &out);
    if (!values)
        return NULL;
    Py_ssize_t done;
    bool is_vectorised = with_avx2;
    Py_BEGIN_ALLOW_THREADS
    done = evaluate_batch(batch, out.buf, is_vectorised);
    Py_END_ALLOW_THREADS
    PyBuffer_Release(&out);
    if (done < batch.rows) {
        Py_CLEAR(values);
        refuse_row(PyObject_CallMethod(cards_module, "parse_row", "nNi", done,
                                       row_bytes(batch, done), batch.size),
                   done);
    }
    return values;
}

static PyObject *buffer_values(const Py_buffer *view, Py_ssize_t size) {
    if (view->itemsize != 1)
        return PyErr_Format(PyExc_ValueError, "a card is one byte, not %zd: use the type uint8",
                            view->itemsize);
    if (view->ndim != 2 && !(view->ndim == 1 && size))
        return PyErr_Format(PyExc_ValueError,
                            "hands have the shape (N, 5..7), or are flat with a size");
    Py_ssize_t width = view->ndim == 2 ? view->shape[1] : size;
    if (width < 5 || width > 7 || (size && size != width))
        return PyErr_Format(PyExc_ValueError, "each row needs %s cards, not %zd",
                            size && size != width ? "`size`" : "5 to 7", width);
    if (view->ndim == 1 && view->len % width)
        return PyErr_Format(PyExc_ValueError, "row %zd: %zd cards are needed, not %zd",
                            view->len / width, width, view->len % width);
    return batch_values(rows_of(view, width));
}

static PyObject *eval_many(PyObject *module, PyObject *arguments, PyObject *keywords) {
    static char *names[] = {"", "size", NULL};
    PyObject *hands;
    Py_ssize_t size = 0;
    Py_buffer view;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|n:eval_many", names, &hands, &size) ||
        !have_tables() || PyObject_GetBuffer(hands, &view, PyBUF_RECORDS_RO) < 0)
        return NULL;
    PyObject *values = buffer_values(&view, size);
    PyBuffer_Release(&view);
    return values;
}

static PyObject *use_avx2(PyObject *module, PyObject *wanted) {
    with_avx2 = wanted == Py_True && has_avx2();
    return PyBool_FromLong(with_avx2);
}

static PyMethodDef functions[] = {
    {"eval5", eval5, METH_O,
     "eval5(cards, /)\n--\n\nThe value of five cards, from 1, the royal flush, to 7,462."},
    {"eval7", eval7, METH_O, "eval7(cards, /)\n--\n\nThe value of the best five of seven cards."},
    {"eval_many", (PyCFunction)(void (*)(void))eval_many, METH_VARARGS | METH_KEYWORDS,
     "eval_many(hands, /, size=0)\n--\n\n"
     "The value of each row of an (N, 5..7) buffer of bytes, as an array('H').\n\n"
     "A flat buffer needs the `size` of a hand."},
    {"use_avx2", use_avx2, METH_O,
     "use_avx2(wanted, /)\n--\n\nChoose the path of `eval_many`, and say whether it is AVX2."},
    {NULL},
};

PyMODINIT_FUNC PyInit__kernel(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "parlour_poker.evaluator._kernel",
                                     .m_size = -1, .m_methods = functions};
    with_avx2 = has_avx2();
    PyObject *module = prepare_objects() ? PyModule_Create(&definition) : NULL;
    if (module && (PyModule_AddFunctions(module, equity_functions) < 0 ||
                   PyModule_AddFunctions(module, omaha_functions) < 0))
        Py_CLEAR(module);
    return module;
}
