// Why a request to shared memory takes more passes than it needs. A layout is tried before it is offered.
#include <algorithm>
#include <functional>

#include "sim/analysis/advice/adviser.h"
#include "sim/costs/banks.h"

namespace warploom::analysis {
namespace {

// Where the byte at an offset would lie instead.
using Layout = std::function<int64_t(int64_t offset)>;

constexpr int kBytesOfAllBanks = costs::kBanks * costs::kBankBytes;

// With the accesses as the PTX has them, since the compiler merges only those that stay aligned.
int excess_with(const Layout& layout, const Adviser& adviser, int instruction) {
  const costs::Example& example = adviser.example_of(instruction);
  const ptx::MemoryUse use = adviser.use_of(instruction);
  Offsets offsets{};
  for (const int lane : LanesOf(example.lanes)) offsets[lane] = layout(example.offsets[lane]);
  return costs::cost_of(ptx::Space::shared, offsets, example.lanes, use.bytes == 0 ? example.bytes : use.bytes,
                        use.kind == ptx::MemoryUse::Kind::load)
      .excess();
}

struct Padding {
  int64_t bytes = 0;
  double passes_lost = 0;  // by all the accesses to the array
};

// Rows must stay aligned for the widest access.
Padding best_padding(const Adviser& adviser, int region, int64_t row_bytes) {
  std::vector<int> users = adviser.accesses_to(ptx::Space::shared);
  std::erase_if(users, [&](int it) { return adviser.example_of(it).region != region; });
  int unit = adviser.trace.regions[region].element_bytes;
  for (const int user : users) unit = std::max(unit, adviser.use_of(user).bytes);
  std::optional<Padding> best;
  for (int64_t bytes = 0; bytes < kBytesOfAllBanks; bytes += unit) {
    const Layout padded = [&](int64_t offset) { return offset + offset / row_bytes * bytes; };
    Padding trial{bytes};
    for (const int user : users)
      trial.passes_lost += excess_with(padded, adviser, user) * double(adviser.trace.totals[user].shared_requests);
    if (!best || trial.passes_lost < best->passes_lost) best = trial;
  }
  return *best;
}

// By its declaration, or else by how a block with rows walks down it.
std::optional<int64_t> row_bytes_of(const Adviser& adviser, const Region& region, std::optional<int64_t> step) {
  if (region.shape.size() > 1) return region.shape.back() * region.element_bytes;
  const Dim3& block = adviser.trace.shape.block;
  if (step && block.y > 1 && *step >= int64_t(block.y) * region.element_bytes) return step;
  return std::nullopt;
}

// Empty if rows are not the trouble.
Message cure_for_rows(Adviser& adviser, int instruction, int64_t row_bytes) {
  const costs::Example& example = adviser.example_of(instruction);
  const Region& region = adviser.trace.regions[example.region];
  const Padding padding = best_padding(adviser, example.region, row_bytes);
  if (padding.passes_lost > 0 && adviser.has_narrow_block() && adviser.origin_of(instruction).thread[1])
    return {"conflicts.narrow_block"_id, {{"width", adviser.trace.shape.block.x}, {"array", region.title()}}};
  const Layout padded = [&](int64_t offset) { return offset + offset / row_bytes * padding.bytes; };
  if (padding.bytes == 0 || excess_with(padded, adviser, instruction) > 0) return {};
  return {"conflicts.pad_rows"_id,
          {{"array", region.title()},
           {"length", row_bytes / region.element_bytes},
           {"padded", (row_bytes + padding.bytes) / region.element_bytes}}};
}

// An odd number of words, or of elements that are wider than a word.
int64_t free_step_after(int64_t step, int bytes) {
  const int unit = std::max(bytes, costs::kBankBytes);
  return ((step / unit + 1) | 1) * unit;
}

}  // namespace

Message cure_for_conflicts(Adviser& adviser, int instruction) {
  const costs::Example& example = adviser.example_of(instruction);
  const Region& region = adviser.trace.regions[example.region];
  const int bytes = adviser.use_of(instruction).bytes;
  if (bytes == 0) return "conflicts.matrix"_id;
  const std::optional<int64_t> step = usual_step(example);
  if (adviser.origin_of(instruction).is_lanes_data && !step) return "conflicts.lookup"_id;
  if (step == region.element_bytes && bytes < region.element_bytes)
    return {"conflicts.structs"_id, {{"array", region.title()}, {"step", *step}}};
  if (const auto row_bytes = row_bytes_of(adviser, region, step)) {
    if (Message cure = cure_for_rows(adviser, instruction, *row_bytes); !cure.empty()) return cure;
  }
  if (step > example.bytes)
    return {"conflicts.strided"_id, {{"step", *step / bytes}, {"better", free_step_after(*step, bytes) / bytes}}};
  const Layout skewed = [&](int64_t offset) { return offset + offset / kBytesOfAllBanks * bytes; };
  if (bytes >= costs::kBankBytes && excess_with(skewed, adviser, instruction) == 0)
    return {"conflicts.skew"_id, {{"period", kBytesOfAllBanks / bytes}}};
  return "conflicts.scattered"_id;
}

}  // namespace warploom::analysis
