/* KII: induction as knowledge integration. */
#ifndef KII_KII_H
#define KII_KII_H

#include <kii/automaton.h>
#include <kii/learn.h>
#include <kii/problem.h>
#include <kii/solver.h>
#include <kii/status.h>

#endif
