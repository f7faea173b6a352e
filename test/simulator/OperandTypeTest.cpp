// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The simulator and ptxas must refuse the same operands.
#include "Harness.h"
#include "core/Text.h"

#include <algorithm>
#include <fstream>
#include <regex>
#include <set>
#include <sstream>

namespace gpusim::test {
namespace {

using Strings = std::vector<std::string>;

/// Each has a register of its name.
const Strings types = {"pred", "b8",  "u8",  "b16", "s16", "u16", "f16", "b32",
                       "u32",  "s32", "f32", "b64", "u64", "s64", "f64"};
const Strings otherSources = {"1",      "1.0",      "0f3f800000",
                              "%tid.x", "%clock64", "g"};

/// Valid instructions. Each register in turn is replaced.
constexpr char forms[] = R"(
add.u16 %u16, %u16, %u16;
add.s32 %s32, %s32, %s32;
add.u64 %u64, %u64, %u64;
add.f32 %f32, %f32, %f32;
add.f64 %f64, %f64, %f64;
add.f16 %f16, %f16, %f16;
add.f16x2 %b32, %b32, %b32;
fma.rn.bf16 %b16, %b16, %b16, %b16;
fma.rn.bf16x2 %b32, %b32, %b32, %b32;
add.cc.u32 %u32, %u32, %u32;
mul.hi.s32 %s32, %s32, %s32;
mul.wide.u16 %u32, %u16, %u16;
mad.wide.s32 %s64, %s32, %s32, %s64;
mul24.lo.u32 %u32, %u32, %u32;
div.u32 %u32, %u32, %u32;
rem.s64 %s64, %s64, %s64;
min.u32 %u32, %u32, %u32;
abs.s32 %s32, %s32;
neg.f32 %f32, %f32;
sad.u32 %u32, %u32, %u32, %u32;
dp4a.u32.s32 %u32, %u32, %s32, %u32;
vadd.u32.u32.u32.add %u32, %u32, %u32, %u32;
sqrt.rn.f64 %f64, %f64;
copysign.f32 %f32, %f32, %f32;
testp.finite.f32 %pred, %f32;
and.b32 %b32, %b32, %b32;
or.b64 %b64, %b64, %b64;
xor.b16 %b16, %b16, %b16;
and.pred %pred, %pred, %pred;
not.b32 %b32, %b32;
cnot.b32 %b32, %b32;
lop3.b32 %b32, %b32, %b32, %b32, 1;
shl.b64 %b64, %b64, %u32;
shl.b16 %b16, %b16, %u32;
shr.s32 %s32, %s32, %u32;
shr.b32 %b32, %b32, %u32;
shf.l.wrap.b32 %b32, %b32, %b32, %u32;
bmsk.wrap.b32 %b32, %u32, %u32;
bfe.u64 %u64, %u64, %u32, %u32;
bfi.b32 %b32, %b32, %b32, %u32, %u32;
szext.wrap.s32 %s32, %s32, %u32;
popc.b64 %u32, %b64;
clz.b32 %u32, %b32;
brev.b32 %b32, %b32;
bfind.u64 %u32, %u64;
fns.b32 %b32, %b32, %u32, %s32;
prmt.b32 %b32, %b32, %b32, %b32;
setp.lt.u32 %pred, %u32, %u32;
setp.eq.b64 %pred, %b64, %b64;
setp.lt.and.f32 %pred, %f32, %f32, %pred;
set.lt.u32.f64 %u32, %f64, %f64;
set.lt.f32.s32 %f32, %s32, %s32;
selp.u32 %u32, %u32, %u32, %pred;
selp.b64 %b64, %b64, %b64, %pred;
selp.f32 %f32, %f32, %f32, %pred;
slct.u32.s32 %u32, %u32, %u32, %s32;
slct.f64.f32 %f64, %f64, %f64, %f32;
mov.u16 %u16, %u16;
mov.u32 %u32, %u32;
mov.b32 %b32, %b32;
mov.s64 %s64, %s64;
mov.f32 %f32, %f32;
mov.f64 %f64, %f64;
mov.b16 %b16, %b16;
mov.pred %pred, %pred;
mov.b64 %b64, {%b32, %b32};
mov.b64 {%b32, %b32}, %b64;
mov.b32 %b32, {%b16, %b16};
mov.b64 %b64, {%u32, %u32};
mov.b64 {%f32, %f32}, %b64;
cvt.u32.u16 %u32, %u16;
cvt.u16.u32 %u16, %u32;
cvt.s32.s8 %s32, %s8;
cvt.u8.u32 %u8, %u32;
cvt.s64.s32 %s64, %s32;
cvt.rn.f32.s32 %f32, %s32;
cvt.rzi.s32.f32 %s32, %f32;
cvt.f64.f32 %f64, %f32;
cvt.rn.f32.f64 %f32, %f64;
cvt.rn.f16.f32 %f16, %f32;
cvt.f32.f16 %f32, %f16;
cvt.rn.bf16.f32 %b16, %f32;
cvt.rn.f16x2.f32 %b32, %f32, %f32;
cvt.rna.tf32.f32 %b32, %f32;
cvta.global.u64 %u64, %u64;
cvta.to.local.u64 %u64, %u64;
ld.u8 %u8, [%u64];
ld.s16 %s16, [g];
ld.u32 %u32, [g];
ld.b32 %b32, [g];
ld.b8 %b8, [g];
ld.b16 %b16, [g];
ld.u64 %u64, [g];
ld.f32 %f32, [g];
ld.f64 %f64, [g];
ld.shared.u32 %u32, [%u32];
ld.global.u32 %u32, [%u64];
ld.local.u32 %u32, [%u64];
ld.v2.u32 {%u32, %u32}, [g];
ld.v2.b32 {%b32, %b32}, [g];
ld.v2.f32 {%f32, %f32}, [g];
ld.v2.u16 {%u32, %u32}, [g];
ld.param.u32 %u32, [argument];
st.u8 [%u64], %u8;
st.u32 [g], %u32;
st.b32 [g], %b32;
st.b16 [g], %b16;
st.u64 [g], %u64;
st.f32 [g], %f32;
st.f64 [g], %f64;
st.v2.u32 [g], {%u32, %u32};
st.v2.f32 [g], {%f32, %f32};
atom.add.u32 %u32, [%u64], %u32;
atom.add.f32 %f32, [g], %f32;
atom.cas.b64 %b64, [g], %b64, %b64;
atom.exch.b32 %b32, [g], %b32;
red.max.s32 [g], %s32;
shfl.sync.idx.b32 %b32|%pred, %b32, %b32, %b32, %b32;
vote.sync.ballot.b32 %b32, %pred, %b32;
vote.sync.all.pred %pred, %pred, %b32;
match.any.sync.b64 %b32, %b64, %b32;
redux.sync.add.u32 %u32, %u32, %b32;
redux.sync.and.b32 %b32, %b32, %b32;
activemask.b32 %b32;
bar.warp.sync %b32;
bar.sync %u32, %u32;
bar.red.popc.u32 %u32, %u32, %pred;
nanosleep.u32 %u32;
alloca.u64 %u64, %u64;
stacksave.u64 %u64;
stackrestore.u64 %u64;
call (%u32), integer, (%u32);
call (%f32), single, (%f32);
call (%b64), word, (%b64);
)";

const char *const declarations = R"(
.global .align 16 .b8 g[16];
.func (.reg .u32 r) integer(.reg .u32 a) { ret; }
.func (.reg .f32 r) single(.reg .f32 a) { ret; }
.func (.reg .b64 r) word(.reg .b64 a) { ret; }
.func inMemory(.param .u32 a) { ret; })";

