/* Tables, cards and values as Python's objects. */
#pragma once

#include <Python.h>
#include <string.h>

#include "../evaluate.h"

/* In loading.c. The tables, which table_file.py reads from disk. */
extern PyObject *mapped_tables; /* keeps the tables alive */
bool load_tables(void);

/* Loads them if need be. False comes with an exception. */
INLINE bool have_tables(void) { return mapped_tables || load_tables(); }

extern PyObject *cards_module; /* cards.py */
extern PyObject *card_objects[DECK];
extern PyObject *value_objects[WORST + 1]; /* spares each call the making of its result */

/* False comes with an exception. */
bool prepare_objects(void);

/* DECK for all but an `int` that is a card. CPython keeps its small numbers side by side, so an
   address tells which one it is without a call. Where that guess is wrong, the number is asked. */
INLINE uint8_t card_number(PyObject *item) {
    size_t card = ((uintptr_t)item - (uintptr_t)card_objects[0]) / (4 * sizeof(void *));
    if (card < DECK && card_objects[card] == item)
        return (uint8_t)card;
    int overflow;
    card = PyLong_CheckExact(item) ? (size_t)PyLong_AsLongAndOverflow(item, &overflow) : DECK;
    return card < DECK ? (uint8_t)card : DECK;
}

/* How many `cards` it filled in: 0 unless it is a list, a tuple or bytes of `least` to `most`. */
INLINE int plain_cards(PyObject *hand, int least, int most, uint8_t cards[]) {
    bool is_list = PyList_CheckExact(hand), is_bytes = PyBytes_CheckExact(hand);
    if (!(is_list || is_bytes || PyTuple_CheckExact(hand)) || Py_SIZE(hand) < least ||
        Py_SIZE(hand) > most)
        return 0;
    int size = least == most ? least : (int)Py_SIZE(hand);
    if (is_bytes)
        memcpy(cards, PyBytes_AsString(hand), size);
    else
        for (int i = 0; i < size; i++)
            cards[i] = card_number(is_list ? PyList_GetItem(hand, i) : PyTuple_GetItem(hand, i));
    return size;
}

INLINE PyObject *value_object(unsigned value) {
    if (!value_objects[value])
        value_objects[value] = PyLong_FromLong(value);
    return Py_XNewRef(value_objects[value]);
}

/* An array("H") of `count` zeros. The caller releases `out`, which is its memory. */
PyObject *new_values(Py_ssize_t count, Py_buffer *out);
PyObject *as_list(const double numbers[], int count);

/* A buffer of bytes in rows of `width`, whether it is flat or has two dimensions. */
Batch rows_of(const Py_buffer *view, Py_ssize_t width);
/* A copy of a row of at most seven cards. */
PyObject *row_bytes(Batch batch, Py_ssize_t row);
/* Takes what cards.py made of a bad row, which is an exception unless another thread wrote it. */
void refuse_row(PyObject *parsed, Py_ssize_t row);

extern PyMethodDef equity_functions[]; /* in module_equity.c */
extern PyMethodDef omaha_functions[];  /* in module_omaha.c */
