// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Every stream function, under the names that each set of options gives it.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cc -O2 %s -o %t
// RUN: %run --stats %t.host -- %t
// RUN: %run --fs memory --stats %t.memory -- %t
// RUN: %expect-stats %t.host memory=%t.memory 'launches == 2' \
// RUN:   'rpc_round_trips > 0' 'memory.rpc_round_trips == 0' \
// RUN:   'device_mallocs == memory.device_mallocs'
// RUN: %cc -O0 -g %s -o %t && %run -- %t
// RUN: %cc -O2 -D_GNU_SOURCE -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 %s -o %t
// RUN: %run -- %t
// RUN: cd .. && rmdir %t.d
#include "Inputs/check.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

#pragma omp declare target
FILE *kept;

static int logTo(FILE *stream, const char *format, ...) {
  va_list list;
  va_start(list, format);
  int count = vfprintf(stream, format, list);
  va_end(list);
  return count;
}

static int useDescriptors(int length) {
  int line = 0;
  char bytes[8] = "";
  struct stat status;
  CHECK(mkdir("d", 0755) == 0);
  CHECK(mkdir("d", 0755) == -1 && errno == EEXIST);
  int file = open("d/x", O_RDWR | O_CREAT | O_EXCL, 0600);
  CHECK(write(file, "abcdef", 6) == 6);
  CHECK(pwrite(file, "XY", 2, 1) == 2);
  CHECK(ftruncate(file, 5) == 0);
  CHECK(fstat(file, &status) == 0 && status.st_size == 5 &&
        status.st_mode == (S_IFREG | 0600));
  CHECK(lseek(file, -2, SEEK_END) == 3);
  CHECK(read(file, bytes, length) == 2 && same(bytes, "de"));
  CHECK(pread(file, bytes, length, 0) == 5 && same(bytes, "aXYde"));
  CHECK(close(file) == 0);
  CHECK(close(file) == -1 && errno == EBADF);
  CHECK(remove("d") == -1 && errno == ENOTEMPTY);
  CHECK(unlink("d/x") == 0 && remove("d") == 0);
  return line;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int line = 0;
#pragma omp target map(tofrom : line)
  {
    CHECK(!omp_is_initial_device() && errno == 0);
    CHECK(!fopen("missing", "r") && errno == ENOENT);
    kept = fopen("größe 1", "w");
    CHECK(setvbuf(kept, NULL, _IOFBF, 100) == 0);
    CHECK(fprintf(kept, "%d %.3f %s %lx\n", -7, 2.0625, "word", 1L << 40) ==
          26);
    CHECK(logTo(kept, "%c|%5.1e|%d\n", 'q', 1250.0, 9) == 12);
    fprintf(kept, "plain\n");
    fprintf(kept, "%s", "text\n");
    fprintf(kept, "%c", '1');
    CHECK(fputc('2', kept) == '2' && putc('3', kept) == '3');
    CHECK(fputs("45", kept) >= 0 && fwrite("6789", 2, 2, kept) == 2);
    CHECK(fflush(kept) == 0 && fgetc(kept) == EOF && ferror(kept));
    clearerr(kept);
    CHECK(!ferror(kept));
  }
#pragma omp target map(tofrom : line)
  {
    int number = 0;
    double real = 0;
    long wide = 0;
    char text[32];
    int size = 31 + argc;
    CHECK(rename("größe 1", "b") == 0);
    FILE *in = freopen("b", "r", kept);
    CHECK(in == kept);
    CHECK(fscanf(in, "%d%lf%31s%lx ", &number, &real, text, &wide) == 4);
    CHECK(number == -7 && real == 2.062 && same(text, "word") &&
          wide == 1L << 40);
    CHECK(fgets(text, size, in) && same(text, "q|1.2e+03|9\n"));
    CHECK(fgets(text, size, in) && same(text, "plain\n"));
    CHECK(ftell(in) == 44 && fseek(in, 5, SEEK_CUR) == 0);
    CHECK(getc(in) == '1' && ungetc('0', in) == '0');
    CHECK(fread(text, 1, size, in) == 9 && feof(in));
    text[9] = 0;
    CHECK(same(text, "023456789"));
    rewind(in);
    CHECK(!feof(in) && fgetc(in) == '-');
    CHECK(fclose(in) == 0 && remove("b") == 0);
    CHECK(fgetc(kept) == EOF && errno == EBADF);

    FILE *scratch = tmpfile();
    CHECK(snprintf(text, size, "%05.1f/%d", real, argc) == 7);
    CHECK(fputs(text, scratch) >= 0 && fseek(scratch, 0, SEEK_SET) == 0);
    CHECK(fgets(text, size, scratch) && same(text, "002.1/1"));
    CHECK(sscanf(text, "%*f/%d", &number) == 1 && number == 1);
    fclose(scratch);
    if (!line)
      line = useDescriptors(6 + argc);
  }
  return report(line);
}
