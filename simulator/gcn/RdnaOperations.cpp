// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What RDNA 3 calls by another name, or does in another way.
#include "core/Text.h"
#include "gcn/Operation.h"

#include <vector>

namespace gpusim::gcn {
namespace {

/// A part of a mnemonic, and what RDNA 3 has in its place.
constexpr std::pair<std::string_view, std::string_view> renamed[] = {
    {"s_andn1", "s_and_not0"},
    {"s_andn2", "s_and_not1"},
    {"s_orn1", "s_or_not0"},
    {"s_orn2", "s_or_not1"},
    {"s_ff1_i32_b", "s_ctz_i32_b"},
    {"s_flbit_i32_b", "s_clz_i32_u"},
    {"s_flbit_i32", "s_cls_i32"},
    {"v_ffbl_b32", "v_ctz_i32_b32"},
    {"v_ffbh_u32", "v_clz_i32_u32"},
    {"v_ffbh_i32", "v_cls_i32"},
    {"v_add_u", "v_add_nc_u"},
    {"v_add_i", "v_add_nc_i"},
    {"v_sub_u", "v_sub_nc_u"},
    {"v_sub_i", "v_sub_nc_i"},
    {"v_subrev_u", "v_subrev_nc_u"},
    {"v_addc_co", "v_add_co_ci"},
    {"v_subb_co", "v_sub_co_ci"},
    {"v_subbrev_co", "v_subrev_co_ci"},
    {"v_cvt_flr", "v_cvt_floor"},
    {"v_cvt_rpi", "v_cvt_nearest"},
    {"v_cvt_pkrtz", "v_cvt_pk_rtz"},
    {"v_mul_legacy", "v_mul_dx9_zero"},
    {"v_dot2c_f32_f16", "v_dot2acc_f32_f16"},
    {"v_cmp_tru", "v_cmp_t"}};

/// The operations that a dual instruction can have.
constexpr const char *dual[] = {
    "fmac_f32",   "fmaak_f32", "fmamk_f32",  "mul_f32",
    "add_f32",    "sub_f32",   "subrev_f32", "mul_dx9_zero_f32",
    "mov_b32",    "max_f32",   "min_f32",    "dot2acc_f32_f16",
    "add_nc_u32", "and_b32",   "lshlrev_b32"};

/// Gives each operation whose name starts with `from` a name with `to` instead.
template <typename Change>
void derive(OperationTable &table, std::string_view from, std::string_view to,
            Change change) {
  std::vector<std::pair<std::string, Operation>> derived;
  for (const auto &[name, operation] : table)
    if (name.starts_with(from))
      derived.emplace_back(concat(to, name.substr(from.size())), operation);
  for (auto &[name, operation] : derived) {
    change(operation);
    table[name] = operation;
  }
}

} // namespace

void adaptToRdna(OperationTable &table) {
  for (auto [from, to] : renamed)
    derive(table, from, to, [](Operation &) {});
  // A comparison writes a mask or EXEC, never both.
  derive(table, "v_cmp_", "v_cmpx_",
         [](Operation &operation) { operation.targetsExec = true; });

  for (auto &[name, operation] : table)
    if (operation.formats[0].isNarrow() && operation.function.onSome &&
        operation.half == Operation::Whole)
      operation.half = Operation::Lower;
  // These take their small last source from either half of its register.
  for (const char *name : {"v_alignbit_b32", "v_alignbyte_b32"})
    table.at(name).formats[3].bits = 16;
  for (const char *name : {"v_cmp_class_f16", "v_cmpx_class_f16"})
    table.at(name).formats[2].bits = 16;

  for (const char *name : dual)
    table[concat("v_dual_", name)] = table.at(concat("v_", name));
  table["v_dual_cndmask_b32"] =
      table.at("v_cndmask_b32").with(Operation::TakesVcc);
}

} // namespace gpusim::gcn
