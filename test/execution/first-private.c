// RUN: %cc -O0 %s -o %t.O0 && %cc -O2 %s -o %t.O2
// RUN: %passes-on-device %t.O0
// RUN: %passes-on-device %t.O2

/* Small firstprivate objects arrive whole, though a larger copy is under way
   when they are sent. */
#include <stdio.h>
#define N 4096
#define TRIPS 20

struct Pair {
  long first, second;
};
static int in[N], out[N];

static int array(int trip, int length) {
  int values[length];
  for (int i = 0; i < length; i++)
    values[i] = trip + i;
  int wrong = 0;
#pragma omp target firstprivate(values) map(to : in) map(tofrom : wrong)
  for (int i = 0; i < length; i++)
    wrong += values[i] != trip + i + in[i];
  return wrong;
}

// A scalar that is wider than a pointer is sent the same way.
static int wideScalar(int trip) {
  _Complex double value = trip;
  double real = -1;
#pragma omp target map(to : in) map(tofrom : real)
  real = __real__ value + in[0];
  return real != trip;
}

static int deferred(int trip) {
  struct Pair pair = {trip, -trip - 1};
#pragma omp target firstprivate(pair) map(to : in) map(tofrom : out) nowait
  {
    out[0] = pair.first + in[0];
    out[1] = pair.second;
  }
#pragma omp taskwait
  return out[0] != trip || out[1] != -trip - 1;
}

int main(void) {
  for (int trip = 0; trip < TRIPS; trip++) {
    int wrong[] = {array(trip, 3), array(trip, 200), wideScalar(trip),
                   deferred(trip)};
    for (int i = 0; i < 4; i++)
      if (wrong[i]) {
        printf("FAIL case %d, trip %d\n", i, trip);
        return 1;
      }
  }
  puts("ok");
  return 0;
}
