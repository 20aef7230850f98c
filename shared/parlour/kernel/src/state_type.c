/* KernelState: one game, as Python sees it. _compiled.py describes its methods. */
#include "module.h"

#include <string.h>

#include "arguments.h"
#include "parlour/kernel/dealing.h"

enum { MAX_PLAYOUTS = 1000000 };

PyTypeObject *state_type;

static KernelState *allocate(const Rules *rules) {
    KernelState *self = (KernelState *)PyType_GenericAlloc(state_type, 0);
    if (!self)
        return NULL;
    self->rules = rules;
    if ((self->state = PyMem_Malloc(rules->state_size)))
        return self;
    Py_DECREF(self);
    return (KernelState *)PyErr_NoMemory();
}

static void deallocate(KernelState *self) {
    PyMem_Free(self->state);
    PyObject_Free(self);
    Py_DECREF(state_type);
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    PyObject *capsule, *numbers;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "OO", (char *[]){"", "", NULL}, &capsule,
                                     &numbers))
        return NULL;
    const Rules *rules = PyCapsule_GetPointer(capsule, RULES_CAPSULE);
    KernelState *self = rules ? allocate(rules) : NULL;
    if (self)
        memset(self->state, 0, rules->state_size);
    if (self && !read_numbers(numbers, rules->start, self->state))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static bool has_actor(const KernelState *self) {
    return expect(self->state->actor >= 0, "no seat is to move");
}

static bool read_seat(const KernelState *self, PyObject *object, int *seat) {
    return read_int(object, "the seat", 0, self->state->players - 1, seat);
}

static PyObject *list_of_scores(const double *scores, int players) {
    PyObject *list = PyList_New(players);
    for (int seat = 0; list && seat < players; seat++)
        set_item(&list, seat, PyFloat_FromDouble(scores[seat]));
    return list;
}

static KernelState *copy(KernelState *self, PyObject *unused) {
    KernelState *twin = allocate(self->rules);
    if (twin)
        memcpy(twin->state, self->state, self->rules->state_size);
    return twin;
}

static PyObject *legal(KernelState *self, PyObject *unused) {
    Action actions[MAX_ACTIONS];
    int count = self->state->actor < 0 ? 0 : self->rules->legal(self->state, actions);
    PyObject *list = PyList_New(count);
    for (int index = 0; list && index < count; index++)
        set_item(&list, index, PyLong_FromLong(actions[index]));
    return list;
}

static PyObject *step(KernelState *self, PyObject *object) {
    int action;
    if (!read_int(object, "the action", 0, self->state->actions - 1, &action) || !has_actor(self))
        return NULL;
    if (allows(self->rules, self->state, action))
        return PyBool_FromLong(self->rules->step(self->state, action));
    return PyErr_Format(PyExc_ValueError, "action %d is not legal", action);
}

static PyObject *follow(KernelState *self, PyObject *numbers) {
    KernelState *twin = copy(self, NULL);
    bool is_taken = twin && expect(twin->state->actor != OVER, "the game is over") &&
                    read_numbers(numbers, self->rules->follow, twin->state);
    if (is_taken)
        memcpy(self->state, twin->state, self->rules->state_size);
    Py_XDECREF((PyObject *)twin);
    return is_taken ? Py_NewRef(Py_None) : NULL;
}

static PyObject *settle_chance(KernelState *self, PyObject *seed) {
    Rng rng;
    if (!read_seed(seed, &rng))
        return NULL;
    settle(self->rules, self->state, &rng);
    return Py_NewRef(Py_None);
}

static PyObject *deal(KernelState *self, PyObject *seed) {
    Rng rng;
    if (!read_seed(seed, &rng))
        return NULL;
    settle_by_seed(self->rules, self->state, rng.counter);
    return Py_NewRef(Py_None);
}

static PyObject *step_and_deal(KernelState *self, PyObject *const *arguments, Py_ssize_t count) {
    Rng rng;
    if (!expect(count == 2, "an action and a seed are needed") || !read_seed(arguments[1], &rng))
        return NULL;
    PyObject *is_whole = step(self, arguments[0]);
    if (is_whole)
        settle_by_seed(self->rules, self->state, rng.counter);
    return is_whole;
}

static PyObject *nearest_action(KernelState *self, PyObject *list) {
    int64_t values[MAX_NUMBERS];
    Numbers numbers;
    bool is_exact = false;
    if (!expect(self->rules->nearest_action, "this kernel maps no move to an action") ||
        !has_actor(self) || !open_numbers(list, values, &numbers))
        return NULL;
    int action = self->rules->nearest_action(self->state, &numbers, &is_exact);
    return are_taken(&numbers) ? Py_BuildValue("iN", action, PyBool_FromLong(is_exact)) : NULL;
}

static PyObject *history(KernelState *self, PyObject *unused) {
    const Rules *rules = self->rules;
    return PyLong_FromUnsignedLongLong(rules->history ? rules->history(self->state) : 0);
}

static PyObject *scores(KernelState *self, PyObject *unused) {
    double totals[MAX_PLAYERS];
    self->rules->scores(self->state, totals);
    return list_of_scores(totals, self->state->players);
}

static PyObject *redeal(KernelState *self, PyObject *arguments) {
    static DealCounts counts; /* the GIL guards it */
    PyObject *seat_object, *seed;
    int seat;
    Rng rng;
    if (!PyArg_ParseTuple(arguments, "OO", &seat_object, &seed) ||
        !read_seat(self, seat_object, &seat) || !read_seed(seed, &rng) || !has_actor(self))
        return NULL;
    self->rules->redeal(self->state, seat, &counts, &rng);
    return Py_NewRef(Py_None);
}

