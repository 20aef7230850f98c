/* KernelBatch: a batch, as Python sees it. _kernel.pyi describes its methods. */
#pragma once

#include <Python.h>

extern PyType_Spec batch_spec;
