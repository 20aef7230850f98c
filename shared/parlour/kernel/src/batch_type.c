/* KernelBatch: a batch, as Python sees it. _kernel.pyi describes its methods. */
#include "module.h"

#include "arguments.h"
#include "batch.h"

enum { OBSERVATIONS, MASKS, REWARDS, DONES, ACTORS, ACTIONS, ARRAYS };
enum { MAX_ROWS = 1 << 20 };

typedef struct {
    PyObject_HEAD
    Batch batch;
    Py_buffer views[ARRAYS];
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

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    static char *unnamed[] = {"", "", "", "", "", NULL};
    KernelState *start;
    PyObject *size_object, *threads_object, *arrays[ARRAYS];
    int size, threads, lowest_wins;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O!OOp(OOOOOO)", unnamed, state_type,
                                     &start, &size_object, &threads_object, &lowest_wins, arrays,
                                     arrays + 1, arrays + 2, arrays + 3, arrays + 4, arrays + 5) ||
        !read_int(size_object, "the size", 1, MAX_ROWS, &size) ||
        !read_int(threads_object, "the number of threads", 1, MAX_THREADS, &threads))
        return NULL;
    KernelBatch *self = (KernelBatch *)PyType_GenericAlloc(type, 0);
    if (!self)
        return NULL;
    self->batch.reward_sign = lowest_wins ? -1 : 1;
    if (hold_arrays(self, arrays, start->state, size)) {
        if (open_batch(&self->batch, start->rules, start->state, size, threads))
            return (PyObject *)self;
        PyErr_NoMemory();
    }
    Py_DECREF(self);
    return NULL;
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

static PyObject *reset(KernelBatch *self, PyObject *object) {
    uint64_t seed = PyLong_AsUnsignedLongLong(object);
    PyThreadState *thread = PyErr_Occurred() ? NULL : enter(self, false);
    if (!thread)
        return NULL;
    bool has_games = reset_batch(&self->batch, seed);
    leave(self, thread);
    return PyBool_FromLong(self->is_reset = has_games);
}

static PyObject *step(KernelBatch *self, PyObject *unused) {
    PyThreadState *thread = enter(self, true);
    if (!thread)
        return NULL;
    int fault = step_batch(&self->batch);
    leave(self, thread);
    return fault == NOBODY ? Py_NewRef(Py_None) : PyLong_FromLong(fault);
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
    {"step", (PyCFunction)step, METH_NOARGS, NULL},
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
