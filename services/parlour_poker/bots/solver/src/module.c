#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdlib.h>

#include "regrets.h"

enum { MAX_NODES = 1 << 16 };

/* Returns the strategy and then the values. */
static PyObject *solve_round(PyObject *module, PyObject *arguments) {
    const char *nodes, *ranges, *habitual, *edges, *futures;
    Py_ssize_t of_nodes, of_ranges, of_habitual, of_edges, of_futures;
    int iterations;
    if (!PyArg_ParseTuple(arguments, "y#y#y#y#y#i:solve", &nodes, &of_nodes, &ranges, &of_ranges,
                          &habitual, &of_habitual, &edges, &of_edges, &futures, &of_futures,
                          &iterations))
        return NULL;
    Py_ssize_t count = of_nodes / sizeof(Node), buckets = of_ranges / (2 * sizeof(float));
    Py_ssize_t row = buckets * sizeof(float);
    if (count > MAX_NODES || buckets < LEVELS || buckets > MAX_BUCKETS ||
        of_habitual != count * row || of_edges != buckets * row || of_futures != LEVELS * row ||
        !is_tree((const Node *)nodes, (int)count))
        return PyErr_Format(PyExc_ValueError, "these arrays are not of one round of betting");
    Py_ssize_t cells = count * buckets;
    float *room = calloc(4 * cells, sizeof(float));
    if (!room)
        return PyErr_NoMemory();
    Problem problem = {
        .nodes = (const Node *)nodes,
        .count = (int)count,
        .buckets = (int)buckets,
        .ranges = (const float *)ranges,
        .habitual = (const float *)habitual,
        .edges = (const float *)edges,
        .futures = (const float *)futures,
        .strategy = room,
        .values = room + cells,
        .regrets = room + 2 * cells,
        .latest = room + 3 * cells,
    };
    PyThreadState *thread = PyEval_SaveThread();
    solve(&problem, iterations);
    PyEval_RestoreThread(thread);
    PyObject *result = PyBytes_FromStringAndSize((const char *)room, 2 * count * row);
    free(room);
    return result;
}

PyMODINIT_FUNC PyInit__kernel(void) {
    static PyMethodDef functions[] = {{"solve", solve_round, METH_VARARGS, NULL}, {NULL}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_kernel", .m_size = -1,
                                     .m_methods = functions};
    return PyModule_Create(&definition);
}
