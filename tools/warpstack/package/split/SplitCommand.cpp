// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `warpstack split`: device bitcode into modules that load one at a time.
#include "tools/warpstack/Command.h"
#include "tools/warpstack/Process.h"
#include "tools/warpstack/package/FileTable.h"
#include "tools/warpstack/package/Output.h"
#include "tools/warpstack/package/split/Extractor.h"
#include "tools/warpstack/package/split/Linking.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warpstack::package {
namespace {

Expected<int> split(ArrayRef<const char *> words);

Command command("split", "Split device bitcode into modules, with a table",
                split);

enum class Mode { Kernel, Source, None };

cl::list<std::string> paths(cl::Positional, cl::OneOrMore,
                            cl::desc("BITCODE..."), cl::sub(command));
cl::opt<std::string>
    tableOption("o", cl::value_desc("file"),
                cl::desc("The table; the modules go beside it (default: the "
                         "first input's name with .table, here)"),
                cl::sub(command));
cl::opt<Mode>
    mode("split", cl::desc("One module for"), cl::init(Mode::Kernel),
         cl::values(clEnumValN(Mode::Kernel, "kernel", "each kernel (default)"),
                    clEnumValN(Mode::Source, "source", "each source file"),
                    clEnumValN(Mode::None, "none", "the whole")),
         cl::sub(command));
cl::opt<bool> asText("S", cl::desc("Write textual IR instead of bitcode"),
                     cl::sub(command));

class Splitter {
public:
  Splitter(const Storage &inputs, std::string tablePath)
      : outputs(inputs), tablePath(std::move(tablePath)) {}

  Error add(const LinkedProgram &program) {
    std::vector<Function *> kernels = findKernels(*program.module);
    ReferenceGraph graph(*program.module, kernels);
    Extractor extractor(*program.module, graph);
    auto keyOf = [&](const Function &kernel) -> std::string {
      if (mode == Mode::Kernel)
        return kernel.getName().str();
      return mode == Mode::Source ? program.sources.lookup(kernel.getName())
                                  : "";
    };
    for (const Group &group : partition(*program.module, graph, kernels, keyOf))
      if (Error error = write(*extractor.extract(group), group))
        return error;
    return Error::success();
  }

  Error finish() {
    if (table.rows.empty())
      return createStringError("the input has no kernels");
    Expected<std::string> text = formatTable(table);
    if (Error error = text ? outputs.add(tablePath, *text) : text.takeError())
      return error;
    return outputs.commit();
  }

private:
  Error write(const Module &module, const Group &group) {
    SmallString<128> stem(tablePath);
    sys::path::replace_extension(stem, "");
    stem += "_" + std::to_string(table.rows.size());
    std::string code = (stem + (asText ? ".ll" : ".bc")).str();
    std::string symbols = (stem + ".sym").str();
    table.rows.push_back({{sys::path::filename(code).str(),
                           sys::path::filename(symbols).str()}});

    if (Error error = outputs.add(code, [&](raw_ostream &out) {
          if (asText)
            module.print(out, nullptr);
          else
            WriteBitcodeToFile(module, out);
        }))
      return error;
    return outputs.add(symbols, [&](raw_ostream &out) {
      for (const Function *kernel : group.kernels)
        out << kernel->getName() << '\n';
    });
  }

  OutputSet outputs;
  std::string tablePath;
  FileTable table = {{CodeColumn.str(), SymbolsColumn.str()}, {}};
};

Error handOver(unsigned release, ArrayRef<const char *> words) {
  if (any_of(paths, isStream))
    return createStringError("bitcode of LLVM " + Twine(release) +
                             " must be in a file, and not in a pipe");
  Expected<std::string> tool = findToolForRelease(release);
  if (!tool)
    return tool.takeError();
  std::vector<std::string> line = {*tool, command.getName().str()};
  append_range(line, words);
  return replaceProcess(line);
}

Expected<int> split(ArrayRef<const char *> words) {
  std::string tablePath = tableOption;
  if (tablePath.empty())
    tablePath = (sys::path::stem(paths[0]) + ".table").str();
  if (isStream(tablePath))
    return createStringError("the table must be a file, since the modules are "
                             "written beside it");

  Storage storage;
  std::vector<SourceFile> files;
  for (const std::string &path : paths) {
    Expected<StringRef> bytes = storage.read(path);
    if (!bytes)
      return bytes.takeError();
    if (std::optional<unsigned> release = newerProducer(*bytes))
      return within(path, handOver(*release, words));
    files.push_back({path, *bytes});
  }

  IrContext context;
  Expected<std::vector<LinkedProgram>> programs = linkByTarget(files, context);
  if (!programs)
    return programs.takeError();
  Splitter splitter(storage, tablePath);
  for (const LinkedProgram &program : *programs)
    if (Error error = splitter.add(program))
      return error;
  if (Error error = splitter.finish())
    return error;
  return 0;
}

} // namespace
} // namespace warpstack::package
