// usage: checkpoint STEPS
// A kernel that logs its progress and saves its state to files, with plain
// stdio. Run it again, and it carries on from the checkpoint.
#include <stdio.h>
#include <stdlib.h>

enum { Cells = 64 };

struct State {
  int step;
  char alive[Cells];
};

static void restore(struct State *state) {
  FILE *file = fopen("checkpoint.bin", "rb");
  if (!file || fread(state, sizeof *state, 1, file) != 1)
    *state = (struct State){.alive = {[Cells / 2] = 1}};
  if (file)
    fclose(file);
}

// A crash leaves the old checkpoint or the new one, never half of each.
static int save(const struct State *state) {
  FILE *file = fopen("checkpoint.new", "wb");
  if (!file)
    return 0;
  int isWhole = fwrite(state, sizeof *state, 1, file) == 1;
  return fclose(file) == 0 && isWhole &&
         rename("checkpoint.new", "checkpoint.bin") == 0;
}

// The cellular automaton known as rule 90. Returns how many cells live.
static int advance(struct State *state) {
  struct State old = *state;
  int living = 0;
  for (int i = 0; i < Cells; i++)
    living += state->alive[i] =
        old.alive[(i + Cells - 1) % Cells] ^ old.alive[(i + 1) % Cells];
  state->step++;
  return living;
}

int main(int argc, char **argv) {
  int steps = argc > 1 ? atoi(argv[1]) : 4, isSaved = 0;
#pragma omp target map(tofrom : isSaved)
  {
    struct State state;
    restore(&state);
    FILE *log = fopen("progress.log", "a");
    for (int i = 0; log && i < steps; i++) {
      int living = advance(&state);
      fprintf(log, "step %d: %d alive\n", state.step, living);
    }
    isSaved = log && fclose(log) == 0 && save(&state);
    if (!isSaved)
      perror("checkpoint");
  }
  return !isSaved;
}
