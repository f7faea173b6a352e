// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/FrameEstimate.h"

#include "core/AddressSpace.h"
#include "ptx/Calls.h"

namespace gpusim::ptx {
namespace {

constexpr uint64_t returnAddressBytes = 8;

/// A register counts as live from its first mention to its last.
class Estimate {
public:
  explicit Estimate(const Function &function) : function(function) {}

  uint64_t run() {
    for (const Declaration &parameter : function.parameters) {
      if (parameter.inRegister)
        lives[parameter.name] = {0, 0, parameter.size()};
      // A structure is copied to the frame if its address is taken.
      else if (!function.isKernel && parameter.elements > 1)
        localBytes += alignUp(parameter.size(), 8) + parameter.alignment;
    }
    try {
      readBody();
    } catch (const SyntaxError &) {
      // The function faults if it is ever called.
      return 0;
    }
    return alignUp(localBytes, 8) +
           (function.isKernel ? 0 : alignUp(savedBytes(), 8));
  }

private:
  struct Life {
    size_t firstCall, endCall;
    uint64_t bytes;
  };

  void readBody() {
    for (TokenStream tokens(function.body); !tokens.atEnd();) {
      const Token &token = tokens.next();
      if (token.text == ".local" || token.text == ".reg")
        declare(tokens, token.text == ".reg");
      else if (token.text == ".callprototype")
        tokens.skipPast(";");
      else if (isCall(token))
        ++calls;
      else if (token.kind == Token::Word)
        mention(token.text);
    }
  }

  void declare(TokenStream &tokens, bool isRegister) {
    Declaration type = parseDeclarationType(tokens);
    do {
      Declaration declared = parseDeclarator(tokens, type);
      if (isRegister)
        registerBytes[declared.name] = declared.size();
      else
        localBytes = alignUp(localBytes, type.alignment) + declared.size();
    } while (tokens.accept(","));
  }

  void mention(std::string_view name) {
    if (auto known = lives.find(name); known != lives.end()) {
      known->second.endCall = calls;
      return;
    }
    auto declared = registerBytes.find(name);
    if (declared == registerBytes.end())
      declared = registerBytes.find(
          name.substr(0, name.find_last_not_of("0123456789") + 1));
    if (declared != registerBytes.end())
      lives[name] = {calls, calls, declared->second};
  }

  uint64_t savedBytes() const {
    std::vector<uint64_t> changes(calls + 1);
    for (const auto &[name, life] : lives) {
      changes[life.firstCall] += life.bytes;
      changes[life.endCall] -= life.bytes;
    }
    uint64_t live = returnAddressBytes;
    uint64_t most = live;
    for (uint64_t change : changes)
      most = std::max(most, live += change);
    return most;
  }

  const Function &function;
  uint64_t localBytes = 0;
  size_t calls = 0;
  std::unordered_map<std::string_view, uint64_t> registerBytes;
  std::unordered_map<std::string_view, Life> lives;
};

} // namespace

uint64_t estimateFrame(const Function &function) {
  if (!function.estimatedFrame)
    function.estimatedFrame = Estimate(function).run();
  return *function.estimatedFrame;
}

} // namespace gpusim::ptx
