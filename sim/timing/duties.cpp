#include "sim/timing/duties.h"

#include <charconv>

#include "sim/ptx/roles.h"
#include "sim/timing/cues.h"
#include "sim/timing/steps.h"

namespace warploom::timing {
namespace {

using DutyKind = Duty::Kind;

// Opcodes, by nvdisasm's names for them.
enum Mnemonic : unsigned {
  kDepbar = 0x11a,
  kBar = 0x11d,
  kMembar = 0x192,
  kSyncs = 0x1a7,
  kLdgsts = 0x1ae,
  kLdgdepbar = 0x1af,
  kArrives = 0x1b0,
  kUtmaldg = 0x1b4,
  kUtmastg = 0x1b5,
  kUtmaredg = 0x1b6,
  kUtmacmdflush = 0x1b7,
  kUblkcp = 0x1ba,
  kUblkred = 0x1bb,
  kStas = 0x1bd,
  kRedas = 0x1be,
  kWarpgroup = 0x1c5,
  kUcgabar = 0x1c7,
  kHgmma = 0x1f0,
  kIgmma = 0x1f1,
  kBgmma = 0x1f2,
  kQgmma = 0x1f3,
};

// The N of a wgmma's shape, m64nNkK.
int columns_of(const ptx::Instruction& source, const sass::Instruction& machine) {
  int columns = int(machine.low >> 53 & 0x1f) * 8 + 8;
  for (const std::string& modifier : source.modifiers) {
    if (modifier.starts_with("m64n")) std::from_chars(modifier.data() + 4, modifier.data() + modifier.size(), columns);
  }
  return columns;
}

// A warp hands a product over at a cycle for each eight columns, and goes on.
Duty product_duty(const ptx::Instruction& source, const sass::Instruction& machine, Step& step) {
  const int columns = columns_of(source, machine);
  step.pipe = Pipe::tensor;
  step.interval = float(std::max(columns / 8, 1));
  return {.kind = DutyKind::product,
          .ends_group = (machine.high >> 20 & 7) != 7,
          .reads_a = (machine.low >> 10 & 1) == 0,
          .columns = uint16_t(columns)};
}

Duty duty_of(const ptx::Instruction& source, const sass::Instruction& machine, const Profile& gpu, Step& step) {
  switch (machine.opcode()) {
    case kBar: return {DutyKind::barrier};
    case kSyncs:
      step.latency = uint16_t(gpu.mbarrier_latency);
      step.wait = Stall::shared;
      return {DutyKind::signal};
    case kArrives:
    case kUtmaldg:
    case kUtmastg:
    case kUtmaredg:
    case kUblkcp:
    case kUblkred:
    case kStas:
    case kRedas:
    case kUcgabar: return {DutyKind::signal};
    case kLdgsts: return {DutyKind::copy};
    case kLdgdepbar: return {DutyKind::commit_copies};
    case kUtmacmdflush: return {DutyKind::commit_bulk};
    case kDepbar: return {DutyKind::await_group, uint8_t(machine.low >> 38 & 0x3f), uint8_t(machine.low >> 44 & 7)};
    case kWarpgroup:
      return (machine.low >> 47 & 1) != 0 ? Duty{DutyKind::await_products, uint8_t(machine.high >> 8 & 7)} : Duty{};
    case kHgmma:
    case kIgmma:
    case kBgmma:
    case kQgmma: return product_duty(source, machine, step);
    case kMembar: return {(machine.high >> 12 & 7) == 0 ? DutyKind::block_fence : DutyKind::fence};
    default: return {};
  }
}

// What sort of machine instruction will act on a PTX instruction's cues.
DutyKind cued_kind_of(const ptx::Instruction& source) {
  using ptx::Opcode;
  if (is_block_barrier(source)) return DutyKind::barrier;
  const bool is_access =
      source.is(Opcode::ld) || source.is(Opcode::st) || source.is(Opcode::atom) || source.is(Opcode::red);
  return is_access && !source.has("async") ? DutyKind::access : DutyKind::signal;
}

// One cued machine instruction of an itinerary.
struct Pass {
  int32_t key;
  bool may_be_idle;  // it has a predicate
};

constexpr int64_t kUnplaced = -1;

// One run of a PTX instruction that has cues.
struct Occasion {
  int32_t key;
  bool matters = false;  // to another warp
  int64_t place = kUnplaced;
};

// A key's occasions take its passes in turn, if there are as many of each. If the passes are fewer, as when lanes that
// the interpreter kept apart go together, those that matter have them. What is still uneven is spread evenly,
// unless a predicate may be the reason.
void place_the_sure(std::span<Occasion> occasions, std::span<const Pass> passes, size_t keys) {
  struct Tally {
    std::vector<int64_t> passes;
    size_t occasions = 0;
    size_t that_matter = 0;
    size_t placed = 0;
    bool may_be_idle = false;
  };
  std::vector<Tally> tallies(keys);
  for (size_t i = 0; i < passes.size(); ++i) {
    tallies[passes[i].key].passes.push_back(int64_t(i));
    tallies[passes[i].key].may_be_idle |= passes[i].may_be_idle;
  }
  for (const Occasion& occasion : occasions) {
    ++tallies[occasion.key].occasions;
    tallies[occasion.key].that_matter += occasion.matters;
  }
  for (Occasion& occasion : occasions) {
    Tally& it = tallies[occasion.key];
    const bool is_short = it.passes.size() < it.occasions;
    const size_t takers = is_short ? it.that_matter : it.occasions;
    if (it.passes.empty() || (is_short && !occasion.matters) || (it.may_be_idle && it.passes.size() > takers)) continue;
    const int64_t place = it.passes[(++it.placed * it.passes.size() - 1) / takers];
    if (occasion.matters) occasion.place = place;
  }
}

// Each of the others takes the first pass that suits it, between its neighbours.
void place_the_rest(std::span<Occasion> occasions, std::span<const Pass> passes, std::span<const DutyKind> kinds) {
  constexpr int64_t kFarthestLook = 256;
  int64_t last = -1;
  size_t next_sure = 0;
  for (size_t i = 0; i < occasions.size(); ++i) {
    Occasion& it = occasions[i];
    if (it.matters && it.place == kUnplaced) {
      while (next_sure < occasions.size() && (next_sure < i || occasions[next_sure].place == kUnplaced)) ++next_sure;
      const int64_t limit = next_sure < occasions.size() ? occasions[next_sure].place : int64_t(passes.size());
      const auto free =
          passes.subspan(std::min(last + 1, limit), std::clamp<int64_t>(limit - last - 1, 0, kFarthestLook));
      auto found = std::ranges::find(free, it.key, &Pass::key);
      if (found == free.end())
        found = std::ranges::find(free, kinds[it.key], [&](const Pass& pass) { return kinds[pass.key]; });
      if (found != free.end()) it.place = &*found - passes.data();
    }
    last = std::max(it.place, last);
    it.place = std::max<int64_t>(last, 0);
  }
}

}  // namespace

bool is_block_barrier(const ptx::Instruction& instruction) {
  return (instruction.is(ptx::Opcode::bar) || instruction.is(ptx::Opcode::barrier)) && !instruction.has("warp") &&
         !instruction.has("cluster");
}

void Duties::assign(const Profile& gpu, std::vector<Step>& steps) {
  const Kernel& kernel = kernel_;
  keys_.resize(kernel.module->instructions.size());
  // Inline assembly can put several statements on a line, which the line table cannot tell apart.
  std::map<std::pair<int64_t, DutyKind>, int32_t> keys;
  const auto key_of = [&](int64_t line, DutyKind kind) {
    const auto [entry, is_new] = keys.try_emplace({line, kind}, int32_t(kinds_.size()));
    if (is_new) kinds_.push_back(kind);
    return entry->second;
  };
  kernel.flow.for_each_instruction([&](int i) {
    const ptx::Instruction& source = kernel.instruction(i);
    const bool may_have_cues =
        is_block_barrier(source) || source.is(ptx::Opcode::barrier) ||
        std::ranges::count(source.operands, ptx::Operand::Kind::address, &ptx::Operand::kind) > 0;
    const DutyKind kind = cued_kind_of(source);
    keys_[i] = key_of(may_have_cues && (kind != DutyKind::access || !polls_.empty()) ? source.ptx_line : -1, kind);
  });
  for (size_t i = 0; i < steps.size(); ++i) {
    Step& step = steps[i];
    const sass::Instruction& machine = kernel.code.instructions[i];
    Duty& duty = all_.emplace_back(duty_of(kernel.instruction(step.origin), machine, gpu, step));
    if (duty.kind == DutyKind::none && !polls_.empty() && touches_memory(step.kind) && !machine.is_local_access()) {
      const std::optional<ptx::MemoryUse> use = ptx::memory_use_of(kernel.instruction(step.origin));
      if (use && (use->kind != ptx::MemoryUse::Kind::load || polls_.at(step.origin) != nullptr))
        duty.kind = DutyKind::access;
    }
    step.has_duty = duty.kind != DutyKind::none;
    cued_before_.push_back(int32_t(cued_.size()));
    if (!duty.is_cued()) continue;
    duty.key = key_of(machine.ptx_line, duty.kind);
    cued_.push_back(int32_t(i));
  }
  cued_before_.push_back(int32_t(cued_.size()));
}

void Duties::place(std::vector<Cue>& cues, const Itinerary& itinerary) const {
  if (cues.empty()) return;
  std::vector<Pass> passes;
  passes.reserve(cues.size());
  for (const Leg& leg : itinerary) {
    for (int i = cued_before_[leg.first]; i < cued_before_[leg.end]; ++i)
      passes.push_back({all_[cued_[i]].key, kernel_.code.instructions[cued_[i]].is_guarded()});
  }
  // One occasion may have several cues. For now each gets its occasion's number.
  std::vector<Occasion> occasions;
  occasions.reserve(cues.size());
  Cue previous;
  for (Cue& cue : cues) {
    if (cue.instruction == Cue::kAtExit) {
      cue.moment = UINT32_MAX;
      continue;
    }
    if (cue.instruction != previous.instruction || cue.moment != previous.moment)
      occasions.push_back({keys_[cue.instruction]});
    occasions.back().matters |= cue.act != Cue::Act::none;
    previous = cue;
    cue.moment = uint32_t(occasions.size() - 1);
  }
  if (std::ranges::equal(occasions, passes, {}, &Occasion::key, &Pass::key)) return;

  place_the_sure(occasions, passes, kinds_.size());
  place_the_rest(occasions, passes, kinds_);
  for (Cue& cue : cues) {
    if (cue.instruction != Cue::kAtExit) cue.moment = uint32_t(occasions[cue.moment].place);
  }
}

}  // namespace warploom::timing
