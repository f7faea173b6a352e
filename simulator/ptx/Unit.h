// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One PTX text, parsed as far as linking needs. Function bodies stay tokens
// until they are first called.
#pragma once

#include "ptx/Code.h"
#include "ptx/Image.h"
#include "ptx/Lexer.h"

#include <deque>
#include <memory>
#include <unordered_map>

namespace gpusim::ptx {

/// What follows the state space in any declaration.
struct Declaration {
  std::string_view name;
  Type type;
  unsigned vectorLength = 1;
  uint64_t alignment = 1;
  /// The product of the array's dimensions, or 0 if the first is left open.
  uint64_t elements = 1;
  /// The N of `name<N>`, which declares N numbered names; otherwise 0.
  unsigned numbered = 0;
  bool inRegister = false;
  bool managed = false;

  uint64_t size() const { return elements * vectorLength * type.bytes(); }
};

/// Parses the attributes and the type.
Declaration parseDeclarationType(TokenStream &tokens);
/// Parses one name and its dimensions.
Declaration parseDeclarator(TokenStream &tokens, Declaration declaration);

enum class Linkage { Internal, Weak, Visible };

struct Symbol {
  std::string_view name;
  Linkage linkage = Linkage::Internal;
  bool isFunction = false;
  bool defined = false;
  /// In the symbol's own state space. Set when the program is loaded.
  uint64_t address = 0;
  /// The symbols that the body or initializer names. Set by linking.
  std::vector<const Symbol *> references;
};

struct Variable : Symbol {
  /// A part of the initializer that holds a symbol's address.
  struct Relocation {
    uint64_t offset;
    unsigned size;
    /// How far to shift the address right, for a single byte of it.
    unsigned shift;
    std::string_view name;
    int64_t addend;
    const Symbol *target = nullptr;
  };

  Space space = Space::Global;
  uint64_t size = 0;
  uint64_t alignment = 1;
  bool managed = false;
  /// Declared `.extern` with no size. In shared memory, the launch gives one.
  bool unsized = false;
  /// The leading bytes; the rest are zero.
  std::vector<uint8_t> initializer;
  std::vector<Relocation> relocations;
};

struct Unit;

/// A function that the driver supplies. It runs for one lane at a time.
struct SystemCall {
  std::string_view name;
  unsigned parameters;
  uint64_t (*run)(Warp &warp, unsigned lane, const uint64_t *arguments);
};

struct Function : Symbol {
  const Unit *unit = nullptr;
  bool isKernel = false;
  std::vector<Declaration> results;
  std::vector<Declaration> parameters;
  std::span<const Token> body;
  /// Variables declared in the body that outlive a call, in textual order.
  std::vector<Variable *> statics;
  unsigned maxThreads = 0;
  std::optional<std::array<unsigned, 3>> requiredThreads;

  const SystemCall *systemCall = nullptr;
  /// What the assembler reported, if the program came from a cubin.
  std::optional<uint64_t> frameBytes;
  std::optional<unsigned> registers;

  // These are a kernel's, and are set by linking.
  /// Otherwise it has no more hardware stack than the context's limit.
  std::optional<bool> hasKnownStack;
  /// Where each parameter starts, then where the last one ends.
  std::vector<uint64_t> offsets;
  /// How far the first parameter lies past an address of the largest alignment.
  uint64_t parameterSkew = 0;

  /// Filled in at the first call.
  mutable std::unique_ptr<Code> code;
  mutable std::optional<uint64_t> estimatedFrame;

  const std::vector<uint64_t> &parameterOffsets() const { return offsets; }
};

struct Unit {
  /// Throws SyntaxError.
  explicit Unit(std::string source);
  Unit(const Unit &) = delete;

  const Symbol *find(std::string_view name) const {
    auto found = names.find(name);
    return found == names.end() ? nullptr : found->second;
  }

  std::string text;
  std::vector<Token> tokens;
  /// The architecture in `.target`, such as 80.
  unsigned target = 0;
  /// The target ends in `a`, and so runs on no later architecture.
  bool targetIsExact = false;
  /// It came from a cubin.
  bool isAssembled = false;
  std::shared_ptr<const Image::DebugLines> debugLines;
  std::deque<Function> functions;
  std::deque<Variable> variables;
  /// Linking points each of these at the definition that won.
  std::unordered_map<std::string_view, Symbol *> names;
  /// Pairs of an alias and the function that it stands for.
  std::vector<std::pair<std::string_view, std::string_view>> aliases;
};

} // namespace gpusim::ptx
