// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Parsing, linking and loading PTX.
#include "Harness.h"

namespace gpusim::test {
namespace {

class Linking : public Simulator {
protected:
  /// Leaves a copy of the linked image in `image`, and errors in `log`.
  CUresult link(std::vector<std::string> objects) {
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER,
                              CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, reinterpret_cast<void *>(sizeof log)};
    CUlinkState linker = nullptr;
    EXPECT_OK(cuLinkCreate_v2(2, options, values, &linker));
    for (std::string &object : objects)
      EXPECT_OK(cuLinkAddData_v2(linker, CU_JIT_INPUT_PTX, object.data(),
                                 object.size() + 1, "", 0, nullptr, nullptr));
    void *linked = nullptr;
    size_t size = 0;
    CUresult result = cuLinkComplete(linker, &linked, &size);
    if (result == CUDA_SUCCESS)
      image.assign(static_cast<char *>(linked), size);
    EXPECT_OK(cuLinkDestroy(linker));
    return result;
  }

  void expectLoadError(CUresult expected, const std::string &part,
                       const std::string &text) {
    expectFailure(expected, {part},
                  [&] { return cuModuleLoadData(&module, text.c_str()); });
  }

  std::string image;
  char log[256] = "";
};

std::string returning(const std::string &linkage, const std::string &name,
                      int value) {
  return linkage + " .func (.reg .b32 r) " + name + "() { mov.b32 r, " +
         std::to_string(value) + "; }";
}

const std::string callsF = "call (r0), f; st.u32 [out], r0;";
const std::string declaresF = ".extern .func (.reg .b32 r) f();";

TEST_F(Linking, SharesVisibleNamesAndKeepsOthersApart) {
  EXPECT_OK(link({kernel(callsF + "ld.u32 r0, [own]; st.u32 [out+4], r0;"
                                  "ld.shared.u32 r0, [s]; st.u32 [out+8], r0;",
                         declaresF + ".global .u32 own = 1;"
                                     ".extern .shared .u32 s[1];"),
                  unit(R"(
    .global .u32 own = 2;
    .visible .shared .u32 s[1];
    .visible .func (.reg .b32 r) f() { ld.u32 r, [own]; st.u32 [s], 3; })")}));
  EXPECT_EQ(results(image, 3), (Words{2, 1, 3}));
}

TEST_F(Linking, StrongDefinitionBeatsWeakOnes) {
  EXPECT_OK(link({kernel(callsF, returning(".weak", "f", 1)),
                  unit(returning(".visible", "f", 2)),
                  unit(returning(".weak", "f", 3))}));
  EXPECT_EQ(results(image, 1), Words{2});
}

TEST_F(Linking, RefusesTextThatNestsTooDeeply) {
  auto linksWith = [&](size_t count, char opening, const char *closing) {
    std::string text =
        ".global .u32 v[1] = {" + std::string(count, opening) + "1";
    for (size_t i = 0; i < count; ++i)
      text += closing;
    return link({kernel("", text + "};")}) == 0;
  };
  EXPECT_TRUE(linksWith(255, '(', ")"));
  EXPECT_FALSE(linksWith(256, '(', ")"));
  EXPECT_FALSE(linksWith(1'000'000, '{', "}"));
  EXPECT_FALSE(linksWith(1'000'000, '~', ""));
}

TEST_F(Linking, Alias) {
  EXPECT_OK(link({kernel(callsF, declaresF),
                  unit(returning("", "g", 4) +
                       ".visible .func (.reg .b32 r) f(); .alias f, g;")}));
  EXPECT_EQ(results(image, 1), Words{4});
}

TEST_F(Linking, UndefinedSymbolIsAnErrorOnlyIfUsed) {
  EXPECT_OK(link({kernel("", declaresF)}));
  EXPECT_EQ(link({kernel(callsF, declaresF)}), CUDA_ERROR_INVALID_PTX);
  EXPECT_CONTAINS(log, "undefined reference to 'f'");
  expectLoadError(
      CUDA_ERROR_INVALID_PTX, "undefined reference to 'missing'",
      kernel("ld.u32 r0, [missing];", ".extern .global .u32 missing;"));
}

TEST_F(Linking, TwoDefinitionsAreAnError) {
  std::string object = unit(returning(".visible", "f", 1));
  EXPECT_EQ(link({object, object}), CUDA_ERROR_INVALID_PTX);
  EXPECT_CONTAINS(log, "multiple definitions of 'f'");
}

TEST_F(Linking, InitializersHoldAddresses) {
  EXPECT_EQ(results(kernel(R"(
    proto: .callprototype (.reg .b32 _) _ ();
    ld.u64 d0, [table]; ld.u32 r0, [d0];
    ld.u64 d0, [table+8]; call (r1), d0, proto;
    ld.u32 r2, [numbers+8];
    ld.u16 r3, [bytes]; mov.u64 d0, numbers; cvt.u32.u16 r4, d0;
    sub.u32 r3, r3, r4;
    st.v4.u32 [out], {r0, r1, r2, r3};)",
                           returning("", "f", 8) + R"(
    .global .u32 numbers[3] = {5, 6};
    .global .u64 table[] = {generic(numbers) + 4, f};
    .global .align 2 .u8 bytes[] = {0xff(numbers), 0xff00(numbers)};)"),
                    4),
            (Words{6, 8, 0, 0}));
}

TEST_F(Linking, HostFindsVariablesAndKernels) {
  load(kernel("",
              ".visible .const .u32 c[2] = {1, 2};" + returning("", "f", 0)));
  size_t size = 0;
  EXPECT_OK(cuModuleGetGlobal_v2(&buffer, &size, module, "c"));
  EXPECT_EQ(size, 8U);
  EXPECT_EQ(read(2), (Words{1, 2}));

  CUfunction function = nullptr;
  EXPECT_EQ(cuModuleGetFunction(&function, module, "f"), CUDA_ERROR_NOT_FOUND);
  EXPECT_EQ(cuModuleGetGlobal_v2(nullptr, &size, module, "d"),
            CUDA_ERROR_NOT_FOUND);
  EXPECT_OK(cuModuleUnload(module));
  EXPECT_EQ(cuModuleUnload(module), CUDA_ERROR_INVALID_HANDLE);
}

TEST_F(Linking, FindsAVisibleFunctionButDoesNotLaunchIt) {
  load(kernel("", returning(".visible", "f", 0)));
  CUfunction function = nullptr;
  EXPECT_OK(cuModuleGetFunction(&function, module, "f"));
  expectFailure(CUDA_ERROR_INVALID_HANDLE, {"f is not a kernel"},
                [&] { return launch(function); });
}

// As GCC's mkoffload writes its tables.
TEST_F(Linking, TakesDirectivesWithNoSpaceBetween) {
  load(".version 6.0.target sm_50.file 1 \"<none>\".visible .global .u32 v = 7;"
       ".entry test() { ret; }");
  EXPECT_OK(cuModuleGetGlobal_v2(&buffer, nullptr, module, "v"));
  EXPECT_EQ(read(1), Words{7});
}

TEST_F(Linking, RefusesTextThatItCannotRun) {
  expectLoadError(CUDA_ERROR_INVALID_PTX, "expected '.version'", "not PTX");
  expectLoadError(CUDA_ERROR_INVALID_PTX, "line 4", unit(".global .u32 = 1;"));
  expectLoadError(CUDA_ERROR_INVALID_PTX, "end of the text",
                  unit(".entry test() {"));
  expectLoadError(CUDA_ERROR_INVALID_PTX, "sm_90 does not run on sm_80",
                  ".version 8.0 .target sm_90 .address_size 64");
}

} // namespace
} // namespace gpusim::test
