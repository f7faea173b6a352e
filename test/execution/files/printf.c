// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// printf has glibc's text and result, though no device code names stdout. Each
// build has one reason not to leave it with the target's own.
//
// DEFINE: %{case} =
// DEFINE: %{check} = %cc -O2 -D%{case} %s -o %t && %run --stats %t.json -- %t > %t.out \
// DEFINE:   && %expect-stats %t.json 'launches > 0' && %t host | diff - %t.out
// REDEFINE: %{case} = LENGTHS
// RUN: %{check}
// REDEFINE: %{case} = RESULT
// RUN: %{check}
// REDEFINE: %{case} = CONVERSIONS
// RUN: %{check}
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

int main(int argc, char **argv) {
  size_t large = (size_t)41 << 32;
  int result = 0;
  printf("host ");
#pragma omp target map(result) if (argc == 1)
  {
#if defined(LENGTHS)
    printf("%zu %td %jx %lld %d\n", large, (ptrdiff_t)-large, (uintmax_t)large,
           (long long)large, 7);
#elif defined(RESULT)
    result = printf("%d and %d\n", 1234, 5);
#elif defined(CONVERSIONS)
    printf("%hhd %a %F %.*s %zu %s", 300, 0.1, 1 / 0., 2, "abc", large,
           "items");
#endif
  }
  printf(" %d\n", result);
}
