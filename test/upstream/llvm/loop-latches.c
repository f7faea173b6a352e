// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lanes take different ways round loops that have several entries, edges back
// and exits. Neither kernel has a soft stack.
//
// RUN: %run-kernels -O2
// FAULT: FAILED

#include "kernels.h"
#include "support.h"

uint32_t nested_input = 431307734;
static uint64_t nested_thread(uint64_t hash) {
  int fuel = 30;
  uint32_t rounds = 0;
  _Bool flag0 = 0, isSet0 = 0;
  uint32_t value0;
  _Bool flag1 = 0, isSet1 = 0;
  uint32_t value1;
  _Bool flag2 = 0, isSet2 = 0;
  uint32_t value2;
  hash = mix(hash, 12345);
  {
  place2:;
    if ((uint32_t)(hash >> 2) % 2 == 0 && --fuel > 0)
      goto place2;
    value0 = 88, isSet0 = 1;
    do {
      flag0 = (uint32_t)(hash >> 3) % 3 == 0;
      do {
        hash = mix(hash, 1);
        if ((uint32_t)(hash >> 28) % 3 == 0 && --fuel > 0)
          break;
        flag2 = (uint32_t)(hash >> 20) % 4 == 0;
      place1:;
        if ((uint32_t)(hash >> 28) % 4 == 0 && --fuel > 0)
          goto place2;
      } while (!(!flag1) && --fuel > 0);
    } while (!((uint32_t)(hash >> 0) % 3 == 0) && --fuel > 0);
  }
place0:;
  hash = mix(hash, isSet0 ? value0 : flag0);
  hash = mix(hash, isSet1 ? value1 : flag1);
  hash = mix(hash, isSet2 ? value2 : flag2);
  return hash;
}
KERNEL(nested)

static uint64_t tangled_thread(uint64_t hash) {
  int fuel = 30;
  uint32_t rounds = 0;
  _Bool flag0 = 0, isSet0 = 0;
  uint32_t value0;
  _Bool flag1 = 0, isSet1 = 0;
  uint32_t value1;
  _Bool flag2 = 0, isSet2 = 0;
  uint32_t value2;
  {
    if (flag2) {
      do {
      place2:;
        if (!flag1) {
        place1:;
          if ((uint32_t)(hash >> 29) % 4 == 0 && --fuel > 0)
            goto place2;
          value0 = ++rounds, isSet0 = 1;
        place0:;
        } else {
          if ((uint32_t)(hash >> 24) % 2 == 0 && --fuel > 0)
            goto place1;
        }
      } while (!(flag2) && --fuel > 0);
    } else {
      do {
        flag1 = (uint32_t)(hash >> 8) % 2 == 0;
        if ((uint32_t)(hash >> 12) % 2 == 0) {
          hash = mix(hash, 1);
        }
        if ((uint32_t)(hash >> 20) % 3 == 0 && --fuel > 0)
          goto place1;
      } while (!((uint32_t)(hash >> 1) % 2 == 0) && --fuel > 0);
    }
    do {
      do {
        if ((uint32_t)(hash >> 10) % 2 == 0) {
        } else {
          if ((uint32_t)(hash >> 11) % 2 == 0 && --fuel > 0)
            goto place0;
        }
      } while (!((uint32_t)(hash >> 20) % 3 == 0) && --fuel > 0);
    } while (!((uint32_t)(hash >> 28) % 4 == 0) && --fuel > 0);
  }
  hash = mix(hash, isSet0 ? value0 : flag0);
  return hash;
}
KERNEL(tangled)
