// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's compiler never gets the image as an array of numbers, and the
// program holds it unchanged. The user's own array of that name is left alone.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d && cp %s source.c
// RUN: for compiler in "%cc" "%cxx"; do \
// RUN:   rm -f app* && $compiler -O2 -save-temps source.c -o app || exit; \
// RUN:   grep -EA1 'gcn_code..? = ' app.xamdgcn*.c | grep -qE '= ."|#embed' && \
// RUN:   cmp %s source.c && %passes-on-device ./app && python3 -c \
// RUN:     'import sys; a, b = (open(f, "rb").read() for f in sys.argv[1:]); \
// RUN:      sys.exit(a not in b)' app*.hsaco app || exit; \
// RUN: done
#include "check.h"

#include <omp.h>

static unsigned char gcn_code[] = {
    1,
    2,
};

int main(void) {
  int isOnHost = 1;
#pragma omp target map(from : isOnHost)
  isOnHost = omp_is_initial_device();
  EXPECT(!isOnHost && sizeof gcn_code == 2);
  puts("ok");
}
