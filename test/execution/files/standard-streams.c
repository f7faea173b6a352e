// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Host code and device code share the three streams, and keep their order.
//
// RUN: %cc -O2 %s -o %t
// RUN: printf '1\n2\n3\n' | %run -- %t > %t.out 2> %t.err
// RUN: FileCheck --match-full-lines %s < %t.out
// RUN: FileCheck --match-full-lines --check-prefix=ERR %s < %t.err
// RUN: printf '1\n2\n3\n' | %run --fs memory -- %t 2> /dev/null | diff %t.out -
#include <errno.h>
#include <omp.h>
#include <stdio.h>

#pragma omp declare target
void warn(int number) { fprintf(stderr, "warning %d\n", number); }
void say(const char *text) { fputs(text, stdout); }
#pragma omp end declare target

int main(void) {
  int number = 0;
  if (scanf("%d ", &number) == 1)
    printf("host read %d\n", number);
#pragma omp target
  {
    int next = 0;
    fscanf(stdin, "%d", &next);
    fprintf(stdout, "device read %d, on the host %d\n", next,
            omp_is_initial_device());
    printf("printf %d\n", next);
    say("from a function\n");
    printf("folded\n");
    putchar('x');
    puts("y");
    warn(5);
    fputs("in the region\n", stderr);
    errno = ENOSPC;
    perror("perror");
  }
  if (scanf("%d", &number) == 1)
    printf("host read %d\n", number);
  fputs("host again\n", stderr);
}

// CHECK:      host read 1
// CHECK-NEXT: device read 2, on the host 0
// CHECK-NEXT: printf 2
// CHECK-NEXT: from a function
// CHECK-NEXT: folded
// CHECK-NEXT: xy
// CHECK-NEXT: host read 3

// ERR:      warning 5
// ERR-NEXT: in the region
// ERR-NEXT: perror: No space left on device
// ERR-NEXT: host again
