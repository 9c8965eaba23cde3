#include "base/contention.h"

_Thread_local Contention contention;
