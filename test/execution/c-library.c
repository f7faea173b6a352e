// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// <ctype.h>, splitting words and sorting give on the device what they give on
// the host.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %cc -O0 %s -o %t && %passes-on-device %t
// RUN: %fails %run -- %t abort

#include "check.h"

#include <ctype.h>
#include <omp.h>
#include <string.h>
#include <strings.h>

enum { Cases = 257, Answers = 8 };

#pragma omp declare target
#define BIT(test)                                                              \
  bits = 2 * bits + (test(c) != 0), bits = 2 * bits + ((test)(c) != 0)

// The macros, and the functions.
static int classify(int c) {
  int bits = 0;
  BIT(isalnum), BIT(isalpha), BIT(isblank), BIT(iscntrl), BIT(isdigit);
  BIT(isgraph), BIT(islower), BIT(isprint), BIT(ispunct), BIT(isspace);
  BIT(isupper), BIT(isxdigit);
  return bits;
}

static int split(int seed) {
  char line[] = ",,One two,, THREE ,4", copy[sizeof line];
  // newlib's strsep drops an empty last field.
  line[seed % (sizeof line - 2)] = ',';
  memcpy(copy, line, sizeof line);
  int sum = 0;
  char *rest = copy;
  for (char *word; (word = strsep(&rest, ","));)
    sum = 3 * sum % 100003 + strlen(word);
  for (char *word = strtok_r(line, ", ", &rest); word;
       word = strtok_r(NULL, ", ", &rest))
    sum = 7 * sum % 100003 + 4 * (word - line) +
          2 * (strcasecmp(word, "three") < 0) + !strncasecmp(word, "oNly", 2);
  return sum;
}

static int compare(const void *left, const void *right) {
  return *(const short *)left - *(const short *)right;
}

static int sort(int seed) {
  int count = seed % 13;
  short items[count + 1], key = 3;
  for (int i = 0; i < count; i++)
    items[i] = (seed + i * i) % 11;
  qsort(items, count, sizeof *items, compare);
  short *found = bsearch(&key, items, count, sizeof *items, compare);
  int sum = found ? *found : 0;
  for (int i = 0; i < count; i++)
    sum = 11 * sum % 100003 + items[i];
  return sum;
}

static void answer(int i, int *out) {
  int c = i - 1;
  *out++ = classify(c);
  *out++ = tolower(c);
  *out++ = toupper(c);
  *out++ = isalpha((signed char)c) || isspace((signed char)c);
  *out++ = abs(100 - i);
  *out++ = (labs((100L - i) * 5000000000) + llabs(7LL - i)) % 100003;
  *out++ = i < 40 ? split(i) : 0;
  *out++ = i < 40 ? sort(i) : 0;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int got[Cases][Answers], good = 0;
  char words[] = " a  bc";
#pragma omp target map(from : good)
  {
    if (argc > 1 && !omp_is_initial_device())
      abort();
    good = !omp_is_initial_device() && strtok(words, " ") == words + 1 &&
           strtok(NULL, " ") == words + 4 && !strtok(NULL, " ");
  }
  EXPECT(good);
#pragma omp target parallel for map(from : got)
  for (int i = 0; i < Cases; i++)
    answer(i, got[i]);
  for (int i = 0; i < Cases; i++) {
    int expected[Answers];
    answer(i, expected);
    EXPECT(memcmp(expected, got[i], sizeof expected) == 0);
  }
  puts("ok");
}
