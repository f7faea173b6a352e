// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The environment, the time, random numbers, the locale, complex mathematics
// and the rarer functions of <string.h> give what they give on the host.
//
// RUN: %cc -O1 -D_FORTIFY_SOURCE=2 %s -lm -o %t
// RUN: env WORD=found TZ=EAST-3 %run --stats %t.json -- %t | FileCheck %s
// RUN: %expect-stats %t.json 'launches > 0'
// CHECK: to a descriptor 7
// CHECK: ok

#define _GNU_SOURCE
#include "check.h"

#include <complex.h>
#include <locale.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <time.h>

enum { Room = 2000, Functions = 15, Points = 5 };

#pragma omp declare target
static volatile int caught;
static void catch (int number) { caught = number; }

static void describe(char *text, time_t second, const char *words) {
  const char *end = text + Room;
#define ADD(...) text += snprintf(text, end - text, __VA_ARGS__)
  ADD("%s %d|", getenv("WORD"), !getenv("NO_SUCH_WORD"));

  struct tm local, universal;
  localtime_r(&second, &local);
  text += strftime(text, end - text, "%F %T %a %Z %z|", &local);
  local.tm_mday += 45;
  ADD("%ld ", (long)mktime(&local));
  ADD("%d %d %s", local.tm_mon, gmtime_r(&second, &universal)->tm_hour,
      ctime(&second));

  unsigned state = 5;
  ADD("%d ", rand());
  srand(42);
  for (int i = 0; i < 40; i++)
    ADD("%d %d ", rand() % 1000, rand_r(&state) % 1000);
  ADD("%s %s %d|", setlocale(LC_ALL, NULL), localeconv()->decimal_point,
      strcoll(words, "b") < 0);
  signal(SIGINT, catch);
  raise(SIGINT);
  ADD("%d|", caught);

  char first[L_tmpnam];
  FILE *scratch = fopen(tmpnam(first), "wx");
  ADD("%d %d|", fclose(scratch), strcmp(first, tmpnam(NULL)) != 0);
  remove(first);

  char copy[40] = {0};
  char *next = stpcpy(mempcpy(copy, words, 2), words + 8);
  next = memccpy(stpncpy(next, words, 3), words, ' ', 9);
  ADD("%s %td %s %s %s %s %d", copy, next - copy,
      (char *)memmem(words, 11, "ne", 2), strcasestr(words, "TWO"),
      (char *)memrchr(words, 'n', 11), strchrnul(words, '?'),
      div(17, words[0] / 20).rem);
}

static void compute(double complex *out, double complex z) {
  double complex all[Functions] = {cexp(z),
                                   clog(z),
                                   csqrt(z),
                                   cpow(z, 1 + z),
                                   csin(z),
                                   ccos(z),
                                   ctan(z),
                                   casin(z),
                                   cacos(z),
                                   catan(z),
                                   casinh(z),
                                   cacosh(z),
                                   catanh(z),
                                   ctanh(z),
                                   cabs(z) + I * carg(conj(z)) +
                                       creal(csqrtf(4 * z / z))};
  memcpy(out, all, sizeof all);
}
#pragma omp end declare target

int main(void) {
  char words[] = "and one two", text[Room], expected[Room];
  double complex points[Points] = {0.5 + 0.25 * I, -2 + I, -0.3 - 3 * I,
                                   4 - 0.1 * I, 0.01 * I};
  double complex results[Points][Functions], wanted[Functions];
  time_t before = time(NULL), now;
  clock_t ticks;
#pragma omp target map(from : text, now, ticks, results)
  {
    clock_t start = clock();
    describe(text, 1700000000, words);
    for (int i = 0; i < Points; i++)
      compute(results[i], points[i]);
    dprintf(1, "to a %s %d\n", "descriptor", 7);
    now = time(NULL);
    ticks = clock() - start;
  }
  describe(expected, 1700000000, words);
  if (strcmp(text, expected) != 0)
    return printf("%s\n%s\n", text, expected);
  EXPECT(now >= before && now <= time(NULL) + 1 && ticks > 0);
  for (int i = 0; i < Points; i++) {
    compute(wanted, points[i]);
    for (int k = 0; k < Functions; k++)
      if (!(cabs(results[i][k] - wanted[k]) <
            (k == Functions - 1 ? 1e-6 : 1e-12) * (1 + cabs(wanted[k]))))
        return printf("function %d differs at point %d\n", k, i);
  }
  puts("ok");
}
