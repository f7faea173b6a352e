// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/ptx/ControlFlow.h"

#include <algorithm>
#include <unordered_map>

namespace warpstack::gcc::nvptx {
namespace {

bool isCode(const Statement &statement) {
  return statement.kind == Statement::Instruction ||
         statement.kind == Statement::Block ||
         statement.kind == Statement::Opaque;
}

/// The register that is sure to get a whole new value, or "". Any other
/// mention counts as a use, which errs on the safe side.
std::string_view overwritten(const Statement &statement) {
  const Statement *writer = statement.call() ? resultOf(statement) : &statement;
  if (!writer || writer->kind != Statement::Instruction ||
      !writer->guard.empty() || writer->operands.size() < 2 ||
      writer->is("bar") || writer->is("barrier") || writer->is("call"))
    return {};
  return writer->operands[0];
}

/// For each name, the statements that read it.
std::unordered_map<std::string_view, std::vector<size_t>>
findReaders(const Statements &body) {
  std::unordered_map<std::string_view, std::vector<size_t>> readers;
  for (size_t index = 0; index < body.size(); ++index) {
    if (!isCode(body[index]))
      continue;
    std::string_view written = overwritten(body[index]);
    for (std::string_view name : namesIn(body[index].text)) {
      if (name == written)
        written = {};
      else
        readers[name].push_back(index);
    }
  }
  return readers;
}

} // namespace

bool neverContinues(const Statement &statement) {
  if (statement.call())
    return std::ranges::any_of(statement.inner, neverContinues);
  return statement.guard.empty() &&
         (statement.is("trap") || statement.is("exit"));
}

const Statement *resultOf(const Statement &callBlock) {
  auto load = std::ranges::find_if(callBlock.inner, [](const Statement &step) {
    return step.is("ld.param");
  });
  return load == callBlock.inner.end() ? nullptr : &*load;
}

std::vector<std::vector<size_t>> findSuccessors(const Statements &body) {
  std::unordered_map<std::string_view, size_t> labels;
  for (size_t index = 0; index < body.size(); ++index)
    if (body[index].kind == Statement::Label)
      labels[body[index].operands[0]] = index;

  std::vector<std::vector<size_t>> successors(body.size());
  for (size_t index = 0; index < body.size(); ++index) {
    const Statement &statement = body[index];
    if (statement.is("bra") || statement.kind == Statement::Opaque)
      for (std::string_view name : namesIn(statement.text))
        if (auto label = labels.find(name); label != labels.end())
          successors[index].push_back(label->second);
    bool leaves = neverContinues(statement) ||
                  (statement.guard.empty() &&
                   (statement.is("bra") || statement.is("ret")));
    if (!leaves && index + 1 < body.size())
      successors[index].push_back(index + 1);
  }
  return successors;
}

std::map<size_t, std::vector<const Statement *>>
findLiveAcross(const Function &function,
               const std::vector<size_t> &statements) {
  const Statements &body = function.body;
  std::vector<std::vector<size_t>> successors = findSuccessors(body);
  std::vector<std::vector<size_t>> predecessors(body.size());
  for (size_t index = 0; index < body.size(); ++index)
    for (size_t next : successors[index])
      predecessors[next].push_back(index);
  auto readers = findReaders(body);

  std::map<size_t, std::vector<const Statement *>> live;
  for (size_t index : statements)
    live[index] = {};
  // The last register that was found to pass through each statement.
  std::vector<const Statement *> crossedBy(body.size());
  for (const Statement &declaration : function.declarations) {
    if (!declaration.opcode.starts_with(".reg"))
      continue;
    const std::string &name = declaration.operands[0];
    for (std::vector<size_t> work = readers[name]; !work.empty();) {
      size_t reader = work.back();
      work.pop_back();
      for (size_t before : predecessors[reader]) {
        if (crossedBy[before] == &declaration ||
            overwritten(body[before]) == name)
          continue;
        crossedBy[before] = &declaration;
        work.push_back(before);
      }
    }
    for (size_t index : statements)
      if (crossedBy[index] == &declaration)
        live[index].push_back(&declaration);
  }
  return live;
}

std::set<std::string> findLaneRegisters(const Function &function) {
  const Statements &body = function.body;
  auto readers = findReaders(body);
  std::vector<size_t> work = readers["%laneid"];
  for (size_t index = 0; index < body.size(); ++index)
    if (body[index].inLanes)
      work.push_back(index);

  std::set<std::string> registers;
  while (!work.empty()) {
    const Statement &statement = body[work.back()];
    work.pop_back();
    // What that block computes only elects a lane; results are then shared.
    if (!isCode(statement) || readsSimdMode(statement))
      continue;
    const Statement *writer =
        statement.call() ? resultOf(statement) : &statement;
    if (!writer)
      continue;
    std::string_view written = writer->text;
    if (writer->kind == Statement::Instruction) {
      if (writer->operands.empty() || writer->operands[0].starts_with('['))
        continue;
      written = writer->operands[0];
    }
    for (std::string_view name : namesIn(written))
      if (name.starts_with("%r") && registers.emplace(name).second)
        work.insert(work.end(), readers[name].begin(), readers[name].end());
  }
  return registers;
}

} // namespace warpstack::gcc::nvptx
