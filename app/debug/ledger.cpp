#include "app/debug/ledger.h"

#include <algorithm>
#include <unordered_set>

#include "sim/ptx/shuffle.h"

namespace warploom::debug {
namespace {

using ptx::Opcode;
using ptx::Operand;
using Sources = Ledger::Sources;
using LaneSources = Lanes<Sources>;

constexpr uint64_t kMostLedgerBytes = uint64_t{1} << 30;

// What a warp holds that some read has fed: its registers, and the bytes of its local memory and of its calls'
// parameters. Each call has registers and parameters of its own.
class Holdings {
 public:
  static uint64_t of_register(int calls, int reg) { return uint64_t(calls) << 48 | uint64_t(reg) << 2; }
  static uint64_t of_local(uint64_t byte) { return byte << 2 | 1; }
  static uint64_t of_parameter(int calls, int variable, uint64_t byte) {
    return uint64_t(calls) << 48 | uint64_t(variable) << 24 | byte << 2 | 2;
  }

  const LaneSources* find(uint64_t key) const {
    const auto found = held_.find(key);
    return found == held_.end() ? nullptr : &found->second;
  }

  // Null stands for none in every lane.
  void set(uint64_t key, LaneMask lanes, const LaneSources* sources) {
    if (sources == nullptr && !held_.contains(key)) return;
    LaneSources& to = held_[key];
    for (const int lane : LanesOf(lanes)) to[lane] = sources != nullptr ? (*sources)[lane] : Ledger::kNone;
    if (to == LaneSources()) held_.erase(key);
  }

 private:
  std::unordered_map<uint64_t, LaneSources> held_;
};

std::optional<Element> element_of(const ptx::Instruction& it) {
  static const std::map<ptx::Type, Element> elements{{ptx::Type::f32, Element::f32},
                                                     {ptx::Type::f64, Element::f64},
                                                     {ptx::Type::u16, Element::i16},
                                                     {ptx::Type::u32, Element::i32},
                                                     {ptx::Type::u64, Element::i64}};
  const auto found = it.types.empty() ? elements.end() : elements.find(it.types.back());
  return found == elements.end() ? std::nullopt : std::optional(found->second);
}

// The operands that each stand for one piece of an access: the items of a vector, or else the one.
std::span<const Operand> pieces_of(const Operand& operand) {
  return operand.is(Operand::Kind::list) ? std::span(operand.items) : std::span(&operand, 1);
}

uint64_t word_at(const Area& area, uint64_t offset) {
  offset -= offset % 8;
  return read_bits(area.data + offset, std::min<uint64_t>(area.bytes - offset, 8));
}

uint64_t with_bytes(const Ledger::Touch& touch, const void* bytes) {
  uint64_t word = touch.word;
  std::memcpy(reinterpret_cast<char*>(&word) + touch.address % 8, bytes, touch.bytes);
  return word;
}

class Bookkeeper final : public Visitor {
 public:
  Bookkeeper(const Replay& replay, Ledger& ledger)
      : replay_(replay),
        module_(replay.listing().module()),
        ledger_(ledger),
        warps_(replay.shape().warps_per_block()) {}

  void before(const LiveBlock& block, const Execution& execution) override {
    begin(block, execution);
    loaded_.clear();
    unsettled_.clear();
    if (calls_ > 0 && execution.instruction == module_.functions[instruction_->function].first)
      pass(block, execution, true);
    if (calls_ > 0 && instruction_->is(Opcode::ret)) pass(block, execution, false);
    const size_t bytes = ledger_.reads.size() * sizeof(Ledger::Touch) +
                         ledger_.unions.size() * sizeof(ledger_.unions[0]) +
                         ledger_.writes.size() * sizeof(Ledger::Write);
    if (bytes > kMostLedgerBytes) refuse_block(block.number());
  }

  void accesses(const LiveBlock& block, const Access& access) override {
    const ptx::Instruction& it = *instruction_;
    const bool is_plain = it.is(Opcode::ld) || it.is(Opcode::ldu) || it.is(Opcode::st) || it.traits().memory == kAtomic;
    const bool stores = access.site->kind != ptx::MemoryUse::Kind::load;
    const std::span<const Operand> values = pieces_of(it.operands[it.is(Opcode::st) || it.is(Opcode::red) ? 1 : 0]);
    const int count = is_plain ? int(values.size()) : std::max(access.site->bytes / 4, 1);
    const int bytes = std::min(access.site->bytes / count, 8);
    loaded_.resize(count);
    for (int piece = 0; piece < count; ++piece) {
      const Part part{access, piece * bytes, bytes};
      if (access.site->kind != ptx::MemoryUse::Kind::store) load(part, loaded_[piece]);
      if (!stores) continue;
      LaneSources sources = loaded_[piece];
      if (it.is(Opcode::st)) add_sources(values[piece], access.lanes, sources);
      for (size_t i = it.is(Opcode::red) ? 1 : 2; it.traits().memory == kAtomic && i < it.operands.size(); ++i)
        add_sources(it.operands[i], access.lanes, sources);
      if (!is_plain && !it.is(Opcode::cp)) sources.fill(Ledger::kUnfollowed);
      store(block, part, sources);
    }
  }

