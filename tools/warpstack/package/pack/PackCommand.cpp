// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `warpstack pack`: compiles images, and writes a package or a host object.
#include "tools/warpstack/Command.h"
#include "tools/warpstack/package/Output.h"
#include "tools/warpstack/package/pack/HostObject.h"
#include "tools/warpstack/package/pack/Records.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warpstack::package {
namespace {

Expected<int> pack(ArrayRef<const char *>);

Command command("pack", "Compile device images and put them in a package",
                pack);

cl::list<std::string> paths(cl::Positional, cl::OneOrMore,
                            cl::desc("TABLE-OR-IMAGE..."), cl::sub(command));
cl::opt<std::string>
    output("o", cl::Required, cl::value_desc("file"),
           cl::desc("The package, or a host object if it ends in .o"),
           cl::sub(command));
cl::list<std::string>
    archs("arch", cl::CommaSeparated, cl::value_desc("arch"),
          cl::desc("Compile for these, such as sm_80,gfx90a (default: what "
                   "each input was made for)"),
          cl::sub(command));
cl::opt<Format>
    emit("emit", cl::desc("What to make for NVIDIA"), cl::init(Format::Ptx),
         cl::values(clEnumValN(Format::Ptx, "ptx", "PTX (default)"),
                    clEnumValN(Format::Cubin, "cubin", "a cubin"),
                    clEnumValN(Format::Fatbin, "fatbin", "both, in a fatbin")),
         cl::sub(command));
cl::opt<OffloadKind> kind(
    "kind", cl::desc("The records' offload kind (default: cuda or hip)"),
    cl::values(clEnumValN(NoKind, "none", ""), clEnumValN(OpenMp, "openmp", ""),
               clEnumValN(Cuda, "cuda", ""),
               clEnumValN(Hip19, "hip", "as LLVM 19 numbers it"),
               clEnumValN(Hip22, "hip-22", "as LLVM 22 numbers it")),
    cl::sub(command));
cl::opt<bool> asObject("object",
                       cl::desc("Write a host object, whatever its name"),
                       cl::sub(command));
cl::opt<std::string> symbol("symbol", cl::value_desc("name"),
                            cl::desc("Name the package in a host object"),
                            cl::sub(command));
cl::opt<bool> privateSection(
    "private-section",
    cl::desc("Hide a host object's package from LLVM's tools, for a program "
             "that Clang links with offloading of its own"),
    cl::sub(command));
cl::opt<std::string> tableOption(
    "table", cl::value_desc("file"),
    cl::desc("Where to rewrite the table; it may be the input (default, if "
             "a table's rows are compiled: OUTPUT.table)"),
    cl::sub(command));
cl::opt<bool> noPlugin("no-plugin",
                       cl::desc("Compile bitcode without running the plugin"),
                       cl::sub(command));
cl::opt<std::string> cudaRoot("cuda-path", cl::value_desc("folder"),
                              cl::desc("The CUDA toolkit to assemble with"),
                              cl::sub(command));
cl::opt<unsigned> threads("j", cl::Prefix, cl::value_desc("count"),
                          cl::desc("Jobs at a time (default: one a core)"),
                          cl::sub(command));

/// One row for each record. New images go in a folder beside the table.
Error rewriteTable(StringRef tablePath, ArrayRef<Job> jobs,
                   OutputSet &outputs) {
  SmallString<128> folder(tablePath);
  sys::path::replace_extension(folder, "images");
  FileTable table = {{CodeColumn.str(), ArchColumn.str()}, {}};
  for (const Job &job : jobs) {
    std::string code = job.compiles ? "" : job.source->path;
    if (code.empty() || isStream(code)) {
      code = (folder + "/" + Twine(table.rows.size()) +
              fileExtension(job.image().format))
                 .str();
      if (Error error = outputs.add(code, job.image().bytes))
        return error;
    }
    std::vector<std::string> cells = {cellFor(tablePath, code),
                                      job.label().str()};
    for (const Source::Cell &cell : job.source->otherCells) {
      if (!table.findColumn(cell.title))
        table.titles.push_back(cell.title);
      cells.resize(table.titles.size());
      cells[*table.findColumn(cell.title)] =
          cell.isPath ? cellFor(tablePath, cell.text) : cell.text;
    }
    table.rows.push_back({std::move(cells)});
  }
  for (FileTable::Row &row : table.rows)
    row.cells.resize(table.titles.size());

  Expected<std::string> text = formatTable(table);
  if (!text)
    return text.takeError();
  // Only a table may be replaced, and only on request.
  return !tableOption.empty() && looksLikeTable(tablePath, "")
             ? outputs.replace(tablePath, *text)
             : outputs.add(tablePath, *text);
}

bool writesObject() { return asObject || StringRef(output).ends_with(".o"); }

Error writePackage(ArrayRef<Job> jobs, OutputSet &outputs) {
  std::optional<uint16_t> offloadKind;
  if (kind.getNumOccurrences())
    offloadKind = kind;
  auto write = [&](raw_ostream &out) { writeRecords(out, jobs, offloadKind); };
  if (!writesObject())
    return outputs.add(output, write);
  std::string package;
  raw_string_ostream out(package);
  write(out);
  Expected<std::string> object =
      makeHostObject(package, {symbol, privateSection});
  return object ? outputs.add(output, *object) : object.takeError();
}

Error run() {
  if (!writesObject() && (!symbol.empty() || privateSection))
    return createStringError("--symbol and --private-section are for a host "
                             "object; name the output NAME.o");
  if (isStream(tableOption))
    return createStringError("the table must be a file, since the images are "
                             "written beside it");
  CompileOptions options = {archs, emit, !noPlugin, cudaRoot, threads};
  Storage storage;
  Expected<Sources> sources = readSources(paths, storage);
  Expected<std::vector<Job>> jobs =
      sources ? planJobs(sources->list, options) : sources.takeError();
  if (!jobs)
    return jobs.takeError();
  OutputSet outputs(storage);
  if (Error error = runJobs(*jobs, options))
    return error;
  warnOfDuplicates(*jobs);

  std::string tablePath = tableOption;
  if (tablePath.empty() && sources->anyTable && !isStream(output) &&
      any_of(*jobs, [](const Job &job) { return job.compiles; }))
    tablePath = output + ".table";
  if (!tablePath.empty())
    if (Error error = rewriteTable(tablePath, *jobs, outputs))
      return error;
  // Last, so that a build system never finds it without the rest.
  if (Error error = writePackage(*jobs, outputs))
    return error;
  // Freeing thousands of images one by one takes longer than exiting.
  BuryPointer(std::make_unique<Sources>(std::move(*sources)));
  BuryPointer(std::make_unique<Storage>(std::move(storage)));
  return outputs.commit();
}

Expected<int> pack(ArrayRef<const char *>) {
  if (Error error = run())
    return error;
  return 0;
}

} // namespace
} // namespace warpstack::package
