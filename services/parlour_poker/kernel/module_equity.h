/* The equity functions of the Python module. */
#pragma once

#include "loading.h"

extern PyMethodDef equity_functions[];