  void after(const LiveBlock& /*block*/, const Execution& execution) override {
    const ptx::Instruction& it = *instruction_;
    settle_writes(execution);
    const ptx::Control control = ptx::control_of(it);
    if (control == ptx::Control::warp_sync || control == ptx::Control::barrier) return;
    if (it.space() == ptx::Space::param && (it.is(Opcode::ld) || it.is(Opcode::st))) return move_parameter(execution);
    if (it.is(Opcode::call)) return forget_results(execution);
    if (!it.writes_first_operand()) return;
    if (it.is(Opcode::ld) || it.is(Opcode::ldu) || it.is(Opcode::atom)) {
      const std::span<const Operand> results = pieces_of(it.operands[0]);
      for (size_t i = 0; i < results.size(); ++i)
        give(results[i], execution.executed, i < loaded_.size() ? &loaded_[i] : nullptr);
      return;
    }
    LaneSources sources{};
    const bool is_unfollowed = it.opcode >= Opcode::tex && it.opcode <= Opcode::movmatrix;  // textures and matrices
    if (is_unfollowed) sources.fill(Ledger::kUnfollowed);
    bool is_fed = is_unfollowed;
    for (size_t i = 1; i < it.operands.size() && !is_unfollowed; ++i)
      is_fed |= add_sources(it.operands[i], execution.executed, sources);
    give(it.operands[0], execution.executed, is_fed ? &sources : nullptr);
  }

  // A shuffle takes from one lane, and a vote or a reduction from all.
  void wait_ends(const LiveBlock& block, const Execution& execution) override {
    begin(block, execution);
    const ptx::Instruction& it = *instruction_;
    if (!it.writes_first_operand() || it.operands.size() < 2) return;
    LaneSources given{};
    add_sources(it.operands[1], kAllLanes, given);
    LaneSources taken{};
    if (it.is(Opcode::shfl)) {
      for (const int lane : LanesOf(execution.executed)) {
        const auto operand = [&](int i) { return uint32_t(execution.registers.value_of(it.operands[i], lane)); };
        taken[lane] = given[ptx::shuffle_source(ptx::shuffle_mode_of(it), lane, operand(2), operand(3)).value_or(lane)];
      }
    } else {
      Sources all = ptx::control_of(it) == ptx::Control::barrier ? Ledger::kUnfollowed : Ledger::kNone;
      for (const int lane : LanesOf(execution.executed)) all = unite(all, given[lane]);
      taken.fill(all);
    }
    give(it.operands[0], execution.executed, &taken);
  }

  void copies_in_bulk(const LiveBlock& block, const AsyncOperation& operation) override {
    const int lane = first_lane(operation.lanes);
    for (const Piece& piece : operation.writes) {
      for (const Extent& run : piece.area.peer == Area::kOwn ? piece.runs : std::span<const Extent>()) {
        for (uint64_t at = run.first; at < run.end; at += 8 - at % 8) {
          const Ledger::Touch touch{piece.area.address + at, 0, replay_.time() * kWarpSize,
                                    uint8_t(std::min(8 - at % 8, run.end - at))};
          ledger_.writes.push_back({touch, Ledger::kUnfollowed, block.walker.stop_of(operation.warp, lane),
                                    operation.warp * kWarpSize + lane, false});
        }
      }
    }
  }

  void leaves(LiveBlock& block) override {
    ledger_.walk = std::move(block.walker.walk());
    if (!ledger_.walk.is_whole) refuse_block(ledger_.walk.block);
  }

 private:
  static constexpr auto kAtomic = ptx::OpcodeTraits::Memory::atomic;

  // The same few bytes of what each lane of an access moves.
  struct Part {
    const Access& access;
    int offset;
    int bytes;
  };
  // A write whose value is there only once its instruction has run.
  struct Unsettled {
    size_t write;
    Area area;
    int lane;
    Sources old_value;  // an atomic's own read
  };

  [[noreturn]] void refuse_block(uint64_t block) const {
    refuse("why.too_long"_id, {{"block", replay_.shape().grid.name_of(block)}});
  }

  void begin(const LiveBlock& block, const Execution& execution) {
    instruction_ = &module_.instructions[execution.instruction];
    held_ = &warps_[execution.warp];
    calls_ = block.walker.round_of(execution.warp, first_lane(execution.active)).calls;
  }

