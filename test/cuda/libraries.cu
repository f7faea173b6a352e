// Device code calls the C and C++ libraries, and host code still does.
//
// RUN: %cuda-cc -O2 -D_FORTIFY_SOURCE=2 -w %s -o %t && env SETTING=7 %run -- %t | FileCheck %s
// RUN: %cuda-cc -O0 -std=c++20 -w %s -o %t && env SETTING=7 %run -- %t | FileCheck %s
// RUN: { %run -- %t exit; test $? = 3; }
// RUN: { %run -- %t exit and go unnoticed; test $? = 3; }
// RUN: not %run -- %t throw it 2>&1 | FileCheck %s --check-prefix=THROW

// CHECK: printed 5
// CHECK: ok

#include "check.cuh"

#include <algorithm>
#include <cctype>
#include <clocale>
#include <csetjmp>
#include <cstdarg>
#include <cstring>
#include <ctime>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

// A program's own overload comes before the library's.
static __device__ int strnlen(const char *, size_t) { return -1; }

// Host code may still name these without saying which is meant.
template <>
void std::swap<div_t>(div_t &, div_t &) noexcept {}
std::unique_ptr<char, decltype(&free)> owned(strdup("a"), &free);
std::unique_ptr<FILE, decltype(&fclose)> closed(nullptr, &fclose);
auto measure = &strlen;

struct alignas(256) Aligned {
  int value = 4;
};

__device__ bool heap() {
  auto *numbers = static_cast<int *>(calloc(4, sizeof(int)));
  numbers[3] = 9;
  // More than the driver's heap has.
  numbers = static_cast<int *>(std::realloc(numbers, 9 << 20));
  auto *aligned = new Aligned;
  bool good = numbers && numbers[3] == 9 && !numbers[0] &&
              reinterpret_cast<size_t>(aligned) % 256 == 0;
  delete aligned;
  free(numbers);
  return good;
}

__device__ int sum(int count, ...) {
  va_list list;
  va_start(list, count);
  double total = 0;
  while (count--)
    total += va_arg(list, double);
  va_end(list);
  return static_cast<int>(total);
}

__device__ __noinline__ void leave(jmp_buf &target) { longjmp(target, 5); }

__device__ bool cLibrary() {
  jmp_buf target;
  int jumped = setjmp(target);
  if (!jumped)
    leave(target);
  char text[16];
  strcat(std::strcpy(text, "ab"), "cd");
  *strchr(text, 'b') = static_cast<char>(toupper('x'));
  unsigned seed = 1;
  dprintf(1, "printed %d\n", jumped);
  return !strcmp(text, "aXcd") && std::strlen(text) == 4 &&
         strnlen(text, 9) == -1 && atoi(getenv("SETTING")) == 7 &&
         rand_r(&seed) == 476707713 && time(nullptr) > 1 << 30 &&
         *localeconv()->decimal_point == '.' && sum(2, 1.5, 2.5) == 4;
}

__host__ __device__ bool containers() {
  std::map<std::string, int> counts;
  std::unordered_map<int, int> squares;
  std::vector<int> numbers;
  for (int i = 0; i < 20; i++) {
    counts[std::string(20 + i % 3, 'a') + "b"]++;
    squares[i] = i * i;
    numbers.push_back(i * 7 % 20);
  }
  std::function<bool(int, int)> before = std::less<>();
  std::stable_sort(numbers.begin(), numbers.end(), before);
  return counts.size() == 3 && squares.at(9) == 81 && numbers[5] == 5 &&
         *std::make_shared<int>(strlen("abc")) == 3;
}

__global__ void kernel(int *good, int ending) {
  if (ending == 2 || ending == 5)
    exit(3);
  // THROW: std::range_error
  if (ending == 3)
    [] __host__ __device__ { throw std::range_error("far"); }();
  *good = heap() + 2 * cLibrary() + 4 * containers();
}

int main(int argc, char **) {
  int *good = newCounter();
  kernel<<<1, 1>>>(good, argc);
  if (argc == 5)
    return 0;
  EXPECT(take(good) == 7);
  std::string word = "ab";
  std::transform(word.begin(), word.end(), word.begin(), ::toupper);
  EXPECT(containers() && word == "AB" && measure(owned.get()) == 1);
  puts("ok");
}
