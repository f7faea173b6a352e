// No call cycle is left among the user's functions.
//
// RUN: %to-ptx -O0 %s -o %t.ptx && FileCheck %s < %t.ptx && %assemble %t.ptx
// RUN: %to-ptx -O2 -g %s -o %t.ptx && FileCheck %s < %t.ptx && %assemble %t.ptx

// The two become one function, which calls only the overflow report.
// CHECK: .entry kernel(
// CHECK: isEven,
// CHECK: .func {{.*}}isEven({{$}}
// CHECK-NOT: {{isOdd|isEven,|\.entry}}

static int isOdd(unsigned n, int *trail);

__attribute__((noinline)) static int isEven(unsigned n, int *trail) {
  return n == 0 ? 1 : (*trail ^= isOdd(n - 1, trail));
}

__attribute__((noinline)) static int isOdd(unsigned n, int *trail) {
  return n == 0 ? 0 : (*trail += isEven(n - 1, trail));
}

__attribute__((nvptx_kernel)) void kernel(int *out) {
  *out = isEven(*out, out);
}
