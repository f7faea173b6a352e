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
    if (!command->getDescription().empty())
      out << "  " << left_justify(command->getName(), 13)
          << command->getDescription() << '\n';
  out << "\n`warpstack COMMAND --help` describes a command.\n";
}

/// How many of the words are the command's options, with their values.
size_t countOptions(const Command &command, ArrayRef<const char *> words) {
  size_t count = 0;
  while (count < words.size() && words[count][0] == '-') {
    StringRef word = words[count++];
    if (word == "--")
      break;
    const cl::Option *option = command.OptionsMap.lookup(word.ltrim('-'));
    if (option && option->getValueExpectedFlag() == cl::ValueRequired)
      ++count;
  }
  return std::min(count, words.size());
}

bool parseOptions(int argc, const char **argv) {
  // A subcommand would accept each of LLVM's own options too, in silence.
  auto &registered = cl::getRegisteredOptions();
  std::remove_reference_t<decltype(registered)> llvmOptions;
  std::swap(registered, llvmOptions);
  bool parsed = cl::ParseCommandLineOptions(argc, argv, "", &errs());
  std::swap(registered, llvmOptions);
  return parsed;
}

int fail(const Twine &message) {
  WithColor::error(errs(), "warpstack") << message << '\n';
  return 1;
}

int dispatch(int argc, const char **argv) {
  StringRef name = argc > 1 ? argv[1] : "";
  if (name == "help" && argc == 3)
    return dispatch(argc, std::array{argv[0], argv[2], "--help"}.data());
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
      fail("unknown command '" + name + "'");
    printUsage(errs());
    return UsageStatus;
  }

  Command &command = **found;
  ArrayRef<const char *> words(argv + 2, argv + argc);
  if (command.options == Command::Options::BeforeProgram) {
    // The parser must not see the rest: it would expand each @FILE.
    words = words.drop_front(countOptions(command, words));
    argc -= static_cast<int>(words.size());
  }
  if (command.options != Command::Options::Raw && !parseOptions(argc, argv))
    return UsageStatus;
  warpstack::warnOfUnknownSettings();
  Expected<int> status = command.action(words);
  return status ? *status : fail(toString(status.takeError()));
}

} // namespace

int main(int argc, const char **argv) {
  int status = dispatch(argc, argv);
  outs().flush();
  std::error_code problem = outs().error();
  outs().clear_error();
  return problem ? fail("cannot write the output: " + problem.message())
                 : status;
}
