/* Checking what Python passes. Each function returns false with an exception set. */
#pragma once

#include <Python.h>

#include "parlour/kernel/rules.h"

enum { MAX_NUMBERS = 1024 };

bool expect(bool holds, const char *otherwise);
bool read_seed(PyObject *object, Rng *rng);
bool read_int(PyObject *object, const char *name, int least, int most, int *value);
/* Copies a list of whole numbers into `values`, which has room for MAX_NUMBERS. */
bool open_numbers(PyObject *list, int64_t *values, Numbers *numbers);
/* Whether a game has read them all, and has refused none. */
bool are_taken(const Numbers *numbers);
/* Gives such a list to a game's `start` or `follow`. */
bool read_numbers(PyObject *list, void (*reader)(State *, Numbers *), State *state);
/* A writable, aligned and contiguous array of exactly `items` items. The caller releases it. */
bool hold_array(PyObject *array, const char *name, int64_t items, int item_size, Py_buffer *view);

/* Takes over `item`, which may be NULL after an error. The list is then dropped. */
void set_item(PyObject **list, int index, PyObject *item);

/* Copies the bytes that a `save` gave, if there are `size` of them. */
bool read_saved(PyObject *saved, void *target, size_t size);
