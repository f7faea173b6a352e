// A program without the runtime fails to link. If the link is forced, the entry
// refuses to run, though the driver does not notice the missing arguments.
//
// Without the runtime, this libomptarget cannot use such a GPU at all.
// UNSUPPORTED: has-generic-processors && !gfx90a
// RUN: %cc -O2 -c %s -o %t.o
// DEFINE: %{link} = %clang -O2 -fopenmp %offload %t.o -o %t $(warpstack flags \
// DEFINE:   %clang -O2 -fopenmp %offload | sed 's/ -lwarpstack-omptarget//')
// RUN: not %{link} 2>&1 | FileCheck %s --check-prefix=LINK
// LINK: undefined reference to {{.}}__warpstack_omptarget_adapter_v2
//
// RUN: %{link} -Wl,--defsym=__warpstack_omptarget_adapter_v2=0
// RUN: env GPUSIM_CHECK_ARGUMENTS=0 %fails %run -- %t 2>&1 | FileCheck %s
// libomptarget may notice first. On AMD only our runtime could print the words.
// CHECK: {{this kernel needs the warpstack runtime|ismatch (of|in) kernel arguments|invalid kernel arguments size|hardware trap}}
//
// A device link without the plugin says so too.
// RUN: not %stock-cc -O2 %t.o -o %t 2>&1 | FileCheck %s --check-prefix=PLUGIN
// PLUGIN: __warpstack_plugin_must_run_in_device_link

#include "check.h"

#pragma omp declare target
static int work(int id) {
  char array[id + 1];
  fill(array, id + 1, id);
  return holds(array, id + 1, id);
}
#pragma omp end declare target

MAIN_ON_THREADS(4, work)