static PyObject *observe(KernelState *self, PyObject *arguments) {
    PyObject *seat_object, *array;
    int seat;
    Py_buffer out;
    if (!PyArg_ParseTuple(arguments, "OO", &seat_object, &array) ||
        !read_seat(self, seat_object, &seat) ||
        !hold_array(array, "the observation", self->state->observation_size, sizeof(float), &out))
        return NULL;
    if (self->state->actor < 0)
        memset(out.buf, 0, out.len);
    else
        self->rules->observe(self->state, seat, out.buf);
    PyBuffer_Release(&out);
    return Py_NewRef(Py_None);
}

/* Plays to the end, with every legal action equally likely. Returns the number of whole moves. */
static int64_t play_out(const Rules *rules, State *state, Rng *rng) {
    int64_t moves = 0;
    for (settle(rules, state, rng); state->actor != OVER; settle(rules, state, rng))
        moves += step_at_random(rules, state, rng);
    return moves;
}

/* Unless `guesser` is NOBODY, each playout begins with a redeal for that seat. */
static int64_t add_playouts(const KernelState *start, State *state, int count, int guesser,
                            DealCounts *counts, Rng *rng, double *sums) {
    int64_t moves = 0;
    while (count--) {
        double totals[MAX_PLAYERS];
        memcpy(state, start->state, start->rules->state_size);
        if (guesser != NOBODY)
            start->rules->redeal(state, guesser, counts, rng);
        moves += play_out(start->rules, state, rng);
        start->rules->scores(state, totals);
        for (int seat = 0; seat < state->players; seat++)
            sums[seat] += totals[seat];
    }
    return moves;
}

/* They run on copies, since another thread may change this state once the GIL is released. */
static PyObject *playouts(KernelState *self, PyObject *arguments) {
    PyObject *count_object, *seed, *seat = Py_None, *result = NULL;
    int count, guesser = NOBODY;
    DealCounts *counts = NULL;
    Rng rng;
    if (!PyArg_ParseTuple(arguments, "OO|O", &count_object, &seed, &seat) ||
        !read_int(count_object, "the count", 1, MAX_PLAYOUTS, &count) || !read_seed(seed, &rng))
        return NULL;
    if (seat != Py_None) {
        if (!read_seat(self, seat, &guesser) || !has_actor(self))
            return NULL;
        if (!(counts = PyMem_Malloc(sizeof *counts)))
            return PyErr_NoMemory();
        counts->is_counted = false;
    }
    KernelState *start = copy(self, NULL), *scratch = start ? copy(self, NULL) : NULL;
    if (scratch) {
        double sums[MAX_PLAYERS] = {0};
        PyThreadState *thread = PyEval_SaveThread();
        long long moves = add_playouts(start, scratch->state, count, guesser, counts, &rng, sums);
        PyEval_RestoreThread(thread);
        result = Py_BuildValue("LN", moves, list_of_scores(sums, start->state->players));
    }
    Py_XDECREF((PyObject *)start);
    Py_XDECREF((PyObject *)scratch);
    PyMem_Free(counts);
    return result;
}

static PyObject *save(KernelState *self, PyObject *unused) {
    return PyBytes_FromStringAndSize((const char *)self->state, self->rules->state_size);
}

static PyObject *restore(KernelState *self, PyObject *saved) {
    return read_saved(saved, self->state, self->rules->state_size) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *get_actor(KernelState *self, void *unused) {
    return PyLong_FromLong(self->state->actor);
}

static PyObject *get_has_own_random(KernelState *self, void *unused) {
    return PyBool_FromLong(self->rules->play_at_random != NULL);
}

static PyMethodDef methods[] = {
    {"copy", (PyCFunction)copy, METH_NOARGS, NULL},
    {"legal", (PyCFunction)legal, METH_NOARGS, NULL},
    {"step", (PyCFunction)step, METH_O, NULL},
    {"follow", (PyCFunction)follow, METH_O, NULL},
    {"settle", (PyCFunction)settle_chance, METH_O, NULL},
    {"deal", (PyCFunction)deal, METH_O, NULL},
    {"step_and_deal", (PyCFunction)(void (*)(void))step_and_deal, METH_FASTCALL, NULL},
    {"nearest_action", (PyCFunction)nearest_action, METH_O, NULL},
    {"history", (PyCFunction)history, METH_NOARGS, NULL},
    {"scores", (PyCFunction)scores, METH_NOARGS, NULL},
    {"redeal", (PyCFunction)redeal, METH_VARARGS, NULL},
    {"observe", (PyCFunction)observe, METH_VARARGS, NULL},
    {"playouts", (PyCFunction)playouts, METH_VARARGS, NULL},
    {"save", (PyCFunction)save, METH_NOARGS, NULL},
    {"restore", (PyCFunction)restore, METH_O, NULL},
    {0},
};

static PyGetSetDef properties[] = {
    {.name = "actor", .get = (getter)get_actor},
    {.name = "has_own_random", .get = (getter)get_has_own_random},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_new, create},
    {Py_tp_dealloc, deallocate},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    {0},
};

PyType_Spec state_spec = {
    "parlour.kernel._kernel.KernelState", sizeof(KernelState), 0, Py_TPFLAGS_DEFAULT, slots,
};
