// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// HSA has an entry point for each memory order of an operation, and version 1.0
// spelled the orders differently. Here all are sequentially consistent.
#pragma once

#define GPUSIM_HSA_LOAD_ORDERS(define, name)                                   \
  define(name, relaxed) define(name, acquire) define(name, scacquire)

#define GPUSIM_HSA_STORE_ORDERS(define, name)                                  \
  define(name, relaxed) define(name, release) define(name, screlease)

#define GPUSIM_HSA_UPDATE_ORDERS(define, name)                                 \
  GPUSIM_HSA_LOAD_ORDERS(define, name)                                         \
  define(name, release) define(name, screlease) define(name, acq_rel)          \
      define(name, scacq_screl)
