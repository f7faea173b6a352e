// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/CallReports.h"

#include "entry-abi/FileProtocol.h"

#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <string>

namespace warpstack::files {
namespace {

/// `describe` gives what follows the name of the call's function.
template <typename Describe>
int64_t printCall(std::span<const char> sent, Describe describe) {
  abi::TraceRecord call = {};
  if (sent.size() < sizeof call)
    return -EINVAL;
  std::memcpy(&call, sent.data(), sizeof call);
  std::fprintf(stderr,
               "warpstack: files: block (%u,%u,%u) thread (%u,%u,%u): "
               "%.15s%s\n",
               call.block[0], call.block[1], call.block[2], call.thread[0],
               call.thread[1], call.thread[2], call.function,
               describe(call).c_str());
  return 0;
}

} // namespace

int64_t printTrace(std::span<const char> sent) {
  return printCall(sent, [&](const abi::TraceRecord &call) {
    std::string subject;
    if (sent.size() > sizeof call)
      subject = '"' + std::string(&sent[sizeof call], &sent.back()) + '"';
    else if (call.descriptor >= 0)
      subject = "fd " + std::to_string(call.descriptor);

    // Anything so large is a stream or an address.
    char result[32];
    std::snprintf(result, sizeof result,
                  call.result >> 40 > 0 ? "%#" PRIx64 : "%" PRId64,
                  call.result);
    std::string text = '(' + subject + ") = " + result;
    if (call.error)
      text += std::string(" (") + std::strerror(call.error) + ")";
    return text;
  });
}

int64_t printNullStream(std::span<const char> sent) {
  return printCall(sent, [](const abi::TraceRecord &call) {
    std::string text = " was given a null stream";
    if (call.error)
      text += std::string("; errno says: ") + std::strerror(call.error);
    return text;
  });
}

} // namespace warpstack::files
