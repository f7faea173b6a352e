// <string.h> gives on the device what it gives on the host.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#include "check.h"

#include <omp.h>
#include <string.h>

enum { Texts = 7, Answers = 18 };

#pragma omp declare target
static int sign(int number) { return (number > 0) - (number < 0); }
static int place(const void *found, const char *text) {
  return found ? (const char *)found - text : -1;
}
static int digest(const char *bytes, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum = (31 * sum + bytes[i]) % 100003;
  return sum;
}

static void answer(const char *a, const char *b, int n, int *out) {
  char buffer[n + 24];
  *out++ = strlen(a);
  *out++ = strnlen(a, n);
  *out++ = sign(strcmp(a, b));
  *out++ = sign(strncmp(a, b, n));
  *out++ = sign(memcmp(a, b, n));
  *out++ = place(memchr(a, b[0], n), a);
  *out++ = place(strchr(a, b[0]), a);
  *out++ = place(strrchr(a, b[0]), a);
  *out++ = place(strstr(a, b), a);
  *out++ = place(strpbrk(a, b), a);
  *out++ = strspn(a, b);
  *out++ = strcspn(a, b);
  *out++ = digest(memset(buffer, '#', sizeof buffer), sizeof buffer);
  *out++ = digest(strncpy(buffer, a, n), sizeof buffer);
  *out++ = digest(strcat(strcpy(buffer, a), b), sizeof buffer);
  *out++ = digest(strncat(buffer, a, n), sizeof buffer);
  *out++ = digest(memcpy(buffer, b, n), sizeof buffer);
  *out++ = digest(memmove(buffer + 1, buffer, n), 20);
}
#pragma omp end declare target

int main(void) {
  char texts[Texts][8] = {"", "a", "ab", "abab", "banana", "nan", "a\xe9"};
  int got[Texts * Texts][Answers], onHost = 1;
#pragma omp target parallel for map(from : got) map(onHost)
  for (int i = 0; i < Texts * Texts; i++) {
    answer(texts[i / Texts], texts[i % Texts], i % 8, got[i]);
    onHost = omp_is_initial_device();
  }
  EXPECT(!onHost);
  for (int i = 0; i < Texts * Texts; i++) {
    int expected[Answers];
    answer(texts[i / Texts], texts[i % Texts], i % 8, expected);
    EXPECT(memcmp(expected, got[i], sizeof expected) == 0);
  }
  puts("ok");
}
