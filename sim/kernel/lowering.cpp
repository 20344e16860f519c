#include "sim/kernel/lowering.h"

#include <algorithm>

#include "sim/kernel/fusion.h"
#include "sim/kernel/landmarks.h"
#include "sim/kernel/origins.h"
#include "sim/ptx/roles.h"
#include "sim/sass/kinds.h"

namespace warploom {
namespace {

class Lowerer {
 public:
  Lowerer(const ptx::Module& module, const ptx::Flow& flow, const sass::Code& code)
      : module_(module), flow_(flow), code_(code), graph_(code), became_(module.instructions.size()) {
    lowering_.instructions.resize(module.instructions.size());
    lowering_.origin = origins_of(module, flow, code);
    for (size_t i = 0; i < code.instructions.size(); ++i) {
      if (lowering_.origin[i] >= 0) became_[lowering_.origin[i]].push_back(&code.instructions[i]);
    }
    landmarks_ = find_landmarks(module, flow, code, graph_, lowering_.origin);
  }

  Lowering run() {
    flow_.for_each_instruction([&](int i) {
      const ptx::Instruction& instruction = module_.instructions[i];
      Lowered& lowered = lowering_.instructions[i];
      const auto use = ptx::memory_use_of(instruction);
      if (use) lowered.access_bytes = use->bytes;
      if (!is_mapped(instruction.function)) return;
      if (use && use->bytes > 0 && (instruction.is(ptx::Opcode::ld) || instruction.is(ptx::Opcode::st))) {
        lower_access(i, *use, lowered);
      }
      if (use && use->kind == ptx::MemoryUse::Kind::atomic) lowered.aggregated = counts_lanes(i);
      if (instruction.is(ptx::Opcode::bra) && instruction.guard) lowered.predicated = !still_branches(i);
    });
    for (const auto& [instruction, fusion] : find_fusions(module_, flow_, code_)) {
      if (is_mapped(module_.instructions[instruction].function)) lowering_.instructions[instruction].fusion = fusion;
    }
    lowering_.spills = spills();
    return std::move(lowering_);
  }

 private:
  // Under -G, a called function's code stands in a section of its own, which is not read.
  bool is_mapped(int function) {
    const ptx::Function& body = module_.functions[function];
    const auto [entry, is_new] = mapped_.try_emplace(function);
    if (is_new) {
      entry->second = std::any_of(became_.begin() + body.first, became_.begin() + body.end,
                                  [](const auto& list) { return !list.empty(); });
    }
    return entry->second;
  }

  void lower_access(int instruction, const ptx::MemoryUse& use, Lowered& lowered) const {
    if (use.space == ptx::Space::constant) return;  // it may have become an operand
    std::vector<int> widths;
    for (const sass::Instruction* it : became_[instruction]) {
      if (touches_memory(kind_of(*it))) widths.push_back(std::max(it->access_bytes(), use.bytes));
    }
    if (widths.empty()) return void(lowered.access_bytes = 0);
    const auto [narrowest, widest] = std::ranges::minmax(widths);
    const int segment = flow_.segment_of[instruction];
    lowered.serves_several_turns =
        widest > use.bytes && flow_.nest.depth_of(segment) > 0 && int(widths.size()) < landmarks_[segment].total();
    lowered.access_bytes = lowered.serves_several_turns ? widest : narrowest;
  }

  bool counts_lanes(int instruction) const {
    constexpr std::array kGatherings{0x086U, 0x0bfU, 0x1c4U};  // VOTEU UPOPC REDUX
    return std::ranges::any_of(became_[instruction], [&](const sass::Instruction* it) {
      return std::ranges::count(kGatherings, it->opcode()) > 0;
    });
  }

  // When ptxas turns a branch round, the jump may be credited to the plain `bra` that follows it.
  bool still_branches(int instruction) const {
    const auto branches = [&](int i) {
      return std::ranges::any_of(became_[i], [](const sass::Instruction* it) {
        return kind_of(*it) == sass::Kind::branch && is_conditional(*it);
      });
    };
    const ptx::Instruction& next = module_.instructions[instruction + 1];
    return branches(instruction) || (next.is(ptx::Opcode::bra) && !next.guard && branches(instruction + 1));
  }

  bool spills() const {
    for (size_t i = 0; flow_.functions.size() == 1 && i < code_.instructions.size(); ++i) {
      const int origin = lowering_.origin[i];
      const bool asked_for = origin >= 0 && module_.instructions[origin].is(ptx::Opcode::st);
      const sass::Instruction& it = code_.instructions[i];
      if (it.is_local_access() && kind_of(it) == sass::Kind::store && !asked_for) return true;
    }
    return false;
  }

  const ptx::Module& module_;
  const ptx::Flow& flow_;
  const sass::Code& code_;
  sass::Graph graph_;
  std::vector<Landmark> landmarks_;
  std::vector<std::vector<const sass::Instruction*>> became_;
  std::map<int, bool> mapped_;
  Lowering lowering_;
};

}  // namespace

Lowering lower(const ptx::Module& module, const ptx::Flow& flow, const sass::Code& code) {
  return Lowerer(module, flow, code).run();
}

}  // namespace warploom
