// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Device code can call each function that docs/files.md lists, and host code
// keeps its own.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: %cuda-cc -O2 %s -o %t && echo x 1 2 | %passes-on-device %t
// RUN: %cuda-cc -O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 %s -o %t
// RUN: echo x 1 2 | %passes-on-device --fs memory %t

#include "check.cuh"

#include <cerrno>
#include <cstdarg>
#include <cstring>
#include <fcntl.h>
#include <memory>
#include <sys/stat.h>
#include <unistd.h>

#define REQUIRE(condition) (void)((condition) || (*failure = __LINE__))

__device__ void useStreams(int *failure) {
  char text[16];
  fpos_t place;
  FILE *file = fopen("a", "w");
  REQUIRE(setvbuf(file, nullptr, _IOLBF, 0) == 0);
  setbuf(file, nullptr);
  REQUIRE(fputc('a', file) == 'a' && putc('b', file) == 'b');
  REQUIRE(fputs("c\n", file) >= 0 && fwrite("d\n", 1, 2, file) == 2);
  REQUIRE(fprintf(file, "%d,", 42) == 3 && fflush(file) == 0);
  REQUIRE(freopen("a", "r", file) == file && fgetpos(file, &place) == 0);
  REQUIRE(fgetc(file) == 'a' && getc(file) == 'b' && ungetc('B', file) == 'B');
  REQUIRE(fgets(text, sizeof text, file) && text[0] == 'B');
  char *line = nullptr;
  size_t room = 0;
  REQUIRE(getline(&line, &room, file) == 2);
  REQUIRE(getdelim(&line, &room, ',', file) == 3);
  free(line);
  REQUIRE(fread(text, 1, 1, file) == 0 && feof(file) && !ferror(file));
  clearerr(file);
  int number = 0;
  REQUIRE(fseek(file, 6, SEEK_SET) == 0 && fscanf(file, "%d", &number) == 1);
  REQUIRE(fseeko(file, 2, SEEK_SET) == 0 && ftello(file) == 2);
  REQUIRE(fsetpos(file, &place) == 0 && ftell(file) == 0);
  rewind(file);
  REQUIRE(number == 42 && fclose(file) == 0 && fclose(tmpfile()) == 0);
}

__device__ void usePaths(int *failure) {
  struct stat status;
  char byte = 0;
  REQUIRE(mkdir("d", 0700) == 0 && close(creat("d/b", 0600)) == 0);
  int file = open("d/b", O_RDWR);
  REQUIRE(write(file, "ab", 2) == 2 && pwrite(file, "c", 1, 2) == 1);
  REQUIRE(pread(file, &byte, 1, 2) == 1 && byte == 'c');
  REQUIRE(lseek(file, 1, SEEK_SET) == 1 && read(file, &byte, 1) == 1);
  REQUIRE(ftruncate(file, 1) == 0 && fsync(file) == 0 && fdatasync(file) == 0);
  REQUIRE(fstat(file, &status) == 0 && status.st_size == 1);
  FILE *stream = fdopen(file, "r");
  REQUIRE(fileno(stream) == file && fclose(stream) == 0);
  REQUIRE(rename("d/b", "c") == 0 && rmdir("d") == 0 && unlink("c") == 0);
  REQUIRE(remove("a") == 0 && stat("a", &status) == -1 && errno == ENOENT);
  REQUIRE(strerror(errno)[0] == 'N');
}

#define WITH_LIST(name, call)                                                  \
  __device__ int name(char *text, const char *format, ...) {                   \
    va_list list;                                                              \
    va_start(list, format);                                                    \
    int result = call;                                                         \
    va_end(list);                                                              \
    return result;                                                             \
  }
WITH_LIST(toText, vsprintf(text, format, list))
WITH_LIST(toShortText, vsnprintf(text, 2, format, list))
WITH_LIST(toOutput, vfprintf(stdout, format, list))
WITH_LIST(fromText, vsscanf(text, format, list))
WITH_LIST(fromInput, vscanf(format, list))
WITH_LIST(fromStream, vfscanf(stdin, format, list))

__device__ void useFormats(int *failure) {
  char text[16];
  int number = 0;
  REQUIRE(sprintf(text, "%d", 17) == 2 && sscanf(text, "%d", &number) == 1);
  REQUIRE(std::snprintf(text, 2, "%d", number) == 2 && !text[1]);
  REQUIRE(toShortText(text, "%d", 17) == 2 && toText(text, "%d", 23) == 2);
  REQUIRE(fromText(text, "%d", &number) == 1 && number == 23);
  REQUIRE(getchar() == 'x' && scanf("%d", &number) == 1 && number == 1);
  REQUIRE(fromInput(text, "%d", &number) == 1 && number == 2);
  REQUIRE(fromStream(text, "%d", &number) == EOF);
  REQUIRE(putchar('o') == 'o' && toOutput(text, "%c", 'k') == 1);
  REQUIRE(puts("") >= 0);
}

__global__ void useFiles(int *failure) {
  useStreams(failure);
  usePaths(failure);
  useFormats(failure);
  if (*failure)
    perror("last error");
}

int main() {
  int *failure = newCounter();
  useFiles<<<1, 1>>>(failure);
  if (int line = take(failure))
    std::fprintf(stdout, "FAIL line %d\n", line);

  std::unique_ptr<FILE, decltype(&fclose)> own(fopen("host", "w"), fclose);
  struct stat status;
  EXPECT(stat("host", &status) == 0 && std::strerror(ENOENT));
}
