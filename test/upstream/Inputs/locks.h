// Teams take turns to add to a plain variable, under a lock.
#pragma once

#include "check.h"

enum { Trips = 40 };

// Nothing waits while it holds a lock, so the teams need not run together. The
// addresses stay in registers, since a wait for a load would hide the fault.
#define ON_TEAMS                                                               \
  _Pragma("omp target teams distribute num_teams(8) thread_limit(2) \
           map(held, total)")
#define ADD_UNDER(take, give)                                                  \
  do {                                                                         \
    int held = 0, total = 0;                                                   \
    ON_TEAMS                                                                   \
    for (int i = 0; i < Trips; i++) {                                          \
      int *lock = &held, *sum = &total, unheld;                                \
      do                                                                       \
        unheld = 0;                                                            \
      while (!(take));                                                         \
      ++*sum;                                                                  \
      give;                                                                    \
    }                                                                          \
    EXPECT(total == Trips);                                                    \
  } while (0)
