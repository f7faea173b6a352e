// getline and getdelim, on lines that outgrow their buffer and the stream's.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %cc -O0 %s -o %t && %passes-on-device %t
// RUN: %cc -O2 -D_GNU_SOURCE %s -o %t && %passes-on-device %t

#include <errno.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int good = 0;
#pragma omp target map(from : good)
  {
    FILE *file = tmpfile();
    fprintf(file, "short\n%5000d\n", 7);
    fwrite("a\0b,end", 1, 7, file);
    rewind(file);

    char *line = NULL;
    size_t room = 99;
    good = !omp_is_initial_device();
    good &= getline(&line, &room, file) == 6 && line[5] == '\n' && !line[6];
    good &= getline(&line, &room, file) == 5001 && room > 5001 &&
            line[0] == ' ' && line[4999] == '7' && !line[5001];
    good &= getdelim(&line, &room, ',', file) == 4 && line[2] == 'b';
    good &= getline(&line, &room, file) == 3 && line[2] == 'd' && !line[3];
    good &= getline(&line, &room, file) == -1 && feof(file) && !ferror(file);
    good &= getline(NULL, &room, file) == -1 && errno == EINVAL;
    free(line);
    fclose(file);
  }
  puts(good ? "ok" : "FAIL");
}
