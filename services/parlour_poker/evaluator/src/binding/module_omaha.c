/* Omaha as Python sees it. As for hold'em, Python says what is wrong with the cards or a spot. */
#include "objects.h"

#include "../omaha_equity.h"

INLINE bool have_omaha_tables(void) {
    static bool is_filled; /* the GIL guards it */
    if (RARELY(!is_filled) && have_tables() && !is_filled) {
        fill_omaha_tables();
        is_filled = true;
    }
    return is_filled;
}

/* 0 unless both are plainly cards, all different. */
static unsigned plain_value(PyObject *own, PyObject *shared) {
    uint8_t hole[MOST_HOLE], board[RIVER];
    int held = plain_cards(own, LEAST_HOLE, MOST_HOLE, hole);
    int shown = plain_cards(shared, FLOP, RIVER, board);
    if (held == LEAST_HOLE && shown == RIVER) /* unrolled */
        return checked_omaha(hole, LEAST_HOLE, board, RIVER);
    return held && shown ? checked_omaha(hole, held, board, shown) : 0;
}

static PyObject *eval_omaha(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    if (count != 2)
        return PyErr_Format(PyExc_TypeError, "eval_omaha takes two arguments: a hole and a board");
    if (!have_omaha_tables())
        return NULL;
    unsigned value = plain_value(arguments[0], arguments[1]);
    if (RARELY(!value)) {
        PyObject *parsed =
            PyObject_CallMethod(cards_module, "parse_omaha", "OO", arguments[0], arguments[1]);
        if (!parsed)
            return NULL;
        value = plain_value(PyTuple_GetItem(parsed, 0), PyTuple_GetItem(parsed, 1));
        Py_DECREF(parsed);
    }
    return value_object(value);
}

static PyObject *batch_values(Batch holes, Batch boards) {
    Py_buffer out;
    PyObject *values = new_values(holes.rows, &out);
    if (!values)
        return NULL;
    Py_ssize_t done;
    Py_BEGIN_ALLOW_THREADS
    done = evaluate_omaha_batch(holes, boards, out.buf);
    Py_END_ALLOW_THREADS
    PyBuffer_Release(&out);
    if (done < holes.rows) {
        Py_CLEAR(values);
        refuse_row(PyObject_CallMethod(cards_module, "parse_omaha_row", "nNN", done,
                                       row_bytes(holes, done), row_bytes(boards, done)),
                   done);
    }
    return values;
}

static PyObject *eval_omaha_many(PyObject *module, PyObject *arguments) {
    PyObject *own, *shared, *values = NULL;
    if (!PyArg_ParseTuple(arguments, "OO:eval_omaha_many", &own, &shared) || !have_omaha_tables())
        return NULL;
    /* Two memoryviews, whose shapes have been checked and cannot change. */
    PyObject *views = PyObject_CallMethod(cards_module, "omaha_rows", "OO", own, shared);
    Py_buffer holes, boards;
    if (views && PyObject_GetBuffer(PyTuple_GetItem(views, 0), &holes, PyBUF_RECORDS_RO) == 0) {
        if (PyObject_GetBuffer(PyTuple_GetItem(views, 1), &boards, PyBUF_RECORDS_RO) == 0) {
            values = batch_values(rows_of(&holes, holes.shape[1]), rows_of(&boards, boards.shape[1]));
            PyBuffer_Release(&boards);
        }
        PyBuffer_Release(&holes);
    }
    Py_XDECREF(views);
    return values;
}

static bool take(PyObject *cards, uint64_t *taken) {
    for (Py_ssize_t i = 0; i < Py_SIZE(cards); i++) {
        uint8_t card = (uint8_t)PyBytes_AsString(cards)[i];
        if (card >= DECK || has_bit(*taken, card))
            return false;
        *taken |= bit(card);
    }
    return true;
}

static bool read_packet(PyObject *known, int size, uint64_t *taken, Packet *packet) {
    if (!PyBytes_Check(known) || Py_SIZE(known) > size || !take(known, taken))
        return false;
    packet->lacking = size - (int)Py_SIZE(known);
    memcpy(packet->cards + packet->lacking, PyBytes_AsString(known), Py_SIZE(known));
    return true;
}

static bool read_spot(PyObject *fields, OmahaSpot *spot) {
    PyObject *holes, *board, *dead;
    if (!have_omaha_tables() ||
        !PyArg_ParseTuple(fields, "O!SSi", &PyTuple_Type, &holes, &board, &dead, &spot->held))
        return false;
    uint64_t taken = 0;
    Py_ssize_t players = Py_SIZE(holes);
    bool is_sound = players >= 2 && players <= MAX_PLAYERS && spot->held >= LEAST_HOLE &&
                    spot->held <= MOST_HOLE &&
                    spot->held * players + RIVER + Py_SIZE(dead) <= DECK && take(dead, &taken) &&
                    read_packet(board, RIVER, &taken, &spot->packets[0]);
    for (int p = 0; is_sound && p < players; p++)
        is_sound = read_packet(PyTuple_GetItem(holes, p), spot->held, &taken, &spot->packets[1 + p]);
    if (!is_sound)
        PyErr_SetString(PyExc_ValueError, "the spot is impossible");
    spot->players = (int)players;
    FOR_EACH_BIT(card, ~taken & (bit(DECK) - 1))
        spot->deck[spot->left++] = (uint8_t)card;
    return is_sound;
}

static PyObject *enumerate(PyObject *module, PyObject *arguments) {
    PyObject *fields;
    long long first, end;
    OmahaSpot spot = {0};
    if (!PyArg_ParseTuple(arguments, "O!LL", &PyTuple_Type, &fields, &first, &end) ||
        !read_spot(fields, &spot))
        return NULL;
    double deals = count_omaha_deals(&spot), outcomes[1 << MAX_PLAYERS] = {0};
    if (deals > 1e15 || first < 0 || first > end || (double)end > deals)
        return PyErr_Format(PyExc_ValueError, "these deals cannot be counted");
    Py_BEGIN_ALLOW_THREADS
    enumerate_omaha(&spot, first, end, outcomes);
    Py_END_ALLOW_THREADS
    return as_list(outcomes, 1 << spot.players);
}

static PyObject *sample(PyObject *module, PyObject *arguments) {
    PyObject *fields;
    unsigned long long seed;
    int samples;
    OmahaSpot spot = {0};
    if (!PyArg_ParseTuple(arguments, "O!Ki", &PyTuple_Type, &fields, &seed, &samples) ||
        !read_spot(fields, &spot))
        return NULL;
    double outcomes[1 << MAX_PLAYERS] = {0};
    Py_BEGIN_ALLOW_THREADS
    sample_omaha(&spot, seed, samples, outcomes);
    Py_END_ALLOW_THREADS
    return as_list(outcomes, 1 << spot.players);
}

PyMethodDef omaha_functions[] = {
    {"eval_omaha", (PyCFunction)(void (*)(void))eval_omaha, METH_FASTCALL,
     "eval_omaha(hole, board, /)\n--\n\n"
     "The value of the best two of four or five cards, with the best three of three to five."},
    {"eval_omaha_many", eval_omaha_many, METH_VARARGS,
     "eval_omaha_many(holes, boards, /)\n--\n\n"
     "The value of each row of an (N, 4..5) and an (N, 3..5) buffer of bytes, as an array('H')."},
    {"enumerate_omaha", enumerate, METH_VARARGS, NULL},
    {"sample_omaha", sample, METH_VARARGS, NULL},
    {NULL},
};
