/* The search and the learning, as Python sees them. _kernel.pyi describes the functions. */
#include "module.h"

#include <string.h>

#include "arguments.h"
#include "parlour/kernel/dealing.h"
#include "learning.h"
#include "search.h"

enum { MAX_GAMES = 1000000 };

/* What a call works on without the GIL, when another thread may change its arguments. */
typedef struct {
    Thinker thinker;
    Py_buffer weights;
    State *start; /* a copy, which `room` follows */
    char *room;   /* for a state, and then the REMEMBERED of learning.h */
} Work;

static const Strategy *strategy_of(PyObject *object) {
    if (!PyObject_TypeCheck(object, state_type))
        return (Strategy *)PyErr_Format(PyExc_TypeError, "a KernelState is needed");
    const Strategy *strategy = ((KernelState *)object)->rules->strategy;
    expect(strategy, "this game has no strategy");
    return strategy;
}

static void end_work(Work *work) {
    PyMem_Free(work->start);
    PyMem_Free(work->thinker.deal_counts);
    PyBuffer_Release(&work->weights);
}

static bool begin_work(Work *work, PyObject *object, PyObject *weights, PyObject *seed) {
    const Strategy *strategy = strategy_of(object);
    if (!strategy || !read_seed(seed, &work->thinker.rng) ||
        !hold_array(weights, "the weights", strategy->weight_count, sizeof(float), &work->weights))
        return false;
    const KernelState *from = (KernelState *)object;
    size_t size = from->rules->state_size;
    work->start = PyMem_Malloc((2 + REMEMBERED) * size);
    work->thinker.deal_counts = PyMem_Malloc(sizeof(DealCounts));
    if (!work->start || !work->thinker.deal_counts) {
        end_work(work);
        return PyErr_NoMemory();
    }
    work->thinker.deal_counts->is_counted = false;
    memcpy(work->start, from->state, size);
    work->room = (char *)work->start + size;
    work->thinker.rules = from->rules;
    work->thinker.weights = work->weights.buf;
    return true;
}

/* The actions of one whole and legal move, or none. */
static bool read_move(const Work *work, PyObject *actions, Move *move) {
    const Rules *rules = work->thinker.rules;
    State *state = memcpy(work->room, work->start, rules->state_size);
    bool is_whole = false;
    for (; move->count < PyTuple_Size(actions); move->count++) {
        int action;
        if (!read_int(PyTuple_GetItem(actions, move->count), "an action", 0, MAX_ACTIONS,
                      &action) ||
            !expect(!is_whole && allows(rules, state, action), "the move is not legal"))
            return false;
        move->actions[move->count] = (Action)action;
        is_whole = rules->step(state, action);
    }
    return expect(is_whole || !move->count, "the move is not whole");
}

static PyObject *list_of_estimates(const Estimate *estimates, int count) {
    PyObject *list = PyList_New(count);
    for (int index = 0; list && index < count; index++) {
        const Estimate *each = &estimates[index];
        PyObject *actions = PyList_New(each->move.count);
        for (int at = 0; actions && at < each->move.count; at++)
            set_item(&actions, at, PyLong_FromLong(each->move.actions[at]));
        set_item(&list, index, Py_BuildValue("Ndd", actions, each->value, each->error));
    }
    return list;
}

static PyObject *appraise_moves(PyObject *module, PyObject *arguments) {
    PyObject *state, *weights, *seed, *budget_object, *actions, *result = NULL;
    int budget;
    Work work = {0};
    Move wanted = {0};
    if (!PyArg_ParseTuple(arguments, "OOOOO!", &state, &weights, &seed, &budget_object,
                          &PyTuple_Type, &actions) ||
        !read_int(budget_object, "the budget", 1, MAX_BUDGET, &budget) ||
        !begin_work(&work, state, weights, seed))
        return NULL;
    if (expect(work.start->actor >= 0, "no seat is to move") &&
        read_move(&work, actions, &wanted)) {
        Estimate estimates[MAX_CANDIDATES];
        PyThreadState *thread = PyEval_SaveThread();
        int count = appraise(&work.thinker, work.start, budget, &wanted, work.room, estimates);
        PyEval_RestoreThread(thread);
        result = list_of_estimates(estimates, count);
    }
    end_work(&work);
    return result;
}

static PyObject *value_each_action(PyObject *module, PyObject *arguments) {
    PyObject *state, *weights, *seed, *budget_object, *array;
    int budget;
    Work work = {0};
    Py_buffer values;
    if (!PyArg_ParseTuple(arguments, "OOOOO", &state, &weights, &seed, &budget_object, &array) ||
        !read_int(budget_object, "the budget", 1, MAX_BUDGET, &budget) ||
        !begin_work(&work, state, weights, seed))
        return NULL;
    bool is_held = hold_array(array, "the values", work.start->actions, sizeof(float), &values);
    if (is_held) {
        PyThreadState *thread = PyEval_SaveThread();
        value_actions(&work.thinker, work.start, budget, work.room, values.buf);
        PyEval_RestoreThread(thread);
        PyBuffer_Release(&values);
    }
    end_work(&work);
    return is_held ? Py_NewRef(Py_None) : NULL;
}

static void play_games(Work *work, int games, bool of_worth, float *gradient) {
    size_t size = work->thinker.rules->state_size;
    while (games--) {
        State *state = memcpy(work->room, work->start, size);
        (of_worth ? practise_worth : practise_choices)(&work->thinker, state, work->room + size,
                                                       gradient);
    }
}

static PyObject *practise(PyObject *module, PyObject *arguments) {
    PyObject *state, *weights, *seed, *games_object, *array;
    int games, of_worth;
    Work work = {0};
    Py_buffer gradient;
    if (!PyArg_ParseTuple(arguments, "OOOOpO", &state, &weights, &seed, &games_object, &of_worth,
                          &array) ||
        !read_int(games_object, "the games", 1, MAX_GAMES, &games) ||
        !begin_work(&work, state, weights, seed))
        return NULL;
    int count = work.thinker.rules->strategy->weight_count;
    bool is_held = hold_array(array, "the gradient", count, sizeof(float), &gradient);
    if (is_held) {
        play_games(&work, games, of_worth, gradient.buf);
        PyBuffer_Release(&gradient);
    }
    end_work(&work);
    return is_held ? Py_NewRef(Py_None) : NULL;
}

static PyObject *weight_count(PyObject *module, PyObject *state) {
    const Strategy *strategy = strategy_of(state);
    return strategy ? PyLong_FromLong(strategy->weight_count) : NULL;
}

PyMethodDef thinking_functions[] = {
    {"appraise", appraise_moves, METH_VARARGS, NULL},
    {"value_actions", value_each_action, METH_VARARGS, NULL},
    {"practise", practise, METH_VARARGS, NULL},
    {"weight_count", weight_count, METH_O, NULL},
    {0},
};