  Sources unite(Sources a, Sources b) {
    if (a == b || a == Ledger::kNone || b == Ledger::kNone) return a == Ledger::kNone ? b : a;
    ledger_.unions.emplace_back(a, b);
    return Sources(ledger_.unions.size() - 1);
  }

  bool add(uint64_t key, LaneMask lanes, LaneSources& to) {
    const LaneSources* sources = held_->find(key);
    for (const int lane : LanesOf(sources != nullptr ? lanes : 0)) to[lane] = unite(to[lane], (*sources)[lane]);
    return sources != nullptr;
  }

  bool add_sources(const Operand& operand, LaneMask lanes, LaneSources& to) {
    bool is_fed = false;
    operand.for_each([&](const Operand& it) {
      if (it.is(Operand::Kind::reg)) is_fed |= add(Holdings::of_register(calls_, it.index), lanes, to);
    });
    return is_fed;
  }

  void give(const Operand& result, LaneMask lanes, const LaneSources* sources) {
    result.for_each([&](const Operand& it) {
      if (it.is(Operand::Kind::reg)) held_->set(Holdings::of_register(calls_, it.index), lanes, sources);
    });
  }

  // Calls `visit` for each byte of local memory, with the lanes that use it. As a rule all use the same.
  template <typename Visit>
  static void for_each_local_byte(const Part& part, Visit visit) {
    const Access& access = part.access;
    const bool is_uniform = access.end() - access.first() == access.site->bytes;
    for (const int lane : LanesOf(is_uniform ? lane_bit(first_lane(access.lanes)) : access.lanes)) {
      for (int byte = 0; byte < part.bytes; ++byte)
        visit(Holdings::of_local(access.offset(lane) + part.offset + byte), is_uniform ? access.lanes : lane_bit(lane));
    }
  }

  // Bytes side by side nearly always hold the same, and must not make a union each.
  void add_once(uint64_t key, LaneMask lanes, LaneSources& to, const LaneSources*& last) {
    const LaneSources* sources = held_->find(key);
    if (sources != nullptr && (last == nullptr || *last != *sources || lane_count(lanes) == 1)) add(key, lanes, to);
    last = sources;
  }

  // The lanes of an atomic take their turns from the lowest up.
  Ledger::Touch touch_of(const Part& part, int lane) const {
    const uint64_t offset = part.access.offset(lane) + part.offset;
    const bool only_reads = part.access.site->kind == ptx::MemoryUse::Kind::load;
    return {part.access.area.address + offset, word_at(part.access.area, offset),
            only_reads ? Ledger::time_after(replay_.time()) : replay_.time() * kWarpSize + lane, uint8_t(part.bytes),
            element_of(*instruction_)};
  }

  void load(const Part& part, LaneSources& loaded) {
    const Area& area = part.access.area;
    if (area.space == ptx::Space::local) {
      const LaneSources* last = nullptr;
      return for_each_local_byte(part, [&](uint64_t key, LaneMask lanes) { add_once(key, lanes, loaded, last); });
    }
    for (const int lane : LanesOf(area.space == ptx::Space::param ? 0 : part.access.lanes)) {
      loaded[lane] = area.peer == Area::kOwn ? -Sources(ledger_.reads.size()) : Ledger::kUnfollowed;
      ledger_.reads.push_back(touch_of(part, lane));
    }
  }

  void store(const LiveBlock& block, const Part& part, const LaneSources& sources) {
    const Access& access = part.access;
    if (access.area.space == ptx::Space::local) {
      const LaneSources* given = sources == LaneSources() ? nullptr : &sources;
      return for_each_local_byte(part, [&](uint64_t key, LaneMask lanes) { held_->set(key, lanes, given); });
    }
    for (const int lane : LanesOf(access.area.peer == Area::kOwn ? access.lanes : 0)) {
      Ledger::Write write{touch_of(part, lane), sources[lane], block.walker.stop_of(access.warp, lane),
                          access.warp * kWarpSize + lane};
      if (instruction_->is(Opcode::st)) {
        write.word = with_bytes(write, access.stored + lane * access.site->bytes + part.offset);
      } else {
        const bool is_atomic = access.site->kind == ptx::MemoryUse::Kind::atomic;
        unsettled_.push_back(
            {ledger_.writes.size(), access.area, lane, is_atomic ? loaded_[part.offset / part.bytes][lane] : 0});
      }
      ledger_.writes.push_back(write);
    }
  }

