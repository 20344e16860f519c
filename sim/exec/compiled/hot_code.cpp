#include "sim/exec/compiled/hot_code.h"

#include <algorithm>
#include <set>

namespace warploom::exec {
namespace {

constexpr size_t kMostFormulas = 192;
constexpr int64_t kFarthestOffset = 1 << 29;

using Formulas = std::span<const Formula>;

int leader_of(const MemorySite& site) { return site.leader.value_or(site.number); }

bool can_be_compiled(const Program& program, const SegmentCode& code, const Formula& formula) {
  if (!code.body[formula.op].guard.is_absent || !MachineCode::knows(formula)) return false;
  if (formula.kind != Formula::load) return true;
  const MemorySite& site = program.sites[formula.site];
  return !site.is_strong && !site.only && site.space != ptx::Space::local && !program.allocates &&
         site.offset > -kFarthestOffset && site.offset < kFarthestOffset;
}

bool can_follow(const Program& program, Formulas earlier, const Formula& next) {
  if (next.op == earlier.back().op) return true;
  const auto rounds_otherwise = [&](const Formula& it) { return it.has_floats() && it.flushes != next.flushes; };
  if (next.op != earlier.back().op + 1 || earlier.size() >= kMostFormulas ||
      (next.has_floats() && std::ranges::any_of(earlier, rounds_otherwise)))
    return false;
  if (next.kind != Formula::load) return true;
  std::set<int> leaders{leader_of(program.sites[next.site])};
  for (const Formula& it : earlier) {
    if (it.kind == Formula::load) leaders.insert(leader_of(program.sites[it.site]));
  }
  return leaders.size() <= Circumstances::kMostBatches &&
         std::ranges::count(earlier, program.sites[next.site].address, &Formula::to) == 0;
}

std::vector<Formulas> rows_in(const Program& program, const SegmentCode& code) {
  std::vector<Formulas> rows;
  for (const Formula& formula : code.formulas) {
    if (!can_be_compiled(program, code, formula)) continue;
    if (!rows.empty() && can_follow(program, rows.back(), formula)) {
      rows.back() = {rows.back().data(), rows.back().size() + 1};
    } else {
      rows.emplace_back(&formula, 1);
    }
  }
  return rows;
}

void add_load(const Program& program, const Op& op, Formula& formula, Stretch& stretch) {
  const MemorySite& site = program.sites[formula.site];
  const auto is_its = [&](const Batch& it) { return leader_of(program.sites[it.sites.front()]) == leader_of(site); };
  formula.batch = int(std::ranges::find_if(stretch.batches, is_its) - stretch.batches.begin());
  if (formula.batch == std::ssize(stretch.batches)) stretch.batches.emplace_back();
  Batch& batch = stretch.batches[formula.batch];
  if (stretch.loads.empty() || stretch.loads.back().op != &op) {
    stretch.loads.push_back({&op, formula.site, formula.batch});
    batch.sites.push_back(formula.site);
  }
  const int64_t offset = site.offset - program.sites[batch.sites.front()].offset;
  batch.least_offset = std::min(batch.least_offset, offset);
  batch.most_offset = std::max(batch.most_offset, offset);
  formula.offset += int32_t(offset);
}

void fill(const Program& program, const SegmentCode& code, Formulas formulas, Stretch& stretch) {
  const size_t end = formulas.back().op + 1;
  stretch.first = &code.body[formulas.front().op];
  stretch.end = code.body.data() + end;
  stretch.next_instruction = end < code.body.size() ? code.body[end].instruction : code.last;
  stretch.formulas.assign(formulas.begin(), formulas.end());
  for (Formula& it : stretch.formulas) {
    if (it.kind == Formula::load) add_load(program, code.body[it.op], it, stretch);
  }
}

}  // namespace

void HotCode::plan(const Program& program, int segment) {
  const std::scoped_lock lock(mutex_);
  Segment& it = segments_[segment];
  if (it.is_planned) return;
  const SegmentCode& code = program.segments[segment];
  std::vector<Formulas> chosen;
  for (const Formulas row : rows_in(program, code)) {
    const auto last_load = std::ranges::find(row.rbegin(), row.rend(), Formula::load, &Formula::kind);
    const Formulas rest(last_load.base(), row.end());
    if (rest.size() < row.size()) chosen.push_back(row);
    if (rest.size() > 1) chosen.push_back(rest);
  }
  it.stretches = std::vector<Stretch>(chosen.size());
  for (size_t i = 0; i < chosen.size(); ++i) fill(program, code, chosen[i], it.stretches[i]);
  it.is_planned = true;
}

MachineCode::Function HotCode::compile(const Stretch& stretch, Circumstances circumstances) {
  if (is_full_) return nullptr;
  const std::scoped_lock lock(mutex_);
  for (Stretch::Version& version : stretch.versions) {
    if (version.function == nullptr) {
      version.circumstances = circumstances;
      version.function = machine_code_.compile(stretch.formulas, stretch.next_instruction, circumstances);
      is_full_ = version.function == nullptr;
      ++functions_;
    }
    if (version.circumstances == circumstances) return version.function;
  }
  return nullptr;
}

}  // namespace warploom::exec
