// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/recursion/Recursion.h"

#include "gcc-plugin/nvptx/ptx/ControlFlow.h"
#include "gcc-plugin/nvptx/recursion/Activation.h"

#include <algorithm>

namespace warpstack::gcc::nvptx {
namespace {

/// The code grows with the square of this.
constexpr size_t MostFunctions = 16;

/// Says which call the running function returns to. Zero is the real caller.
constexpr char ReturnDeclaration[] = "\t.reg.u32 %ws_return;\n";

std::string typeOf(const Statement &instruction) {
  return instruction.opcode.substr(instruction.opcode.rfind('.'));
}

struct Argument {
  std::string type;
  std::string value;
};

std::vector<Argument> argumentsOf(const Statement &callBlock) {
  std::vector<Argument> arguments;
  for (const Statement &step : callBlock.inner)
    if (step.is("st.param"))
      arguments.push_back({typeOf(step), step.operands[1]});
  // A nested function's static chain comes last, straight from its register.
  if (callBlock.call()->mentions("%chain"))
    arguments.push_back(
        {".u64", std::string(namesIn(callBlock.call()->text).back())});
  return arguments;
}

/// The store that precedes each `ret` of a function with a result.
const Statement *findResultStore(const Function &function) {
  auto store = std::ranges::find_if(
      function.body, [](const Statement &step) { return step.is("st.param"); });
  return store == function.body.end() ? nullptr : &*store;
}

/// Calls without a prototype need not.
bool matchesSignature(const Statement &callBlock, const Function &callee) {
  const Statement *load = resultOf(callBlock);
  const Statement *store = findResultStore(callee);
  return callBlock.call()->guard.empty() &&
         (!load || !store || typeOf(*load) == typeOf(*store)) &&
         std::ranges::equal(argumentsOf(callBlock), callee.parameters,
                            [](const Argument &given, const Statement &taken) {
                              return given.type == typeOf(taken);
                            });
}

std::optional<size_t> findCallee(const std::vector<Function *> &cycle,
                                 const Statement &statement) {
  if (const Statement *call = statement.call())
    for (size_t index = 0; index < cycle.size(); ++index)
      if (cycle[index]->name == call->callee())
        return index;
  return std::nullopt;
}

/// Gives what the function declares a suffix, to keep it from the others'.
void renameVariables(Function &function, const std::string &suffix) {
  std::set<std::string, std::less<>> declared;
  for (const Statement &declaration : function.declarations)
    declared.insert(declaration.operands[0]);
  for (Statements *statements :
       {&function.declarations, &function.parameters, &function.body}) {
    for (Statement &statement : *statements) {
      std::string text;
      const char *copied = statement.text.data();
      for (std::string_view name : namesIn(statement.text)) {
        if (!declared.contains(name))
          continue;
        text.append(copied, name.end()).append(suffix);
        copied = name.end();
      }
      bool inLanes = statement.inLanes;
      statement = parse(text + copied)[0];
      statement.inLanes = inLanes;
    }
  }
}

class LoopBuilder {
public:
  LoopBuilder(const std::vector<Function *> &cycle, Sites &sites)
      : cycle(cycle), sites(sites), leave(sites.newLabel("leave")) {
    for (size_t index = 0; index < cycle.size(); ++index)
      prepare(index);
    for (Member &member : members)
      for (size_t index = 0; index < member.code.body.size(); ++index)
        if (auto callee = findCallee(cycle, member.code.body[index]))
          addSite(member, index, members[*callee]);
    for (Member &member : members)
      addBody(member);
  }

  void replaceFunctions() const {
    for (size_t index = 0; index < cycle.size(); ++index)
      replace(*cycle[index], members[index]);
  }

  uint64_t mostSavedBytes = 0;

private:
  struct Site {
    Site(size_t number, std::string resume)
        : number(number), resume(std::move(resume)) {}
    size_t number;
    std::string resume;
  };

