// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/SettingNames.h"
#include "tools/warpstack/Command.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using warpstack::Command;

namespace {

constexpr int UsageStatus = 2;

void printVersion(raw_ostream &out) {
  out << "warpstack " WARPSTACK_VERSION "\n";
}

void printUsage(raw_ostream &out) {
  out << "Soft stacks for GPU code from GCC and Clang.\n\n"
         "usage: warpstack COMMAND [ARGS...]\n\n";
  std::vector<Command *> commands = Command::all();
  sort(commands,
       [](Command *a, Command *b) { return a->getName() < b->getName(); });
  for (Command *command : commands)
    out << "  " << left_justify(command->getName(), 10)
        << command->getDescription() << '\n';
  out << "\n`warpstack COMMAND --help` describes a command.\n";
}

} // namespace

int main(int argc, const char **argv) {
  StringRef name = argc > 1 ? argv[1] : "";
  if (name == "--help" || name == "-h" || name == "help") {
    printUsage(outs());
    return 0;
  }
  if (name == "--version" || (argc == 3 && argv[2] == StringRef("--version"))) {
    printVersion(outs());
    return 0;
  }

  auto found = find_if(Command::all(), [&](Command *command) {
    return command->getName() == name;
  });
  if (found == Command::all().end()) {
    if (!name.empty())
      WithColor::error(errs(), "warpstack")
          << "unknown command '" << name << "'\n";
    printUsage(errs());
    return UsageStatus;
  }

  Command &command = **found;
  if (command.options == Command::Options::Declared &&
      !cl::ParseCommandLineOptions(argc, argv, "", &errs()))
    return UsageStatus;
  warpstack::Status names = warpstack::checkSettingNames();
  Expected<int> status = names ? command.action({argv + 2, argv + argc})
                               : createStringError(names.error().message);
  if (status)
    return *status;
  WithColor::error(errs(), "warpstack") << toString(status.takeError()) << '\n';
  return 1;
}
