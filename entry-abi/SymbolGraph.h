// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a program's kernels reach. With --on-device a link has much that no
// kernel does, and both plugins let that refer to what the device lacks.
#pragma once

#include <string>
#include <vector>

namespace warpstack::abi {

class SymbolGraph {
public:
  struct Symbol {
    enum Role {
      Other,
      Kernel,
      /// It is in the image whether or not a kernel reaches it.
      Kept,
      /// These two are left out if they need what is missing.
      Constructor,
      Destructor,
      /// A constructor that refers to it is taken to set it up.
      Variable,
    };

    /// As messages show it.
    std::string name;
    Role role = Other;
    bool isMissing = false;
    std::vector<size_t> uses = {};
  };

  explicit SymbolGraph(std::vector<Symbol> given)
      : symbols(std::move(given)), states(symbols.size()) {
    for (size_t user = 0; user < symbols.size(); ++user)
      for (size_t used : symbols[user].uses)
        states[used].users.push_back(user);
    for (size_t index = 0; index < symbols.size(); ++index)
      if (symbols[index].isMissing)
        breakUsersOf(index);
    while (abandonConstructor()) {
    }
    for (Symbol::Role role : {Symbol::Kernel, Symbol::Kept, Symbol::Constructor,
                              Symbol::Destructor})
      reachFrom(role);
  }

  bool isReached(size_t symbol) const { return states[symbol].isReached; }
  /// Whether it is missing, or may come to something that is.
  bool isBroken(size_t symbol) const { return states[symbol].isBroken; }

  /// The shortest way to a symbol that is reached, as in "kernel -> f -> g".
  std::string chainTo(size_t symbol) const {
    std::string chain = symbols[symbol].name;
    while (states[symbol].reachedFrom != symbol) {
      const std::string &callee = symbols[symbol].name;
      symbol = states[symbol].reachedFrom;
      // A region and the loop that is outlined from it have one name.
      if (symbols[symbol].name != callee)
        chain.insert(0, symbols[symbol].name + " -> ");
    }
    return chain;
  }

  /// A message for each variable that is reached, and that nothing will set up.
  std::vector<std::string> describeUnconstructed() const {
    std::vector<std::string> messages;
    for (size_t index = 0; index < symbols.size(); ++index)
      if (states[index].isReached && states[index].isUnconstructed)
        messages.push_back("'" + symbols[index].name +
                           "' is set up by a constructor that needs '" +
                           symbols[states[index].lacks].name +
                           "', which the device lacks; it is reached by " +
                           chainTo(index));
    return messages;
  }

  /// `reason` is "" for what is merely not there.
  static std::string describeMissing(const std::string &name,
                                     const std::string &reason,
                                     const std::string &chain) {
    return "'" + name +
           (reason.empty() ? "' is undefined on the device"
                           : "' cannot run on the device: " + reason) +
           "; it is reached by " + chain;
  }

private:
  struct State {
    std::vector<size_t> users;
    size_t reachedFrom = 0;
    /// If it is broken: a symbol that is missing.
    size_t lacks = 0;
    bool isReached = false, isBroken = false;
    bool isAbandoned = false, isUnconstructed = false;
  };

  void breakUsersOf(size_t first) {
    if (states[first].isBroken)
      return;
    size_t lacking = symbols[first].isMissing ? first : states[first].lacks;
    for (std::vector<size_t> pending = {first}; !pending.empty();) {
      State &state = states[pending.back()];
      pending.pop_back();
      if (state.isBroken)
        continue;
      state.isBroken = true;
      state.lacks = lacking;
      pending.insert(pending.end(), state.users.begin(), state.users.end());
    }
  }

  /// Breaks the variables of one more broken constructor, if there is one.
  bool abandonConstructor() {
    size_t first = 0;
    while (first < symbols.size() &&
           (symbols[first].role != Symbol::Constructor ||
            !states[first].isBroken || states[first].isAbandoned))
      ++first;
    if (first == symbols.size())
      return false;
    for (std::vector<size_t> pending = {first}; !pending.empty();) {
      size_t index = pending.back();
      pending.pop_back();
      if (states[index].isAbandoned)
        continue;
      states[index].isAbandoned = true;
      if (symbols[index].role != Symbol::Variable) {
        pending.insert(pending.end(), symbols[index].uses.begin(),
                       symbols[index].uses.end());
        continue;
      }
      states[index].isUnconstructed = true;
      states[index].lacks = states[first].lacks;
      breakUsersOf(index);
    }
    return true;
  }

  void reachFrom(Symbol::Role role) {
    bool isOptional = role == Symbol::Constructor || role == Symbol::Destructor;
    std::vector<size_t> queue;
    auto reach = [&](size_t index, size_t from) {
      if (states[index].isReached)
        return;
      states[index].isReached = true;
      states[index].reachedFrom = from;
      queue.push_back(index);
    };
    for (size_t index = 0; index < symbols.size(); ++index)
      if (symbols[index].role == role && !(isOptional && isBroken(index)))
        reach(index, index);
    for (size_t next = 0; next < queue.size(); ++next)
      for (size_t used : symbols[queue[next]].uses)
        reach(used, queue[next]);
  }

  std::vector<Symbol> symbols;
  std::vector<State> states;
};

} // namespace warpstack::abi