/// Whether an operand after this text is a source that stands by itself.
/// ptxas checks the others loosely, or for their values too.
bool takesAnySource(const std::string &before) {
  static const std::regex source(R"((?!bar|call)[^{]*(\{.*\}.*)?, )");
  return std::regex_match(before, source);
}

Strings makeVariants() {
  Strings variants;
  std::istringstream lines(forms);
  const std::regex operand(R"(%\w+)");
  for (std::string form; std::getline(lines, form);) {
    for (std::sregex_iterator at(form.begin(), form.end(), operand), end;
         at != end; ++at) {
      std::string before = form.substr(0, at->position());
      std::string after = at->suffix();
      // ptxas takes a predicate for a word in some vectors.
      bool inVector = before.rfind('{') + 1 > before.rfind('}') + 1;
      for (const std::string &type : types)
        if (!inVector || type != "pred")
          variants.push_back(concat(before, "%", type, after));
      if (takesAnySource(before))
        for (const std::string &source : otherSources)
          variants.push_back(concat(before, source, after));
    }
  }
  for (const char *type : {"u16", "b32", "s32", "f32", "u64"})
    variants.push_back(concat("{ .param .", type, " x; call inMemory, (x); }"));
  return variants;
}

std::string withRegisters(const std::string &code) {
  std::string text;
  for (const std::string &type : types)
    text += concat(".reg .", type, " %", type, "; ");
  return kernel(concat(text, "\n", code), declarations);
}

class OperandTypes : public WithToolkit {
protected:
  /// The indices of the variants that ptxas has errors for.
  std::set<size_t> refusedByPtxas(const Strings &variants) {
    std::string code = "// first\n";
    for (const std::string &variant : variants)
      code += variant + "\n";
    std::string text = withRegisters(code);
    size_t firstLine =
        2 + std::ranges::count(text.substr(0, text.find("// first")), '\n');
    std::ofstream(scratchFile("all.ptx")) << text;
    std::istringstream errors(
        runTool("ptxas -w -arch=sm_80 all.ptx 2> errors || true", "errors"));
    std::set<size_t> refused;
    for (std::string error; std::getline(errors, error);)
      if (size_t at = error.find(", line "); at != std::string::npos)
        refused.insert(std::stoul(error.substr(at + 7)) - firstLine);
    return refused;
  }

  /// The registers hold poison, so running it may fail in other ways.
  bool isRefusedBySimulator(const std::string &variant) {
    testing::internal::CaptureStderr();
    CUresult result = run(withRegisters(variant));
    std::string message = testing::internal::GetCapturedStderr();
    if (result != CUDA_SUCCESS)
      restart();
    return message.find("unknown instruction") != std::string::npos;
  }
};

TEST_F(OperandTypes, AreThoseOfPtxas) {
  Strings variants = makeVariants();
  std::set<size_t> refused = refusedByPtxas(variants);
  EXPECT_GT(refused.size(), variants.size() / 2);
  for (size_t index = 0; index < variants.size(); ++index)
    EXPECT_EQ(isRefusedBySimulator(variants[index]), refused.contains(index))
        << variants[index];
}

} // namespace
} // namespace gpusim::test
