// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Strings, containers, algorithms and classes give what they give on the host.
//
// RUN: %cxx -w -O2 -std=c++17 %s -o %t && %passes-on-device %t
// RUN: %cxx -w -O0 -std=c++20 %s -o %t.O0 && %passes-on-device %t.O0

#include "check.h"

#include <algorithm>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

struct Digest {
  void add(unsigned long part) { value = value * 1000003 + part; }
  unsigned next() { return (seed = seed * 1103515245 + 12345) >> 16; }
  unsigned long value = 0;
  unsigned seed = 1;
};

void useTrees(Digest &digest) {
  std::map<int, int> tree;
  for (int step = 0; step < 300; step++) {
    int key = digest.next() % 64;
    if (digest.next() % 5 < (step < 200 ? 2U : 4U))
      digest.add(tree.erase(key));
    else
      tree[key] += step;
    if (!tree.empty())
      digest.add(tree.begin()->first + 64 * tree.rbegin()->first);
  }
  for (auto [key, value] : tree)
    digest.add(key + value);
  for (auto at = tree.end(); at != tree.begin();)
    digest.add((--at)->first);
}

void useTexts(Digest &digest) {
  std::unordered_map<std::string, int> counts;
  std::string all;
  for (int step = 0; step < 40; step++) {
    std::string word = "word " + std::to_string(digest.next() % 30);
    digest.add(++counts[word]);
    all.insert(0, word);
  }
  digest.add(counts.size() + all.find("d 1") + std::hash<std::string>()(all));
}

void useLists(Digest &digest) {
  std::list<int> list;
  std::vector<int> numbers;
  for (int step = 0; step < 30; step++) {
    list.push_back(digest.next() % 100);
    numbers.push_back(list.back());
  }
  list.sort();
  list.reverse();
  list.pop_front();
  std::function<bool(int, int)> isLess = [&](int left, int right) {
    return left % list.size() < right % list.size();
  };
  std::stable_sort(numbers.begin(), numbers.end(), isLess);
  for (int number : list)
    digest.add(number);
  for (int number : numbers)
    digest.add(number);
}

struct Shape {
  virtual ~Shape() = default;
  virtual int sides() const = 0;
};
struct Named : virtual Shape {
  int name = 5;
};
struct Solid : virtual Shape {};
struct alignas(256) Square : Named, Solid {
  int sides() const override { return 4; }
};
struct Triangle : Solid {
  int sides() const override { return 3; }
};

void useClasses(Digest &digest) {
  for (int step = 0; step < 4; step++) {
    std::unique_ptr<Solid> solid(digest.next() % 2
                                     ? static_cast<Solid *>(new Square)
                                     : new (std::nothrow) Triangle);
#ifdef __clang__
    // It leaves type_info out of device code.
    auto *square =
        solid->sides() == 4 ? static_cast<Square *>(solid.get()) : nullptr;
    Named *named = square;
#else
    auto *named = dynamic_cast<Named *>(solid.get());
    auto *square = dynamic_cast<Square *>(static_cast<Shape *>(solid.get()));
#endif
    digest.add(
        solid->sides() + (named ? named->name : 0) +
        (square ? 10 + reinterpret_cast<unsigned long>(square) % 256 : 0));
  }
}

unsigned long useAll(unsigned seed) {
  Digest digest = {0, seed};
  // One thread makes it, while the other waits.
  static const std::string made(40, 'x');
  digest.add(made.size());
  useTrees(digest);
  useTexts(digest);
  useLists(digest);
  useClasses(digest);
  return digest.value;
}

} // namespace

int main() {
  unsigned long results[2];
  int sides = 0;
#pragma omp target parallel for num_threads(2) map(from : results)
  for (int id = 0; id < 2; id++)
    results[id] = useAll(id);
#pragma omp target map(sides)
  {
    Triangle triangle;
    Shape *volatile shape = &triangle;
    sides = shape->sides();
  }
  EXPECT(results[0] == useAll(0) && results[1] == useAll(1) && sides == 3);
  puts("ok");
}
