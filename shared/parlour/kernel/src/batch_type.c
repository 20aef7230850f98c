/* KernelBatch: a batch, as Python sees it. _kernel.pyi describes its methods. */
#include "module.h"

#include "arguments.h"
#include "batch.h"
#include "search.h"

enum { OBSERVATIONS, MASKS, REWARDS, DONES, ACTORS, ACTIONS, ARRAYS, WEIGHTS = ARRAYS };
enum { MAX_ROWS = 1 << 20 };

typedef struct {
    PyObject_HEAD
    Batch batch;
    Py_buffer views[ARRAYS + 1];
    int held;     /* how many of the views */
    bool is_busy; /* a call has released the GIL */
    bool is_reset;
} KernelBatch;

static void deallocate(KernelBatch *self) {
    PyTypeObject *type = Py_TYPE((PyObject *)self);
    close_batch(&self->batch);
    while (self->held)
        PyBuffer_Release(&self->views[--self->held]);
    PyObject_Free(self);
    Py_DECREF(type);
}

static bool hold_arrays(KernelBatch *self, PyObject **arrays, const State *start, int size) {
    const struct {
        const char *name;
        int64_t columns;
        int item_size;
    } shapes[ARRAYS] = {
        [OBSERVATIONS] = {"observations", start->observation_size, sizeof(float)},
        [MASKS] = {"masks", start->actions, 1},
        [REWARDS] = {"rewards", start->players, sizeof(float)},
        [DONES] = {"dones", 1, 1},
        [ACTORS] = {"actors", 1, sizeof(int64_t)},
        [ACTIONS] = {"actions", 1, sizeof(int64_t)},
    };
    Py_buffer *views = self->views;
    for (int index = 0; index < ARRAYS; self->held = ++index)
        if (!hold_array(arrays[index], shapes[index].name, size * shapes[index].columns,
                        shapes[index].item_size, &views[index]))
            return false;
    self->batch.arrays = (Arrays){
        .observations = views[OBSERVATIONS].buf,
        .masks = views[MASKS].buf,
        .rewards = views[REWARDS].buf,
        .dones = views[DONES].buf,
        .actors = views[ACTORS].buf,
        .actions = views[ACTIONS].buf,
    };
    return true;
}

/* The states must be of one game and one table, so that they all fit the arrays. */
static const Rules *read_starts(PyObject *tuple, const State **starts, Plan *plan) {
    const Rules *rules = NULL;
    Py_ssize_t count = PyTuple_Size(tuple);
    if (!expect(0 < count && count <= MAX_PLAYERS, "a start is needed for each turn of the seats"))
        return NULL;
    for (plan->turns = 0; plan->turns < count; plan->turns++) {
        KernelState *start = (KernelState *)PyTuple_GetItem(tuple, plan->turns);
        if (!expect(PyObject_TypeCheck((PyObject *)start, state_type), "a start is a KernelState"))
            return NULL;
        const State *state = starts[plan->turns] = start->state;
        rules = rules ? rules : start->rules;
        if (!expect(start->rules == rules && state->players == starts[0]->players &&
                        state->actions == starts[0]->actions &&
                        state->observation_size == starts[0]->observation_size,
                    "the starts must be of one table"))
            return NULL;
    }
    bool fits = 0 <= plan->first_turn && plan->first_turn <= starts[0]->players - plan->turns;
    return expect(fits, "the turns of the seats must be less than the players") ? rules : NULL;
}

static bool hold_weights(KernelBatch *self, const Rules *rules, PyObject *weights) {
    if (weights == Py_None)
        return true;
    if (!expect(rules->strategy, "this game has no strategy") ||
        !hold_array(weights, "the weights", rules->strategy->weight_count, sizeof(float),
                    &self->views[WEIGHTS]))
        return false;
    self->batch.plan.weights = self->views[self->held++].buf;
    return true;
}

static bool read_roles(PyObject *tuple, int players, Plan *plan) {
    if (!expect(PyTuple_Size(tuple) == players, "a role is needed for each seat"))
        return false;
    for (int seat = 0; seat < players; seat++)
        if (!read_int(PyTuple_GetItem(tuple, seat), "a role", POLICY,
                      plan->weights ? MAX_BUDGET : RANDOM, &plan->roles[seat]))
            return false;
    return true;
}

static bool set_up(KernelBatch *self, PyObject *arguments, PyObject *keywords) {
    static char *names[] = {"starts", "first_turn", "size", "threads", "arrays", "roles",
                            "weights", "reward_unit", "skips_forced", "is_endless", NULL};
    Plan *plan = &self->batch.plan;
    PyObject *start_objects, *size_object, *threads_object, *arrays[ARRAYS], *roles, *weights;
    const State *starts[MAX_PLAYERS];
    const Rules *rules;
    int size, threads, skips_forced, is_endless;
    if (!PyArg_ParseTupleAndKeywords(
            arguments, keywords, "O!iOO(OOOOOO)O!Odpp", names, &PyTuple_Type, &start_objects,
            &plan->first_turn, &size_object, &threads_object, arrays, arrays + 1, arrays + 2,
            arrays + 3, arrays + 4, arrays + 5, &PyTuple_Type, &roles, &weights, &plan->reward_unit,
            &skips_forced, &is_endless) ||
        !read_int(size_object, "the size", 1, MAX_ROWS, &size) ||
        !read_int(threads_object, "the number of threads", 1, MAX_THREADS, &threads) ||
        !(rules = read_starts(start_objects, starts, plan)) ||
        !hold_arrays(self, arrays, starts[0], size) || !hold_weights(self, rules, weights) ||
        !read_roles(roles, starts[0]->players, plan))
        return false;
    plan->skips_forced = skips_forced;
    plan->is_endless = is_endless;
    return open_batch(&self->batch, rules, starts, size, threads) || PyErr_NoMemory();
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    KernelBatch *self = (KernelBatch *)PyType_GenericAlloc(type, 0);
    if (self && !set_up(self, arguments, keywords))
        Py_CLEAR(self);
    return (PyObject *)self;
}

