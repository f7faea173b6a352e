// RUN: %to-ptx -O1 -g -Rpass=warpstack -fno-caret-diagnostics %s -o %t.ptx 2>&1 \
// RUN:   | FileCheck %s
// RUN: %assemble %t.ptx
// RUN: %to-ptx -O1 %s -o %t.ptx 2>&1 | count 0
//
// RUN: warpstack cc --frame-threshold=8 %stock-to-ptx -O1 -Rpass=warpstack %s \
// RUN:   -o %t.ptx 2>&1 | FileCheck %s --check-prefix=LOW
// LOW: (64 bytes) in 'small' to the soft stack: the frame is larger than 8 bytes

void use(void *);

void small(void) {
  char bytes[64];
  use(bytes);
}

void dynamic(int n) {
  // CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} in 'dynamic' to the soft stack: it is allocated at run time
  char bytes[n];
  use(bytes);
}

// CHECK-DAG: remarks.c:{{.*}} (2000 bytes) in 'large' to the soft stack: the frame is larger than 1024 bytes
void large(void) {
  char bytes[2000];
  use(bytes);
}

// CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} turned the recursion in 'tree' into a loop
int tree(int n) { return n < 2 ? n : tree(n - 1) / tree(n - 2); }

// CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} recursion in 'together' stays on the hardware stack, with a guard: it reaches a convergent operation
int together(int n) {
  __syncthreads();
  return n < 2 ? n : together(n - 1) / together(n - 2);
}

// CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} kernel 'kernel' needs at least 2000 bytes of soft stack a thread
__attribute__((nvptx_kernel)) void kernel(void) { large(); }
