/* Equity as Python sees it. equity.py checks a spot and explains its faults; the checks here
   only keep the kernel within its memory. */
#include "objects.h"

#include "../equity.h"

static bool take(Spot *spot, const uint8_t *cards, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++) {
        if (cards[i] >= DECK || tables.card[cards[i]].cards & spot->taken)
            return false;
        spot->taken |= tables.card[cards[i]].cards;
    }
    return true;
}

static bool read_range(PyObject *packed, uint64_t taken, Range *range) {
    if (!PyBytes_Check(packed) || Py_SIZE(packed) > (Py_ssize_t)sizeof(Combo[COMBOS]))
        return false;
    range->combos = (const Combo *)PyBytes_AsString(packed);
    range->count = Py_SIZE(packed) / sizeof(Combo);
    for (int i = 0; i < range->count; i++) {
        Combo combo = range->combos[i];
        if (combo.first >= DECK || combo.second >= combo.first || hole_cards(combo).cards & taken ||
            !combo.weight || combo.weight > MAX_WEIGHT || range->weight[combo.first][combo.second])
            return false;
        range->weight[combo.first][combo.second] = combo.weight;
        range->weight[combo.second][combo.first] = combo.weight;
    }
    return true;
}

/* The spot borrows the combos from `fields`, and the caller frees it. */
static Spot *read_spot(PyObject *fields) {
    PyObject *ranges, *board, *dead, *owners;
    if (!have_tables() ||
        !PyArg_ParseTuple(fields, "O!SSO", &PyTuple_Type, &ranges, &board, &dead, &owners))
        return NULL;
    Py_ssize_t players = Py_SIZE(ranges);
    Spot *spot = PyMem_Calloc(1, sizeof(Spot) + players * sizeof(Range));
    if (!spot)
        return (Spot *)PyErr_NoMemory();
    const uint8_t *shown = (const uint8_t *)PyBytes_AsString(board);
    bool is_sound = players >= 2 && players <= MAX_PLAYERS && Py_SIZE(board) <= BOARD &&
                    2 * players + BOARD + Py_SIZE(dead) <= DECK &&
                    take(spot, shown, Py_SIZE(board)) &&
                    take(spot, (const uint8_t *)PyBytes_AsString(dead), Py_SIZE(dead));
    for (int p = 0; is_sound && p < players; p++)
        is_sound = read_range(PyTuple_GetItem(ranges, p), spot->taken, &spot->ranges[p]);
    if (!is_sound) {
        PyMem_Free(spot);
        return (Spot *)PyErr_Format(PyExc_ValueError, "the spot is impossible");
    }
    spot->players = players;
    spot->to_come = BOARD - Py_SIZE(board);
    spot->board = NO_HAND;
    for (int i = 0; i < Py_SIZE(board); i++)
        spot->board = add(spot->board, tables.card[shown[i]]);
    return spot;
}

static PyObject *exactly(PyObject *arguments, void method(const Spot *, Part, double[])) {
    PyObject *fields;
    Part part;
    if (!PyArg_ParseTuple(arguments, "O!ii", &PyTuple_Type, &fields, &part.index, &part.count))
        return NULL;
    if (part.count < 1)
        return PyErr_Format(PyExc_ValueError, "there is at least one part");
    Spot *spot = read_spot(fields);
    if (!spot)
        return NULL;
    double outcomes[1 << MAX_PLAYERS] = {0};
    int count = 1 << spot->players;
    Py_BEGIN_ALLOW_THREADS
    method(spot, part, outcomes);
    Py_END_ALLOW_THREADS
    PyMem_Free(spot);
    return as_list(outcomes, count);
}

static PyObject *enumerate(PyObject *module, PyObject *arguments) {
    return exactly(arguments, enumerate_deals);
}

static PyObject *sweep(PyObject *module, PyObject *arguments) {
    return exactly(arguments, sweep_boards);
}

static PyObject *sample(PyObject *module, PyObject *arguments) {
    PyObject *fields;
    unsigned long long seed;
    int samples;
    if (!PyArg_ParseTuple(arguments, "O!Ki", &PyTuple_Type, &fields, &seed, &samples))
        return NULL;
    Spot *spot = read_spot(fields);
    if (!spot)
        return NULL;
    double sums[2 << MAX_PLAYERS] = {0};
    int count = 1 << spot->players;
    Py_BEGIN_ALLOW_THREADS
    sample_deals(spot, seed, samples, sums, sums + count);
    Py_END_ALLOW_THREADS
    PyMem_Free(spot);
    return as_list(sums, 2 * count);
}

static PyObject *symmetries(PyObject *module, PyObject *fields) {
    Spot *spot = read_spot(fields);
    if (!spot)
        return NULL;
    int count = count_symmetries(spot);
    PyMem_Free(spot);
    return PyLong_FromLong(count);
}

PyMethodDef equity_functions[] = {
    {"enumerate_deals", enumerate, METH_VARARGS, NULL},
    {"sweep_boards", sweep, METH_VARARGS, NULL},
    {"sample_deals", sample, METH_VARARGS, NULL},
    {"count_symmetries", symmetries, METH_O, NULL},
    {NULL},
};
