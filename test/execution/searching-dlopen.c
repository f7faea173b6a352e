// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// From MPI_Init on, UCX replaces dlopen with one that searches the caller's
// folders for a file before it asks what is loaded under that name.
//
// RUN: %cc -O2 -Wl,--export-dynamic-symbol=dlopen %s -o %t
// RUN: %passes-on-device %t
//
// libgomp must have used the stand-in for its plugin, whichever file it opened.
// RUN: %if gcc %{ env LD_DEBUG=bindings LD_DEBUG_OUTPUT=%t.$$ %run -- %t %}
// RUN: %if gcc %{ cat %t.$$.* | grep GOMP_OFFLOAD_run > %t.log && rm %t.$$.* %}
// RUN: %if gcc && nvptx %{ grep 'warpstack/libgomp/.*-nvptx' %t.log %}
// RUN: %if gcc && amdgcn %{ grep 'warpstack/libgomp/.*-gcn' %t.log %}
#define _GNU_SOURCE
#include "check.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

static int isHooked;

void *dlopen(const char *name, int flags) {
  void *(*stock)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
  Dl_info caller;
  if (!isHooked || !name || strchr(name, '/') ||
      !dladdr(__builtin_return_address(0), &caller))
    return stock(name, flags);
  void *library = stock(caller.dli_fname, RTLD_LAZY);
  static Dl_serinfo list[1024];
  EXPECT(dlinfo(library, RTLD_DI_SERINFOSIZE, list) == 0 &&
         list->dls_size <= sizeof list &&
         dlinfo(library, RTLD_DI_SERINFO, list) == 0);
  const Dl_serpath *folders = list->dls_serpath;
  for (unsigned i = 0; i < list->dls_cnt; i++) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folders[i].dls_name, name);
    if (access(path, F_OK) == 0)
      return stock(path, flags);
  }
  return stock(name, flags);
}

int main(int argc, char **argv) {
  isHooked = 1;
  int count = 100000 * argc, isRight = 0;
#pragma omp target map(from : isRight)
  {
    char bytes[count];
    fill(bytes, count, 3);
    isRight = holds(bytes, count, 3);
  }
  EXPECT(isRight);
  puts("ok");
}