  // What one lane's atomic left is what the next on that address was given.
  void settle_writes(const Execution& execution) {
    for (auto it = unsettled_.begin(); it != unsettled_.end(); ++it) {
      Ledger::Write& write = ledger_.writes[it->write];
      write.word = word_at(it->area, write.address - it->area.address);
      const auto next = std::find_if(it + 1, unsettled_.end(), [&](const Unsettled& other) {
        return ledger_.writes[other.write].address == write.address;
      });
      if (next == unsettled_.end() || next->old_value >= 0) continue;
      const Operand& result = instruction_->operands[0];
      write.knows_value = result.is(Operand::Kind::reg);
      const uint64_t given = write.knows_value ? execution.registers.of(result.index)[next->lane] : 0;
      write.word = with_bytes(write, &given);
      Ledger::Touch& read = ledger_.reads[-next->old_value];
      read.word = write.word;
      if (!write.knows_value) ledger_.writes[next->write].sources = Ledger::kUnfollowed;
    }
  }

  void move_parameter(const Execution& execution) {
    const ptx::Instruction& it = *instruction_;
    const bool stores = it.is(Opcode::st);
    const Operand& address = it.operands[stores ? 0 : 1];
    const int bytes = bytes_of(it.types.back());
    int64_t offset = address.value;
    for (const Operand& value : pieces_of(it.operands[stores ? 1 : 0])) {
      LaneSources sources{};
      const LaneSources* last = nullptr;
      const bool is_fed = stores && add_sources(value, execution.executed, sources);
      for (int byte = 0; byte < bytes && address.items[0].is(Operand::Kind::variable); ++byte) {
        const uint64_t key = Holdings::of_parameter(calls_, address.items[0].index, offset++);
        stores ? held_->set(key, execution.executed, is_fed ? &sources : nullptr)
               : add_once(key, execution.executed, sources, last);
      }
      if (!stores) give(value, execution.executed, &sources);
    }
  }

  // What printf or malloc gives back is fed by nothing.
  void forget_results(const Execution& execution) {
    if (!instruction_->operands[0].is(Operand::Kind::list)) return;
    for (const Operand& result : instruction_->operands[0].items) {
      for (uint64_t byte = 0; result.is(Operand::Kind::variable) && byte < module_.variables[result.index].bytes;
           ++byte)
        held_->set(Holdings::of_parameter(calls_, result.index, byte), execution.executed, nullptr);
    }
  }

  // Takes a call's arguments in, or its results out.
  void pass(const LiveBlock& block, const Execution& execution, bool is_entering) {
    const ptx::Function& function = module_.functions[instruction_->function];
    const std::vector<int>& inner = is_entering ? function.parameters : function.results;
    const ptx::Instruction& call =
        module_.instructions[block.walker.call_of(execution.warp, first_lane(execution.active)).number];
    if (inner.empty()) return;
    const std::vector<Operand>& outer = is_entering ? ptx::callee_of(call)[1].items : call.operands[0].items;
    for (size_t i = 0; i < std::min(inner.size(), outer.size()); ++i) {
      for (uint64_t byte = 0; byte < module_.variables[inner[i]].bytes; ++byte) {
        const uint64_t callers = Holdings::of_parameter(calls_ - 1, outer[i].index, byte);
        const uint64_t callees = Holdings::of_parameter(calls_, inner[i], byte);
        held_->set(is_entering ? callees : callers, execution.active, held_->find(is_entering ? callers : callees));
      }
    }
  }

  const Replay& replay_;
  const ptx::Module& module_;
  Ledger& ledger_;
  std::vector<Holdings> warps_;

  // Of the instruction in hand.
  const ptx::Instruction* instruction_ = nullptr;
  Holdings* held_ = nullptr;
  int calls_ = 0;
  std::vector<LaneSources> loaded_;  // by piece
  std::vector<Unsettled> unsettled_;
};

}  // namespace

std::pair<std::vector<const Ledger::Touch*>, bool> Ledger::reads_in(Sources sources) const {
  std::vector<const Touch*> found;
  std::unordered_set<Sources> seen;
  for (std::vector<Sources> open{sources}; !open.empty();) {
    const Sources it = open.back();
    open.pop_back();
    if (it == kNone || !seen.insert(it).second) continue;
    if (it < 0) found.push_back(&reads[-it]);
    if (it > 0) open.insert(open.end(), {unions[it].first, unions[it].second});
  }
  std::ranges::sort(found);
  return {found, seen.contains(kUnfollowed)};
}

std::vector<const Ledger::Write*> Ledger::writes_to(uint64_t address, uint64_t bytes) const {
  std::vector<const Write*> found;
  for (const Write& it :
       std::ranges::equal_range(writes, address / 8, {}, [](const Write& it) { return it.address / 8; })) {
    if (it.address < address + bytes && address < it.address + it.bytes) found.push_back(&it);
  }
  return found;
}

Ledger keep_ledger(Replay& replay, uint64_t block) {
  Ledger ledger;
  Bookkeeper keeper(replay, ledger);
  replay.visit(block, keeper);
  std::ranges::stable_sort(ledger.writes, {}, [](const Ledger::Write& it) { return it.address / 8; });
  return ledger;
}

}  // namespace warploom::debug
