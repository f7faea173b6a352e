// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The environment, the clocks and the calendar, which are the host's.
#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/Call.h"
#include "runtime-stubs/device/files/HostStore.h"

namespace warpstack::device {
namespace {

using abi::CalendarTime;
using abi::FileOperation;

constexpr int64_t Second = 1'000'000'000, Microsecond = 1000;
constexpr uint32_t RealTimeClock = 0, ProcessClock = 2;

/// Gives -1 if it fails, with errno set.
[[gnu::noinline]] int64_t askHost(const char *function,
                                  const abi::FileRequest &request,
                                  const void *send = nullptr,
                                  void *receive = nullptr,
                                  const char *text = nullptr) {
  return onPath(function, nullptr, int64_t{-1}, [&] {
    return toLibraryResult(host::ask(request, send, receive, text));
  });
}

int64_t readClock(uint32_t clock) {
  return askHost("clock_gettime", {FileOperation::ReadClock, 0, clock});
}

int splitClock(uint32_t clock, int64_t *time, int64_t unit) {
  int64_t now = readClock(clock);
  if (now < 0)
    return -1;
  time[0] = now / Second;
  time[1] = now % Second / unit;
  return 0;
}

uint64_t keptText(uint64_t offset) {
  return offset ? fileService().texts + offset : 0;
}

CalendarTime *splitTime(int64_t time, bool isLocal, CalendarTime *result) {
  if (askHost(
          "localtime",
          {FileOperation::SplitTime, 0, isLocal, 0, time, 0, sizeof *result},
          nullptr, result) < 0)
    return nullptr;
  result->zone = keptText(result->zone);
  return result;
}

CalendarTime sharedTime;

} // namespace

const char *gpu_getenv(const char *name) {
  int64_t offset = askHost("getenv", {FileOperation::ReadEnvironment}, nullptr,
                           nullptr, name);
  return offset > 0 ? at<char>(keptText(offset)) : nullptr;
}

int64_t gpu_time(int64_t *result) {
  int64_t now = readClock(RealTimeClock);
  now = now < 0 ? now : now / Second;
  if (result)
    *result = now;
  return now;
}

int64_t gpu_clock() {
  int64_t now = readClock(ProcessClock);
  return now < 0 ? now : now / Microsecond;
}

int gpu_clock_gettime(int clock, int64_t *time) {
  return splitClock(clock, time, 1);
}

int gpu_gettimeofday(int64_t *time, void *) {
  return splitClock(RealTimeClock, time, Microsecond);
}

CalendarTime *gpu_gmtime_r(const int64_t *time, CalendarTime *result) {
  return splitTime(*time, /*isLocal=*/false, result);
}
CalendarTime *gpu_localtime_r(const int64_t *time, CalendarTime *result) {
  return splitTime(*time, /*isLocal=*/true, result);
}
CalendarTime *gpu_gmtime(const int64_t *time) {
  return gpu_gmtime_r(time, &sharedTime);
}
CalendarTime *gpu_localtime(const int64_t *time) {
  return gpu_localtime_r(time, &sharedTime);
}

int64_t gpu_mktime(CalendarTime *time) {
  struct {
    CalendarTime time;
    int64_t second;
  } answer;
  if (askHost(
          "mktime",
          {FileOperation::JoinTime, 0, 0, 0, 0, sizeof *time, sizeof answer},
          time, &answer) < 0)
    return -1;
  *time = answer.time;
  time->zone = keptText(time->zone);
  return answer.second;
}

size_t gpu_strftime(char *text, size_t size, const char *format,
                    const CalendarTime *time) {
  if (!hasFileService())
    return 0;
  CalendarTime sent = *time;
  sent.zone -= fileService().texts;
  abi::FileRequest request = {FileOperation::FormatTime};
  request.sendBytes = sizeof sent;
  request.receiveBytes = lesser<uint64_t>(size, fileService().portBytes);
  int64_t length = askHost("strftime", request, &sent, text, format);
  if (length >= 0 && size)
    text[length] = 0;
  return length < 0 ? 0 : length;
}

char *gpu_ctime(const int64_t *time) {
  static char text[32];
  CalendarTime local;
  return gpu_localtime_r(time, &local) &&
                 gpu_strftime(text, sizeof text, "%a %b %e %H:%M:%S %Y\n",
                              &local)
             ? text
             : nullptr;
}

int gpu_system(const char *command) {
  return command ? failWith(abi::NotImplemented) : 0;
}

char *gpu_tmpnam(char *name) {
  // L_tmpnam in glibc.
  static char own[20];
  constexpr char Folder[] = "/tmp/file";
  name = name ? name : own;
  int earlier = *errnoLocation();
  abi::FileStatus status;
  do {
    // The host answers one request at a time, so no two get the same time.
    int64_t now = readClock(RealTimeClock);
    if (now < 0)
      return nullptr;
    copyBytes(name, Folder, sizeof Folder - 1);
    for (size_t place = sizeof Folder - 1; place < sizeof own - 1;
         ++place, now >>= 4)
      name[place] = static_cast<char>('a' + now % 16);
    name[sizeof own - 1] = 0;
  } while (gpu_stat(name, &status) == 0);
  *errnoLocation() = earlier;
  return name;
}

} // namespace warpstack::device
