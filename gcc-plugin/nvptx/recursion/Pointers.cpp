// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/recursion/Pointers.h"

#include "gcc-plugin/nvptx/ptx/Signatures.h"

#include <algorithm>
#include <map>

namespace warpstack::gcc::nvptx {
namespace {

/// Each direct call has its own code to save and restore registers.
constexpr size_t MostDirectCalls = 1024;

/// For each of a function's calls through a pointer, by its place in the body.
using Targets = std::map<size_t, std::vector<size_t>>;

Targets findTargets(const Function &caller,
                    const std::vector<Function> &functions,
                    const std::vector<size_t> &addressed) {
  Targets targets;
  for (size_t index = 0; index < caller.body.size(); ++index)
    if (const Statement *call = caller.body[index].call();
        call && call->callee().starts_with('%'))
      for (size_t callee : addressed)
        if (matchesSignature(caller.body[index], functions[callee]))
          targets[index].push_back(callee);
  return targets;
}

/// The same call, with no prototype.
std::string callDirectly(const Statement &block, const std::string &callee) {
  std::string text = "\t{\n";
  for (const Statement &step : block.inner) {
    if (step.kind == Statement::Label || step.mentions(".callprototype"))
      continue;
    if (!step.is("call")) {
      text += step.text;
      continue;
    }
    text += "\t\t" + step.opcode + " ";
    for (const std::string &operand : step.operands)
      if (&operand != &step.operands.back())
        text += (operand == step.callee() ? callee : operand) + ", ";
    text.replace(text.size() - 2, 2, ";\n");
  }
  return text + "\t}\n";
}

void addTests(Function &caller, const Targets &targets,
              const std::vector<Function> &functions, Sites &sites) {
  Statements body;
  append(caller.declarations,
         "\t.reg.u64 %ws_callee;\n\t.reg.pred %ws_other;\n");
  for (size_t index = 0; index < caller.body.size(); ++index) {
    Statement &statement = caller.body[index];
    if (!targets.contains(index)) {
      body.push_back(std::move(statement));
      continue;
    }
    std::string done = sites.newLabel("called");
    for (size_t callee : targets.at(index))
      append(body, R"(
	mov.u64 %ws_callee, <name>;
	setp.ne.u64 %ws_other, <pointer>, %ws_callee;
	@%ws_other bra <next>;
<call>	bra <done>;
<next>:
)",
             {{"name", functions[callee].name},
              {"pointer", statement.call()->callee()},
              {"next", sites.newLabel("other")},
              {"call", callDirectly(statement, functions[callee].name)},
              {"done", done}});
    body.push_back(std::move(statement));
    append(body, done + ":\n");
  }
  caller.body = std::move(body);
}

} // namespace

CallGraph resolvePointerCycles(std::vector<Function> &functions, Sites &sites) {
  std::map<std::string_view, size_t> numbers;
  std::vector<size_t> addressed;
  for (size_t index = 0; index < functions.size(); ++index) {
    numbers[functions[index].name] = index;
    if (functions[index].source->addressTaken &&
        !functions[index].source->outlined)
      addressed.push_back(index);
  }
  CallGraph graph(functions.size());
  std::vector<Targets> targets;
  for (const Function &caller : functions) {
    std::vector<CallEdge> &edges = graph[targets.size()].calls;
    for (const Statement &statement : caller.body)
      if (const Statement *call = statement.call();
          call && numbers.contains(call->callee()))
        edges.push_back({.callee = numbers[call->callee()]});
    for (const auto &[place, callees] :
         targets.emplace_back(findTargets(caller, functions, addressed)))
      for (size_t callee : callees)
        edges.push_back({.callee = callee, .direct = false});
  }

  for (const std::vector<size_t> &cycle :
       findComponents(graph, [](const CallEdge &) { return true; })) {
    auto isMember = [&](size_t function) {
      return std::ranges::binary_search(cycle, function);
    };
    size_t calls = 0;
    for (size_t member : cycle)
      for (auto &[place, callees] : targets[member]) {
        std::erase_if(callees, std::not_fn(isMember));
        calls += callees.size();
      }
    bool resolves = calls != 0 && calls <= MostDirectCalls;
    for (size_t member : cycle) {
      if (resolves && !targets[member].empty())
        addTests(functions[member], targets[member], functions, sites);
      std::erase_if(graph[member].calls, [&](const CallEdge &call) {
        return call.direct || (resolves && isMember(call.callee));
      });
    }
  }
  return graph;
}

} // namespace warpstack::gcc::nvptx