  struct Member {
    Function code;
    std::string frame;
    std::string start;
    /// What an overflow at its start is blamed on.
    std::string site;
    bool usesFrame = false;
    bool callsOut = false;
    /// Its calls into the cycle, by their place in its body.
    std::map<size_t, Site> calls;
    /// The calls to it.
    std::vector<Site> returns;
  };

  void prepare(size_t index) {
    Member &member = members.emplace_back();
    Function &code = member.code = *cycle[index];
    std::string suffix = index ? "_" + std::to_string(index) : "";
    member.frame = "%frame" + suffix;
    member.start = sites.newLabel("start");
    member.site = sites.at(code, 0);

    // A caller finds its record from %stack, so a return undoes allocations.
    bool allocates = std::ranges::any_of(code.body, movesStack);
    Statements body;
    append(code.declarations, "\t.reg.u64 %frame;\n\t.reg.u64 %ws_base;\n");
    if (allocates)
      append(body, "\tmov.u64 %ws_base, %stack;\n");
    for (Statement &statement : code.body) {
      member.usesFrame |= statement.mentions("%frame");
      member.callsOut |= statement.call() && !findCallee(cycle, statement);
      if (allocates && statement.is("ret"))
        append(body, "\tmov.u64 %stack, %ws_base;\n");
      if (!publishesStack(statement) || statement.operands[1] != "%sspprev")
        body.push_back(std::move(statement));
    }
    code.body = std::move(body);
    if (index)
      renameVariables(code, suffix);
  }

  void addSite(Member &caller, size_t index, Member &callee) {
    Site site(++siteCount, sites.newLabel("resume"));
    caller.calls.emplace(index, site);
    callee.returns.push_back(site);
  }

  void addBody(const Member &member) {
    const Function &code = member.code;
    std::vector<size_t> places;
    places.reserve(member.calls.size());
    for (const auto &[index, site] : member.calls)
      places.push_back(index);
    auto live = findLiveAcross(code, places);
    std::set<std::string> perLane = findLaneRegisters(code);
    // Every activation computes the same values for these.
    std::set<std::string_view> constant;
    for (const Statement &statement : code.body)
      if (readsSimdMode(statement))
        for (std::string_view name : namesIn(statement.text))
          constant.insert(name);

    std::ranges::copy_if(code.declarations,
                         std::back_inserter(loop.declarations),
                         [](const Statement &declaration) {
                           return declaration.operands[0] != "%frame";
                         });
    std::ranges::copy(code.coldPaths, std::back_inserter(loop.coldPaths));
    append(loop.body, member.start + ":\n");
    publish(member);
    for (size_t index = 0; index < code.body.size(); ++index) {
      const Statement &statement = code.body[index];
      if (member.calls.contains(index)) {
        Activation saved;
        saved.add(parse(ReturnDeclaration)[0], /*perLane=*/false);
        for (const Statement *declaration : live[index])
          if (const std::string &name = declaration->operands[0];
              !constant.contains(name))
            saved.add(*declaration, perLane.contains(name));
        addCall(member, statement, member.calls.at(index), saved);
      } else if (statement.is("ret")) {
        addReturn(member);
      } else if (!statement.is("st.param")) {
        loop.body.push_back(statement);
      }
    }
  }

  void publish(const Member &member) {
    if (member.callsOut)
      append(loop.body, publishStack(member.code, "%stack"));
  }

