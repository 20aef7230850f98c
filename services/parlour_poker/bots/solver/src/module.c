#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdlib.h>

#include "regrets.h"

enum { MAX_NODES = 1 << 16 };

/* Returns the strategy and then the values. */
static PyObject *solve_round(PyObject *module, PyObject *arguments) {
    const char *nodes, *ranges, *habits, *meetings, *edges, *futures;
    Py_ssize_t of_nodes, of_ranges, of_habits, of_meetings, of_edges, of_futures;
    int iterations;
    if (!PyArg_ParseTuple(arguments, "y#y#y#y#y#y#i:solve", &nodes, &of_nodes, &ranges, &of_ranges,
                          &habits, &of_habits, &meetings, &of_meetings, &edges, &of_edges, &futures,
                          &of_futures, &iterations))
        return NULL;
    Py_ssize_t count = of_nodes / sizeof(Node), row = BUCKETS * sizeof(float);
    if (count > MAX_NODES || of_ranges != 2 * row || of_habits != count * row ||
        of_meetings != BUCKETS * row || of_edges != BUCKETS * row || of_futures != LEVELS * row ||
        !is_tree((const Node *)nodes, (int)count))
        return PyErr_Format(PyExc_ValueError, "these arrays are not of one round of betting");
    float *room = calloc(count, 2 * row + sizeof(Action));
    if (!room)
        return PyErr_NoMemory();
    Problem problem = {
        .nodes = (const Node *)nodes,
        .count = (int)count,
        .ranges = (const float *)ranges,
        .habits = (const float *)habits,
        .meetings = (const float *)meetings,
        .edges = (const float *)edges,
        .futures = (const float *)futures,
        .strategy = room,
        .values = room + count * BUCKETS,
        .actions = (Action *)(room + 2 * count * BUCKETS),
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
