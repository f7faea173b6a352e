// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The options of `warpstack run` for files, and the trace.
//
// RUN: rm -rf %t.d && mkdir -p %t.d/root/in && cd %t.d
// RUN: echo outside > secret && ln -s ../secret root/link
// RUN: seq 20000 > root/in/numbers
// RUN: %cc -O2 %s -o %t
//
// RUN: %run --fs-root root -- %t in/numbers copy && cmp root/{in/numbers,copy}
// RUN: not %run --fs-root root -- %t ../secret a 2>&1 | grep 'Permission denied'
// RUN: not %run --fs-root root -- %t link a 2>&1 | grep 'Permission denied'
//
// RUN: %run --fs memory --fs-preload root/in --fs-export out -- %t numbers copy
// RUN: cmp root/in/numbers out/copy && test ! -e copy
// RUN: not %run --fs memory --fs-size 160K --fs-preload root/in \
// RUN:   --fs-export full -- %t numbers copy 2>&1 | grep 'No space left'
// RUN: head -c 36864 root/in/numbers | cmp - full/copy
// RUN: %fails %run --fs memory --fs-size 8K --fs-preload root -- %t a b 2> %t.err
// RUN: grep 'WARPSTACK_FS_PRELOAD: .*raise WARPSTACK_FS_SIZE' %t.err
//
// RUN: not %run --fs-socket nobody -- %t a b 2>&1 \
// RUN:   | FileCheck --check-prefix=DEAD %s
// DEAD: cannot use the file server at {{.*}}nobody: No such file
// DEAD: copy: Input/output error
//
// RUN: not env WARPSTACK_TRACE=files %run -- %t secret no/where 2>&1 \
// RUN:   | FileCheck --check-prefix=TRACE %s
// TRACE: files: block (0,0,0) thread ({{[0-9]+}},0,0): fopen("secret") = 0x5746
// TRACE-NEXT: fopen("no/where") = 0 (No such file or directory)
// TRACE-NEXT: copy: No such file or directory
// TRACE-NEXT: perror(fd 2) = 32
#include <omp.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  char from[64], to[64];
  strcpy(from, argv[1]);
  strcpy(to, argv[2]);
  int failed = 0;
#pragma omp target map(from : failed)
  {
    FILE *in = fopen(from, "r");
    FILE *out = in ? fopen(to, "w") : NULL;
    failed = !out || omp_is_initial_device();
    char part[512];
    for (size_t count; !failed && (count = fread(part, 1, sizeof part, in));)
      failed = fwrite(part, 1, count, out) != count;
    if (failed || fclose(out))
      perror("copy");
  }
  return failed;
}
