// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// usage: files-throughput DIRECTORY SOCKET
//
// The device code, compiled for the CPU, over each store and beside its peer.
// A gpu_fs_server must be serving DIRECTORY on SOCKET.
#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/platform/CpuDevice.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <thread>
#include <vector>

using namespace warpstack;
using namespace warpstack::device;

namespace {

constexpr size_t MiB = 1 << 20;
constexpr size_t CallSizes[] = {64, 4096, 65536, MiB, 64 * MiB};
/// The best of many short runs is the least disturbed by other programs.
constexpr size_t LeastFileBytes = MiB;
constexpr int runsFor(size_t callBytes) {
  return callBytes == 64 || callBytes > MiB ? 7 : 300;
}

void require(bool succeeded, const char *what) {
  if (succeeded)
    return;
  std::perror(what);
  std::exit(1);
}

/// The best of the times that it was given.
class Best {
public:
  template <typename Action>
  void time(Action action) {
    auto start = std::chrono::steady_clock::now();
    action();
    std::chrono::duration<double> taken =
        std::chrono::steady_clock::now() - start;
    seconds = std::min(seconds, taken.count());
  }
  double seconds = 1e9;
};

struct Timings {
  Best writing, reading;
};

/// Writes a new file in calls of one size, and reads it back.
class Workload {
public:
  explicit Workload(size_t callBytes)
      : callBytes(callBytes), fileBytes(std::max(callBytes, LeastFileBytes)),
        buffer(callBytes, 'x'), copy(fileBytes) {}

  void onStore(Timings &timings) {
    Stream *stream = gpu_fopen("file", "w+");
    require(stream, "fopen");
    timings.writing.time([&] {
      repeat([&](size_t) {
        return gpu_fwrite(buffer.data(), 1, callBytes, stream);
      });
      require(gpu_fflush(stream) == 0, "fflush");
    });
    gpu_rewind(stream);
    timings.reading.time([&] {
      repeat([&](size_t) {
        return gpu_fread(buffer.data(), 1, callBytes, stream);
      });
    });
    gpu_fclose(stream);
    gpu_remove("file");
  }

  void withSystemCalls(Timings &timings) {
    int file = open("file", O_RDWR | O_CREAT | O_TRUNC, 0600);
    require(file >= 0, "open");
    timings.writing.time([&] {
      repeat([&](size_t) { return write(file, buffer.data(), callBytes); });
    });
    lseek(file, 0, SEEK_SET);
    timings.reading.time([&] {
      repeat([&](size_t) { return read(file, buffer.data(), callBytes); });
    });
    close(file);
    unlink("file");
  }

  void withMemcpy(Timings &timings) {
    // Through a pointer that the compiler cannot see through.
    void *(*volatile move)(void *, const void *, size_t) = std::memcpy;
    timings.writing.time([&] {
      repeat([&](size_t at) {
        move(&copy[at], buffer.data(), callBytes);
        return callBytes;
      });
    });
    timings.reading.time([&] {
      repeat([&](size_t at) {
        move(buffer.data(), &copy[at], callBytes);
        return callBytes;
      });
    });
  }

  void report(const Best &ours, const Best &peer) const {
    auto rate = [&](const Best &best) {
      return fileBytes / best.seconds / 1e6;
    };
    std::printf(" %.0f | %.0f | %.0f%% |", rate(ours), rate(peer),
                100 * peer.seconds / ours.seconds);
  }

private:
  template <typename Call>
  void repeat(Call call) {
    for (size_t at = 0; at < fileBytes; at += callBytes)
      require(static_cast<size_t>(call(at)) == callBytes, "a short transfer");
  }

  const size_t callBytes, fileBytes;
  std::vector<char> buffer, copy;
};

void measure(const char *name, const files::FileSettings &settings) {
  CpuDevice device(settings);
  bool inMemory = settings.store == abi::FileStore::Memory;
  for (size_t callBytes : CallSizes) {
    Workload workload(callBytes);
    Timings ours;
    Timings peer;
    for (int run = 0; run < runsFor(callBytes); ++run) {
      workload.onStore(ours);
      // The service must not poll while the peer is timed.
      device.service().kernelEnded();
      inMemory ? workload.withMemcpy(peer) : workload.withSystemCalls(peer);
      require(bool(device.service().kernelStarts()), "the service");
    }
    std::printf("| %s | %zu |", name, callBytes);
    workload.report(ours.writing, peer.writing);
    workload.report(ours.reading, peer.reading);
    std::printf("\n");
  }
}

/// The most that any service could give: one thread reads a port's worth at a
/// time while another copies it out, with no requests between them.
void measureRelay() {
  constexpr size_t Part = files::TransferBytes, Parts = MiB / Part;
  auto shared = std::make_unique<files::SharedMemory>();
  std::vector<char> buffer(MiB, 'x');
  int file = open("file", O_RDWR | O_CREAT | O_TRUNC, 0600);
  require(write(file, buffer.data(), MiB) == MiB, "write");
  constexpr size_t Total = runsFor(MiB) * Parts;
  std::atomic<size_t> asked = 0, answered = 0;
  std::jthread host([&] {
    for (size_t part = 0; part < Total; answered = ++part) {
      while (asked <= part)
        std::this_thread::yield();
      require(pread(file, shared->portData[part % 2], Part,
                    static_cast<off_t>(part % Parts * Part)) == Part,
              "read");
    }
  });
  Best relay, direct;
  for (size_t first = 0; first < Total; first += Parts) {
    relay.time([&] {
      for (size_t part = 0; part < Parts; ++part) {
        asked = first + std::min(part + 2, Parts);
        while (answered <= first + part)
          std::this_thread::yield();
        copyBytes(&buffer[part * Part], shared->portData[part % 2], Part);
      }
    });
    direct.time(
        [&] { require(pread(file, buffer.data(), MiB, 0) == MiB, "read"); });
  }
  close(file);
  unlink("file");
  std::printf("| bare relay | %zu | | | |", MiB);
  Workload(MiB).report(relay, direct);
  std::printf("\n");
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 3) {
    std::fputs("usage: files-throughput DIRECTORY SOCKET\n", stderr);
    return 2;
  }
  require(chdir(argv[1]) == 0, argv[1]);
  std::puts(
      "| Store | Bytes a call | Write, MB/s | Peer | Ratio | Read, MB/s | "
      "Peer | Ratio |\n|---|--:|--:|--:|--:|--:|--:|--:|");
  files::FileSettings memory;
  memory.store = abi::FileStore::Memory;
  memory.memoryBytes = 65 * MiB;
  measure("memory", memory);
  files::FileSettings host;
  measure("host", host);
  host.socket = argv[2];
  measure("server", host);
  measureRelay();
}