/* Releases the GIL, or returns NULL with an exception set. */
static PyThreadState *enter(KernelBatch *self, bool needs_games) {
    if (self->is_busy || (needs_games && !self->is_reset)) {
        const char *fault = self->is_busy ? "is in use by another thread" : "has no games";
        PyErr_Format(PyExc_RuntimeError, "the batch %s", fault);
        return NULL;
    }
    self->is_busy = true;
    return PyEval_SaveThread();
}

static void leave(KernelBatch *self, PyThreadState *thread) {
    PyEval_RestoreThread(thread);
    self->is_busy = false;
}

static PyObject *verdict(KernelBatch *self, int fault) {
    self->is_reset = fault != STUCK;
    return fault == FINE ? Py_NewRef(Py_None) : PyLong_FromLong(fault);
}

static PyObject *reset(KernelBatch *self, PyObject *object) {
    uint64_t seed = PyLong_AsUnsignedLongLong(object);
    PyThreadState *thread = PyErr_Occurred() ? NULL : enter(self, false);
    if (!thread)
        return NULL;
    int fault = reset_batch(&self->batch, seed);
    leave(self, thread);
    return verdict(self, fault);
}

static PyObject *step(KernelBatch *self, PyObject *object) {
    int role;
    if (!read_int(object, "the role", POLICY, LEARNER, &role))
        return NULL;
    PyThreadState *thread = enter(self, true);
    if (!thread)
        return NULL;
    int fault = step_batch(&self->batch, role);
    leave(self, thread);
    return verdict(self, fault);
}

static PyObject *value_each_action(KernelBatch *self, PyObject *arguments) {
    Batch *batch = &self->batch;
    PyObject *budget_object, *array;
    int budget;
    Py_buffer values;
    int64_t items = (int64_t)batch->size * ((const State *)batch->starts)->actions;
    if (!PyArg_ParseTuple(arguments, "OO", &budget_object, &array) ||
        !expect(batch->plan.weights, "the batch has no weights") ||
        !read_int(budget_object, "the budget", 1, MAX_BUDGET, &budget) ||
        !hold_array(array, "the values", items, sizeof(float), &values))
        return NULL;
    PyThreadState *thread = enter(self, true);
    if (thread) {
        value_batch(batch, budget, values.buf);
        leave(self, thread);
    }
    PyBuffer_Release(&values);
    return thread ? Py_NewRef(Py_None) : NULL;
}

static PyObject *sample(KernelBatch *self, PyObject *unused) {
    PyThreadState *thread = enter(self, true);
    if (!thread)
        return NULL;
    sample_batch(&self->batch);
    leave(self, thread);
    return Py_NewRef(Py_None);
}

static bool is_idle(const KernelBatch *self) {
    return expect(!self->is_busy, "the batch is in use by another thread");
}

static PyObject *moves(KernelBatch *self, PyObject *unused) {
    return is_idle(self) ? PyLong_FromLongLong(count_moves(&self->batch)) : NULL;
}

static PyObject *save(KernelBatch *self, PyObject *unused) {
    const Batch *batch = &self->batch;
    if (!is_idle(self) || !expect(self->is_reset, "the batch has no games"))
        return NULL;
    return PyBytes_FromStringAndSize(batch->rows, batch->size * batch->row_size);
}

static PyObject *restore(KernelBatch *self, PyObject *saved) {
    const Batch *batch = &self->batch;
    if (!is_idle(self) || !read_saved(saved, batch->rows, batch->size * batch->row_size))
        return NULL;
    self->is_reset = true;
    return Py_NewRef(Py_None);
}

static PyMethodDef methods[] = {
    {"reset", (PyCFunction)reset, METH_O, NULL},
    {"step", (PyCFunction)step, METH_O, NULL},
    {"value_actions", (PyCFunction)value_each_action, METH_VARARGS, NULL},
    {"moves", (PyCFunction)moves, METH_NOARGS, NULL},
    {"sample", (PyCFunction)sample, METH_NOARGS, NULL},
    {"save", (PyCFunction)save, METH_NOARGS, NULL},
    {"restore", (PyCFunction)restore, METH_O, NULL},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_new, create},
    {Py_tp_dealloc, deallocate},
    {Py_tp_methods, methods},
    {0},
};

PyType_Spec batch_spec = {
    "parlour.kernel._kernel.KernelBatch", sizeof(KernelBatch), 0, Py_TPFLAGS_DEFAULT, slots,
};
