// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t.O2 && %passes-on-device %t.O2

/* Stack variables seen by other threads of the team: (a) the initial thread's
   array is filled by a parallel loop; (b) each thread publishes the address of
   a local and its neighbour reads it. Fails if only one thread ran. */
#include <omp.h>
#include <stdio.h>
#define T 8
#pragma omp declare target
__attribute__((noinline)) int exchange(int *volatile *board) {
  int me = omp_get_thread_num(), n = omp_get_num_threads(), next = (me + 1) % n;
  int mine[4] = {me, 0, 0, 100 + me};
  board[me] = mine;
#pragma omp barrier
  int wrong = board[next][0] != next || board[next][3] != 100 + next;
#pragma omp barrier
  return wrong;
}
#pragma omp end declare target
int main(void) {
  int bad = 0, threads = 0;
#pragma omp target map(tofrom : bad, threads)
  {
    int table[512];
    int *volatile board[T];
#pragma omp parallel for num_threads(T)
    for (int k = 0; k < 512; k++)
      table[k] = 3 * k;
    for (int k = 0; k < 512; k++)
      bad += table[k] != 3 * k;
#pragma omp parallel num_threads(T)
    {
      int w = exchange(board);
#pragma omp atomic
      bad += w;
#pragma omp atomic
      threads++;
    }
  }
  if (bad || threads < 2) {
    printf("FAIL bad=%d threads=%d\n", bad, threads);
    return 1;
  }
  puts("ok");
  return 0;
}
