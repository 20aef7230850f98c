/* The equity functions of the Python module. */
#pragma once

#include "objects.h"

extern PyMethodDef equity_functions[];
