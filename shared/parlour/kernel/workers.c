#include <Python.h>

#include "workers.h"

#include <stdlib.h>

/* Waking a thread takes as long as a step of a batch, so a thread polls for a while first. */
enum { POLLS = 4000 };

struct Worker {
    PyThread_type_lock offered, done; /* each is held, and released once as a signal */
    Job *job;                         /* NULL to end the thread */
    void *context;
    int part, parts;
};

static void wait_for(PyThread_type_lock signal) {
    for (int poll = 0; poll < POLLS; poll++)
        if (PyThread_acquire_lock(signal, NOWAIT_LOCK))
            return;
    PyThread_acquire_lock(signal, WAIT_LOCK);
}

static PyThread_type_lock new_signal(void) {
    PyThread_type_lock signal = PyThread_allocate_lock();
    if (signal)
        PyThread_acquire_lock(signal, WAIT_LOCK);
    return signal;
}

static void free_signal(PyThread_type_lock signal) {
    if (signal) {
        PyThread_release_lock(signal);
        PyThread_free_lock(signal);
    }
}

static void free_worker(Worker *worker) {
    free_signal(worker->offered);
    free_signal(worker->done);
    free(worker);
}

/* The thread frees its own worker, so that nobody has to wait for its end. */
static void work(void *argument) {
    Worker *worker = argument;
    for (wait_for(worker->offered); worker->job; wait_for(worker->offered)) {
        worker->job(worker->context, worker->part, worker->parts);
        PyThread_release_lock(worker->done);
    }
    wait_for(worker->done);
    free_worker(worker);
}

bool start_workers(Workers *workers, int count) {
    while (workers->count < count) {
        Worker *worker = malloc(sizeof *worker);
        if (!worker)
            return false;
        *worker = (Worker){.offered = new_signal(), .done = new_signal()};
        if (!worker->offered || !worker->done ||
            PyThread_start_new_thread(work, worker) == (unsigned long)-1) {
            free_worker(worker);
            return false;
        }
        workers->each[workers->count++] = worker;
    }
    return true;
}

void run_job(const Workers *workers, Job *job, void *context) {
    int parts = workers->count + 1;
    for (int index = 0; index < workers->count; index++) {
        Worker *worker = workers->each[index];
        worker->job = job;
        worker->context = context;
        worker->part = index + 1;
        worker->parts = parts;
        PyThread_release_lock(worker->offered);
    }
    job(context, 0, parts);
    /* A part that nobody has begun is taken back: the machine is busy, or this process is a fork
       and has no other threads. */
    for (int index = 0; index < workers->count; index++) {
        Worker *worker = workers->each[index];
        if (PyThread_acquire_lock(worker->offered, NOWAIT_LOCK))
            job(context, worker->part, parts);
        else
            wait_for(worker->done);
    }
}

void stop_workers(Workers *workers) {
    while (workers->count) {
        Worker *worker = workers->each[--workers->count];
        worker->job = NULL;
        PyThread_release_lock(worker->offered);
        PyThread_release_lock(worker->done);
    }
}
