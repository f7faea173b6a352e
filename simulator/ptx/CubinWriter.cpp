// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Cubin.h"

#include "ptx/Calls.h"
#include "ptx/FrameEstimate.h"
#include "ptx/Program.h"

#include <elf.h>

namespace gpusim::ptx {
namespace {

template <typename... Values>
void append(std::string &bytes, const Values &...values) {
  (bytes.append(reinterpret_cast<const char *>(&values), sizeof values), ...);
}

uint32_t addName(std::string &names, std::string_view name) {
  uint32_t offset = names.size();
  names.append(name).push_back('\0');
  return offset;
}

struct Section {
  const char *name;
  uint32_t type;
  std::string bytes;
};

/// The first section gets the names of all, and the second has the symbols'.
std::string writeElf(std::vector<Section> sections, unsigned architecture) {
  std::vector<Elf64_Shdr> table(1);
  for (const Section &section : sections) {
    Elf64_Shdr &entry = table.emplace_back();
    entry.sh_name = addName(sections[0].bytes, section.name);
    entry.sh_type = section.type;
    entry.sh_link = section.type == SHT_SYMTAB ? 2 : 0;
  }
  std::string body;
  for (size_t index = 0; index < sections.size(); ++index) {
    table[index + 1].sh_offset = sizeof(Elf64_Ehdr) + body.size();
    table[index + 1].sh_size = sections[index].bytes.size();
    body += sections[index].bytes;
    body.resize(alignUp(body.size(), alignof(Elf64_Shdr)));
  }
  Elf64_Ehdr header = {};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = ELFCLASS64;
  header.e_ident[EI_DATA] = ELFDATA2LSB;
  header.e_version = header.e_ident[EI_VERSION] = EV_CURRENT;
  header.e_type = ET_EXEC;
  header.e_machine = EM_CUDA;
  header.e_flags = architecture;
  header.e_ehsize = sizeof header;
  header.e_shoff = sizeof header + body.size();
  header.e_shentsize = sizeof(Elf64_Shdr);
  header.e_shnum = table.size();
  header.e_shstrndx = 1;
  std::string file;
  append(file, header);
  file += body;
  for (const Elf64_Shdr &entry : table)
    append(file, entry);
  return file;
}

/// Lists of pairs, each under a negative number: caller and callee; a pointer's
/// target and its prototype; a caller through a pointer and the prototype.
std::string writeCalls(const CallGraph &graph,
                       std::map<const Function *, uint32_t> &indices) {
  std::string direct;
  std::string targets;
  std::string indirect;
  append(direct, 0, -1);
  append(targets, 0, -2);
  append(indirect, 0, -3);
  for (const Function *function : graph.functions()) {
    for (const Function *callee : graph.callsOf(*function).callees)
      append(direct, indices[function], indices[callee]);
    for (Prototype prototype : graph.callsOf(*function).prototypes)
      append(indirect, indices[function], prototype);
  }
  for (const auto &[prototype, functions] : graph.pointerTargets())
    for (const Function *function : functions)
      append(targets, indices[function], prototype);
  return direct + targets + indirect;
}

} // namespace

std::string writeCubin(const Program &program, unsigned architecture) {
  CallGraph graph(program.allUnits());
  std::map<const Function *, uint32_t> indices;
  std::string names(1, '\0');
  std::string symbols(sizeof(Elf64_Sym), '\0');
  std::string info;
  for (const Function *function : graph.functions()) {
    uint32_t index = indices.size() + 1;
    indices[function] = index;
    append(symbols,
           Elf64_Sym{addName(names, function->name),
                     ELF64_ST_INFO(STB_LOCAL, STT_FUNC), 0, SHN_ABS, 0, 0});
    auto record = [&](InfoAttribute attribute, uint32_t value) {
      append(info, sizedFormat, attribute, uint16_t{8}, index, value);
    };
    record(FrameSize, function->frameBytes ? *function->frameBytes
                                           : estimateFrame(*function));
    if (function->registers)
      record(RegisterCount, *function->registers);
  }
  std::string assembled;
  std::string unassembled;
  for (const Unit &unit : program.allUnits())
    (unit.isAssembled ? assembled : unassembled)
        .append(unit.tokens.empty() ? "" : unit.tokens.front().text.data())
        .push_back('\n');
  return writeElf(
      {{".shstrtab", SHT_STRTAB, std::string(1, '\0')},
       {".strtab", SHT_STRTAB, names},
       {".symtab", SHT_SYMTAB, symbols},
       {".nv.info", SHT_LOPROC, info},
       {".nv.callgraph", SHT_LOPROC + 1, writeCalls(graph, indices)},
       {".nv_debug_ptx_txt", SHT_PROGBITS, assembled},
       {unassembledSection, SHT_PROGBITS, unassembled}},
      architecture);
}

} // namespace gpusim::ptx
