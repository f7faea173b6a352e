// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One job of `pack`, in a process of its own.
#include "tools/warpstack/Command.h"
#include "tools/warpstack/package/Output.h"
#include "tools/warpstack/package/ir/DeviceCompiler.h"

using namespace llvm;

namespace warpstack::package {
namespace {

Expected<int> compile(ArrayRef<const char *>);

Command command(CompileCommandName, /*summary=*/"", compile);

cl::opt<std::string> input(cl::Positional, cl::Required, cl::sub(command));
cl::opt<std::string> output("o", cl::Required, cl::sub(command));
cl::opt<std::string> arch("arch", cl::sub(command));
cl::opt<bool> noPlugin("no-plugin", cl::sub(command));

Expected<int> compile(ArrayRef<const char *>) {
  Storage storage;
  Expected<StringRef> ir = storage.read(input);
  Expected<std::string> code =
      ir ? compileDeviceIr(*ir, arch, !noPlugin) : ir.takeError();
  if (!code)
    return code.takeError();
  OutputSet outputs(storage);
  if (Error error = outputs.add(output, *code))
    return error;
  if (Error error = outputs.commit())
    return error;
  return 0;
}

} // namespace
} // namespace warpstack::package
