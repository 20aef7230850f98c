/* The Omaha functions of the Python module. */
#pragma once

#include "objects.h"

extern PyMethodDef omaha_functions[];
