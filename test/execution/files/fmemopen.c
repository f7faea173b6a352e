// Streams on the program's own memory give what glibc's give.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#include "check.h"
#include <errno.h>
#include <string.h>

enum { Modes = 6, Room = 16 };

typedef struct {
  char bytes[Room];
  char text[2 * Room];
  long results[10];
} Outcome;

#pragma omp declare target
static void use(int mode, int length, Outcome *outcome) {
  const char modes[Modes][3] = {"r", "r+", "w", "w+", "a", "a+"};
  char bytes[Room] = "12 ab\0hidden bit";
  long *result = outcome->results;
  FILE *stream = fmemopen(bytes, Room - 1, modes[mode]);
  setbuf(stream, NULL);
  *result++ = ftell(stream);
  *result++ = fileno(stream) == -1 && errno == EBADF;
  fprintf(stream, "%*d", length, 7);
  *result++ = ferror(stream);
  *result++ = fseek(stream, 0, SEEK_END);
  *result++ = ftell(stream);
  *result++ = fseek(stream, Room, SEEK_SET);
  rewind(stream);
  *result++ = fread(outcome->text, 1, sizeof outcome->text, stream);
  *result++ = feof(stream);
  *result++ = fclose(stream);
  memcpy(outcome->bytes, bytes, Room);
}
#pragma omp end declare target

int main(void) {
  enum { Cases = Modes * 4 };
  static Outcome device[Cases], host[Cases];
  const int lengths[] = {1, 9, Room - 1, 40};
#pragma omp target teams distribute parallel for num_teams(1) map(device)
  for (int i = 0; i < Cases; i++)
    use(i % Modes, lengths[i / Modes], &device[i]);
  for (int i = 0; i < Cases; i++) {
    use(i % Modes, lengths[i / Modes], &host[i]);
    EXPECT(!memcmp(&device[i], &host[i], sizeof *host));
  }

  int first = 0, second = 0;
#pragma omp target map(first, second)
  {
    FILE *stream = fmemopen(NULL, 64, "w+");
    fputs("40 2", stream);
    rewind(stream);
    if (fscanf(stream, "%d %d", &first, &second) == 2)
      fclose(stream);
  }
  EXPECT(first == 40 && second == 2);
  puts("ok");
}
