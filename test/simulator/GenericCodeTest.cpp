// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Which code objects an agent takes, and which descriptors.
#include "GcnHarness.h"

#include <cstring>
#include <elf.h>

namespace gpusim::test {
namespace {

struct Generic {
  const char *name;
  uint8_t machine;
  const char *member;
};
constexpr Generic generics[] = {{"gfx9-generic", 0x51, "gfx906"},
                                {"gfx9-4-generic", 0x5f, "gfx942"},
                                {"gfx11-generic", 0x54, "gfx1100"}};

class GenericCode : public Gcn {
protected:
  /// Not every assembler knows these processors, so the header is changed.
  static std::string relabel(std::string file, uint8_t machine,
                             uint8_t genericVersion = 1,
                             uint8_t objectVersion = 6) {
    uint32_t flags = genericVersion << 24 | machine;
    std::memcpy(&file[offsetof(Elf64_Ehdr, e_flags)], &flags, sizeof flags);
    file[EI_ABIVERSION] = static_cast<char>(objectVersion - 2);
    return file;
  }

  std::vector<std::string> instructionSets() {
    std::vector<std::string> names;
    auto note = [](Handle set, void *list) {
      char name[64] = {};
      int status = hsa_isa_get_info_alt(set, 1, name);
      static_cast<std::vector<std::string> *>(list)->emplace_back(name);
      return status;
    };
    EXPECT_EQ(hsa_agent_iterate_isas(gpu, note, &names), 0);
    return names;
  }
};

TEST_F(GenericCode, AnAgentListsItsOwnProcessorFirst) {
  std::string prefix = "amdgcn-amd-amdhsa--";
  EXPECT_EQ(instructionSets(), std::vector{prefix + "gfx90a"});
  for (const Generic &generic : generics) {
    startOn(generic.member);
    EXPECT_EQ(instructionSets(),
              (std::vector{prefix + generic.member, prefix + generic.name}));
  }
}

TEST_F(GenericCode, RunsOnlyOnItsOwnFamily) {
  for (std::string device : {"gfx906", "gfx90a", "gfx942", "gfx1100"}) {
    startOn(device.c_str());
    std::string file = assemble("v_mov_b32 v2, 7");
    for (const Generic &generic : generics) {
      bool fits = device == generic.member;
      ASSERT_EQ(loadFile(relabel(file, generic.machine)),
                fits ? 0 : IncompatibleArguments)
          << generic.name << " on " << device;
      if (!fits)
        continue;
      hsa_executable_freeze(executable, "");
      submit({kernelObject()});
      EXPECT_EQ(finish(), 0);
      EXPECT_EQ(readBuffer(64), Words(64, 7));
    }
  }
}

TEST_F(GenericCode, NeedsAVersion) {
  startOn("gfx942");
  std::string file = assemble("");
  EXPECT_EQ(loadFile(relabel(file, 0x5f, 2)), 0);
  EXPECT_EQ(loadFile(relabel(file, 0x5f, 0)), IncompatibleArguments);
  EXPECT_EQ(loadFile(relabel(file, 0x5f, 1, 5)), IncompatibleArguments);
  EXPECT_EQ(loadFile(relabel(file, 0x5f, 1, 7)), InvalidCodeObject);
}

TEST_F(GenericCode, ADescriptorMustSuitTheProcessor) {
  auto expectUnfit = [&](const char *from, const char *on, uint8_t machine,
                         const char *reason) {
    startOn(from);
    std::string file = relabel(assemble(""), machine);
    startOn(on);
    ASSERT_EQ(loadFile(file), 0);
    hsa_executable_freeze(executable, "");
    expectRefusal(InvalidIsa, {reason}, {kernelObject()});
  };
  expectUnfit("gfx90a", "gfx942", 0x5f, "registers that locate the private");
  lanes = 32;
  expectUnfit("gfx1100", "gfx942", 0x5f, "waves of 32 lanes");
}

} // namespace
} // namespace gpusim::test
