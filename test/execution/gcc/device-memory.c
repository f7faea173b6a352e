// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The calls on a device's memory that each release has.
//
// REQUIRES: nvptx
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#include "check.h"

#include <omp.h>
#include <string.h>

static void copyBox(int dimensions) {
  int host[4][5][6], back[4][5][6] = {0};
  for (int i = 0; i < 4 * 5 * 6; i++)
    (&host[0][0][0])[i] = i;
  int *first = omp_target_alloc(sizeof host, 0);
  int *second = omp_target_alloc(sizeof host, 0);
  const size_t sizes[] = {4, 5, 6}, volume[] = {2, 3, 4}, at[] = {1, 1, 2},
               origin[] = {0, 0, 0};
  int skip = 3 - dimensions, onHost = omp_get_initial_device();
#define COPY(to, from, toAt, fromAt, toDevice, fromDevice)                     \
  EXPECT(omp_target_memcpy_rect(to, from, sizeof(int), dimensions,             \
                                volume + skip, toAt + skip, fromAt + skip,     \
                                sizes + skip, sizes + skip, toDevice,          \
                                fromDevice) == 0)
  COPY(first, host, origin, at, 0, onHost);
  COPY(second, first, at, origin, 0, 0);
  COPY(back, second, origin, at, onHost, 0);
  EXPECT(back[0][2][3] == host[1 - skip][3][5] && back[0][3][0] == 0);
  int corner = 0;
#pragma omp target is_device_ptr(first) map(corner)
  corner = *first;
  EXPECT(corner == host[1 - skip][1][2]);

#if __GNUC__ >= 16
  omp_target_memset(first, 1, sizeof(int), 0);
#pragma omp target is_device_ptr(first) map(corner)
  corner = *first;
  EXPECT(corner == 0x01010101);
  EXPECT(omp_target_is_accessible(first, sizeof host, 0));
#endif
  omp_target_free(first, 0);
  omp_target_free(second, 0);
}

int main(void) {
  copyBox(2);
  copyBox(3);
#if __GNUC__ >= 15
  EXPECT(strncmp(omp_get_uid_from_device(0), "GPU-", 4) == 0);
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  EXPECT(omp_get_interop_ptr(object, omp_ipr_targetsync, NULL) != NULL);
#pragma omp interop destroy(object)
#endif
#if __GNUC__ >= 16
  int *managed = omp_alloc(sizeof(int), ompx_gnu_managed_mem_alloc);
#pragma omp target is_device_ptr(managed)
  *managed = 42;
  EXPECT(*managed == 42);
  omp_free(managed, ompx_gnu_managed_mem_alloc);
#endif
  puts("ok");
}