  void addCall(const Member &caller, const Statement &block, const Site &site,
               const Activation &saved) {
    const Member &callee = members[*findCallee(cycle, block)];
    const Frame &frame = *callee.code.frame;
    uint64_t bytes = frame.mostBytes() + saved.bytes();
    mostSavedBytes = std::max(mostSavedBytes, saved.bytes());

    Statements &code = loop.body;
    append(code, "\tsub.u64 %stack, %stack, <bytes>;\n", {{"bytes", bytes}});
    checkStack(code, loop, callee.site, sites);
    saved.save(code, frame.mostBytes());
    passArguments(block, callee.code, bytes);
    if (callee.usesFrame)
      append(code,
             frame.alignment ? "\tadd.u64 <frame>, %stack, <offset>;\n"
                               "\tand.b64 <frame>, <frame>, -<alignment>;\n"
                             : "\tadd.u64 <frame>, %stack, <offset>;\n",
             {{"frame", callee.frame},
              {"offset", frame.outgoingBytes + frame.alignment},
              {"alignment", frame.alignment}});
    append(code, "\tmov.u32 %ws_return, <number>;\n\tbra <start>;\n<resume>:\n",
           {{"number", site.number},
            {"start", callee.start},
            {"resume", site.resume}});

    const Statement *load = resultOf(block);
    if (const Statement *store = findResultStore(callee.code); load && store)
      append(code, "\tmov<type> <to>, <from>;\n",
             {{"type", typeOf(*load)},
              {"to", load->operands[0]},
              {"from", store->operands[1]}});
    saved.restore(code, frame.mostBytes());
    append(code, "\tadd.u64 %stack, %stack, <bytes>;\n", {{"bytes", bytes}});
    publish(caller);
    if (neverContinues(block))
      append(code, "\ttrap;\n");
  }

  // GCC copies a parameter to another register before it uses it, so no move
  // here overwrites the source of a later one. %stack has moved by `bytes`.
  void passArguments(const Statement &block, const Function &callee,
                     uint64_t bytes) {
    auto parameter = callee.parameters.begin();
    for (const Argument &argument : argumentsOf(block))
      append(loop.body,
             argument.value == "%stack" ? "\tadd.u64 <to>, %stack, <bytes>;\n"
                                        : "\tmov<type> <to>, <from>;\n",
             {{"type", argument.type},
              {"to", (parameter++)->operands[0]},
              {"from", argument.value},
              {"bytes", bytes}});
  }

  void addReturn(const Member &member) {
    for (const Site &site : member.returns)
      append(loop.body, R"(
	setp.eq.u32 %ws_failed, %ws_return, <number>;
	@%ws_failed bra <resume>;
)",
             {{"number", site.number}, {"resume", site.resume}});
    append(loop.body, "\tbra <leave>;\n", {{"leave", leave}});
  }

  void replace(Function &function, const Member &member) const {
    function.declarations = loop.declarations;
    append(function.declarations, ReturnDeclaration);
    function.parameters = member.code.parameters;
    function.coldPaths = loop.coldPaths;
    function.publishesStack = false;

    Statements &body = function.body = parse("\tmov.u32 %ws_return, 0;\n");
    if (&member != &members.front())
      append(body, "\tmov.u64 <frame>, %frame;\n\tbra <start>;\n",
             {{"frame", member.frame}, {"start", member.start}});
    std::ranges::copy(loop.body, std::back_inserter(body));
    append(body, leave + ":\n" + publishStack(function, "%sspprev"));
    if (const Statement *store = findResultStore(member.code))
      body.push_back(*store);
    append(body, "\tret;\n");
  }

  const std::vector<Function *> &cycle;
  Sites &sites;
  const std::string leave;
  std::vector<Member> members;
  size_t siteCount = 0;
  /// What all the functions will have.
  Function loop;
};

} // namespace

std::optional<std::string>
findLoopObstacle(const std::vector<Function *> &cycle) {
  if (cycle.size() > MostFunctions)
    return "its cycle has more than " + std::to_string(MostFunctions) +
           " functions";
  for (const Function *function : cycle) {
    for (const Statement &statement : function->body) {
      if (statement.kind == Statement::Opaque && statement.mentions("#APP") &&
          (statement.mentions(".reg") || statement.mentions(".local")))
        return "inline assembly declares variables that a loop could not save";
      std::optional<size_t> callee = findCallee(cycle, statement);
      if (callee && !matchesSignature(statement, *cycle[*callee]))
        return "a recursive call does not match the function's parameters";
    }
  }
  return std::nullopt;
}

uint64_t turnIntoLoop(const std::vector<Function *> &cycle, Sites &sites) {
  LoopBuilder builder(cycle, sites);
  builder.replaceFunctions();
  return builder.mostSavedBytes;
}

} // namespace warpstack::gcc::nvptx
