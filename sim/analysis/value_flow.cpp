// Replays a block's events with a lineage in each register, in place of a number.
#include "sim/analysis/value_flow.h"

#include <algorithm>
#include <climits>
#include <map>
#include <tuple>
#include <unordered_map>

#include "sim/analysis/copies.h"
#include "sim/analysis/lineage.h"
#include "sim/core/bytes.h"
#include "sim/ptx/roles.h"
#include "sim/ptx/shuffle.h"

namespace warploom::analysis {
namespace {

using ptx::Opcode;
using ptx::Operand;

constexpr size_t kMostNodes = 150'000;
constexpr size_t kMostWork = 2'000'000;
constexpr size_t kStepsToAComparison = 16;

std::span<const Operand> items_of(const Operand& operand) {
  return operand.is(Operand::Kind::list) ? std::span<const Operand>(operand.items) : std::span(&operand, 1);
}

class ValueFollower {
 public:
  ValueFollower(const Kernel& kernel, const Trace& trace, const BlockDetail& block)
      : kernel_(kernel), trace_(trace), block_(block), warps_(block.warps.size()) {
    for (const Region& region : trace.regions) grains_.push_back(region.element_bytes > 1 ? region.element_bytes : 8);
    for (const WarpDetail& warp : block.warps) {
      for (const Event& event : warp.events) survey(warp, event);
    }
    for (const AsyncEvent& it : block.operations) {
      if (it.kind != AsyncKind::copy) bulk_.emplace(std::pair(it.warp, it.event), &it);
    }
  }

  ValueFlow follow(std::span<const Dated> order) {
    const int last_phase = last_whole_phase(order);
    flow_.is_cut = !block_.complete;
    for (const Dated& when : order) {
      if (when.phase > last_phase || flow_.nodes.size() > kMostNodes || lineage_.work() > kMostWork) {
        flow_.is_cut = true;
        break;
      }
      follow(when);
    }
    return std::move(flow_);
  }

 private:
  using Value = Lineage::Value;
  using Node = ValueFlow::Node;
  using Cell = std::pair<int, int64_t>;  // a region or a parameter, and an offset

  struct WarpState {
    std::unordered_map<int, Lanes<Value>> values;   // by register
    std::unordered_map<int, Lanes<uint64_t>> bits;  // the same, where they are on record
    Lanes<std::map<Cell, Value>> frames;            // local memory, and the parameters of calls
    Lanes<std::vector<const ptx::Instruction*>> calls;
    int phase = 0;
    int level = 0;
    int highest = 0;
  };

  // An array is followed in the smallest pieces that any instruction moves.
  void survey(const WarpDetail& warp, const Event& event) {
    const ptx::Instruction& it = kernel_.instruction(event.instruction);
    has_shuffles_ |= it.is(Opcode::shfl);
    const auto use = event.places == Event::kNone ? std::nullopt : ptx::memory_use_of(it);
    if (!use || use->bytes == 0) return;
    for (const Place& place : warp.places[event.places]) {
      if (place.region != Place::kUnknown)
        grains_[place.region] = std::min({grains_[place.region], use->bytes / it.vector_length(), 8});
    }
  }

  // After a warp's trace has ended, what it writes would be missing from the next phase.
  int last_whole_phase(std::span<const Dated> order) const {
    int last = INT_MAX;
    for (const Dated& when : order) {
      const std::vector<Event>& events = block_.warps[when.warp].events;
      const ptx::Instruction& it = kernel_.instruction(events[when.event].instruction);
      if (!block_.complete && when.event + 1 == std::ssize(events) && !it.is(Opcode::ret) && !it.is(Opcode::exit))
        last = std::min(last, when.phase);
    }
    return last;
  }

  void follow(const Dated& when) {
    when_ = when;
    detail_ = &block_.warps[when.warp];
    event_ = &detail_->events[when.event];
    warp_ = &warps_[when.warp];
    if (std::exchange(warp_->phase, when.phase) != when.phase) warp_->level = warp_->highest = 0;
    const ptx::Instruction& it = kernel_.instruction(event_->instruction);
    if (it.guard && (it.is(Opcode::bra) || it.is(Opcode::st))) compare(*it.guard);
    if (event_->executed == 0) return;
    const size_t first_new = flow_.nodes.size();
    execute(it);
    settle_level(first_new);
    if (it.is(Opcode::shfl) || it.is(Opcode::bar) || it.is(Opcode::barrier))
      warp_->level = std::max(warp_->level, warp_->highest) + 1;
    if (it.writes_first_operand()) keep_bits(it);
  }

  void execute(const ptx::Instruction& it) {
    if (bulk_.contains({when_.warp, when_.event})) return forget_bulk();
    if (it.is(Opcode::shfl)) return shuffle(it);
    if (it.is(Opcode::call)) return call(it);
    if (it.is(Opcode::ret)) return leave(it);
    if (it.space() == ptx::Space::param && (it.is(Opcode::ld) || it.is(Opcode::st))) return pass(it);
    if (it.is(Opcode::mbarrier)) return fill(it, Lineage::kNothing);
    const auto use = ptx::memory_use_of(it);
    if (use && use->bytes > 0 && event_->places != Event::kNone) return access(it, *use);
    if (use || it.is(Opcode::tex) || it.is(Opcode::tld4) || it.is(Opcode::mma) || it.is(Opcode::wmma) ||
        it.is(Opcode::movmatrix)) {
      flow_.has_gaps |= !use || use->bytes == 0;
      return fill(it, Lineage::kNothing);
    }
    if (it.is(Opcode::redux) || it.is(Opcode::vote) || it.is(Opcode::match)) return gather(it);
    if (it.is(Opcode::selp) && it.operands[3].is(Operand::Kind::reg) && warp_->bits.contains(it.operands[3].index))
      return select(it);
    if (it.is(Opcode::bit_and)) return mask(it);
    if (it.writes_first_operand()) it.is(Opcode::mov) ? move(it) : compute(it);
  }

  // Registers

  Value value_of(const Operand& operand, int lane) {
    return operand.is(Operand::Kind::reg) ? warp_->values[operand.index][lane] : Lineage::kNothing;
  }
  void set(const Operand& operand, int lane, Value value) {
    if (operand.is(Operand::Kind::reg)) warp_->values[operand.index][lane] = value;
  }
  void fill(const ptx::Instruction& it, Value value) {
    it.for_each_written([&](int reg) {
      for (const int lane : LanesOf(event_->executed)) warp_->values[reg][lane] = value;
    });
  }
  uint64_t bits_of(const Operand& operand, int lane) {
    return operand.is(Operand::Kind::reg) ? warp_->bits[operand.index][lane] : operand.value;
  }
  // Only an instruction's first result is on record.
  void keep_bits(const ptx::Instruction& it) {
    bool is_on_record = event_->values != Event::kNone;
    it.for_each_written([&](int reg) {
      if (!std::exchange(is_on_record, false)) return void(warp_->bits.erase(reg));
      Lanes<uint64_t>& bits = warp_->bits[reg];
      for (const int lane : LanesOf(event_->executed)) bits[lane] = detail_->values[event_->values][lane];
    });
  }
  // A value that is made of nothing needs to be told from others only if a shuffle may hand it on.
  Value derived(Value from) { return from != Lineage::kNothing || has_shuffles_ ? lineage_.made_of(from) : from; }

  void compute(const ptx::Instruction& it) {
    std::vector<const Lanes<Value>*> reads;
    for (const Operand& operand : std::span(it.operands).subspan(1)) {
      operand.for_each([&](const Operand& part) {
        if (part.is(Operand::Kind::reg)) reads.push_back(&warp_->values[part.index]);
      });
    }
    Lanes<Value> results{};
    for (const int lane : LanesOf(event_->executed)) {
      Value all = Lineage::kNothing;
      for (const Lanes<Value>* read : reads) all = lineage_.merged(all, (*read)[lane]);
      const bool is_new = std::ranges::none_of(reads, [&](const Lanes<Value>* read) { return (*read)[lane] == all; });
      results[lane] = is_new && all != Lineage::kNothing ? all : derived(all);
    }
    it.for_each_written([&](int reg) {
      Lanes<Value>& values = warp_->values[reg];
      for (const int lane : LanesOf(event_->executed)) values[lane] = results[lane];
    });
  }

  // The side that is not chosen is no source, unless the choice depends on it.
  void select(const ptx::Instruction& it) {
    const Operand& predicate = it.operands[3];
    for (const int lane : LanesOf(event_->executed)) {
      const Operand& chosen = it.operands[(bits_of(predicate, lane) != 0) != predicate.negated ? 1 : 2];
      set(it.operands[0], lane, derived(lineage_.merged(value_of(chosen, lane), value_of(predicate, lane))));
    }
  }

  // The compiler also chooses by a mask that it makes from a thread's index. What that clears is no source.
  void mask(const ptx::Instruction& it) {
    LaneMask cleared = 0;
    for (const Operand& operand : std::span(it.operands).subspan(1)) {
      if (!operand.is(Operand::Kind::reg) || operand.negated || !warp_->bits.contains(operand.index)) continue;
      for (const int lane : LanesOf(event_->executed)) {
        if (bits_of(operand, lane) == 0 && !lineage_.is_from_data(value_of(operand, lane))) cleared |= lane_bit(lane);
      }
    }
    compute(it);
    for (const int lane : LanesOf(cleared)) set(it.operands[0], lane, derived(Lineage::kNothing));
  }

  void move(const ptx::Instruction& it) {
    const std::span<const Operand> to = items_of(it.operands[0]);
    const std::span<const Operand> from = items_of(it.operands[1]);
    if (!from[0].is(Operand::Kind::reg) || to.size() + from.size() > 3) return compute(it);
    for (const int lane : LanesOf(event_->executed)) {
      Value value = value_of(from[0], lane);
      if (from.size() == 2) value = lineage_.packed(value, value_of(from[1], lane));
      for (size_t i = 0; i < to.size(); ++i)
        set(to[i], lane, to.size() == 2 ? derived(lineage_.half_of(value, i == 1)) : value);
    }
  }

  // Between the lanes of a warp

  void shuffle(const ptx::Instruction& it) {
    const Operand& offer = it.operands[1];
    Lanes<int> offered{};
    for (const int lane : LanesOf(event_->executed)) {
      const Value value = value_of(offer, lane);
      offered[lane] = lineage_.copy_of(value);
      if (offered[lane] != Lineage::kNoNode && flow_.nodes[offered[lane]].region == ValueFlow::kRegisters) continue;
      offered[lane] = add_node({.index = thread_of(lane), .bits = bits_of(offer, lane), .bytes = 4}, lane);
      flow_.nodes.back().sources = sources_of(value, ValueFlow::kRegisters);
      lineage_.note_copy(value, offered[lane]);
    }
    for (const int lane : LanesOf(event_->executed)) {
      const int from = ptx::shuffle_source(ptx::shuffle_mode_of(it), lane, bits_of(it.operands[2], lane),
                                           bits_of(it.operands[3], lane))
                           .value_or(lane);
      const bool takes_part = has_lane(event_->executed, from);
      flow_.has_gaps |= !takes_part;
      for (const Operand& result : items_of(it.operands[0])) set(result, lane, Lineage::kNothing);
      if (takes_part) set(items_of(it.operands[0])[0], lane, lineage_.of_node(offered[from]));
    }
  }

  void gather(const ptx::Instruction& it) {
    Value all = Lineage::kNothing;
    for (const int lane : LanesOf(event_->executed)) all = lineage_.merged(all, value_of(it.operands[1], lane));
    for (const int lane : LanesOf(event_->executed)) {
      for (const Operand& result : items_of(it.operands[0])) set(result, lane, derived(all));
    }
  }

  // Calls. A parameter's cell has a negative number, so that it is no region's.

  void pass(const ptx::Instruction& it) {
    const Operand& address = it.operands[it.is(Opcode::ld) ? 1 : 0];
    const std::span<const Operand> parts = items_of(it.operands[it.is(Opcode::ld) ? 0 : 1]);
    if (address.items.empty() || !address.items[0].is(Operand::Kind::variable)) return fill(it, Lineage::kNothing);
    for (const int lane : LanesOf(event_->executed)) {
      for (size_t i = 0; i < parts.size(); ++i) {
        Value& kept = warp_->frames[lane][{~address.items[0].index, address.value + i * bytes_of(it.types[0])}];
        it.is(Opcode::ld) ? set(parts[i], lane, kept) : void(kept = value_of(parts[i], lane));
      }
    }
  }

  void hand_over(int lane, int from, int to) {
    std::map<Cell, Value>& frame = warp_->frames[lane];
    for (auto it = frame.lower_bound({~from, 0}); it != frame.end() && it->first.first == ~from; ++it)
      frame[{~to, it->first.second}] = it->second;
  }

  void call(const ptx::Instruction& it) {
    const Operand* callee = ptx::callee_of(it);
    const bool is_known = callee->is(Operand::Kind::function);
    if (is_known && !kernel_.module->functions[callee->index].is_defined) return;
    flow_.has_gaps |= !is_known || kernel_.flow.is_recursive[callee->index];
    for (const int lane : LanesOf(event_->executed)) {
      warp_->calls[lane].push_back(&it);
      if (!is_known || callee == &it.operands.back()) continue;
      const std::vector<int>& parameters = kernel_.module->functions[callee->index].parameters;
      for (size_t i = 0; i < std::min(parameters.size(), callee[1].items.size()); ++i)
        hand_over(lane, callee[1].items[i].index, parameters[i]);
    }
  }

  void leave(const ptx::Instruction& it) {
    const std::vector<int>& results = kernel_.module->functions[it.function].results;
    for (const int lane : LanesOf(event_->executed)) {
      if (warp_->calls[lane].empty()) continue;
      const Operand& wanted = warp_->calls[lane].back()->operands.front();
      if (!results.empty() && !wanted.items.empty()) hand_over(lane, results.front(), wanted.items.front().index);
      warp_->calls[lane].pop_back();
    }
  }

  // Memory

  void access(const ptx::Instruction& it, const ptx::MemoryUse& use) {
    const LaneMask remote = detail_->peers_of(when_.event).lanes;
    flow_.has_gaps |= remote != 0;
    for (const int lane : LanesOf(event_->executed)) {
      const Place place = has_lane(remote, lane) ? Place() : detail_->places[event_->places][lane];
      if (it.is(Opcode::cp)) {
        copy(lane, place, use.bytes);
      } else if (use.kind == ptx::MemoryUse::Kind::atomic) {
        update(it, use, lane, place);
      } else {
        load_or_store(it, use, lane, place);
      }
    }
  }

  void load_or_store(const ptx::Instruction& it, const ptx::MemoryUse& use, int lane, Place place) {
    const bool loads = use.kind == ptx::MemoryUse::Kind::load;
    const std::span<const Operand> parts = items_of(it.operands[loads ? 0 : 1]);
    const int bytes = use.bytes / int(parts.size());
    for (int i = 0; i < std::ssize(parts); ++i) {
      const bool is_on_record =
          event_->values != Event::kNone && (!loads || (i == 0 && parts[0].is(Operand::Kind::reg)));
      const auto bits = is_on_record ? std::optional(detail_->values[event_->values + i][lane]) : std::nullopt;
      const Place at{place.offset + int64_t{i} * bytes, place.region};
      loads ? set(parts[i], lane, read(lane, at, bytes, bits))
            : write(lane, at, bytes, value_of(parts[i], lane), bits, value_of(use.address->items[0], lane));
    }
  }

  void copy(int lane, Place from, int bytes) {
    if (from.region == Place::kUnknown || size_t(event_->places) + 1 >= detail_->places.size()) return;
    const Place to = detail_->places[event_->places + 1][lane];
    const int grain = grains_[from.region];
    for (int at = 0; at < bytes; at += grain)
      write(lane, {to.offset + at, to.region}, grain, read(lane, {from.offset + at, from.region}, grain, {}), {});
  }

  bool is_followed(Place place) const {
    return place.region != Place::kUnknown && place.offset >= 0 &&
           uint64_t(place.offset) < trace_.regions[place.region].bytes;
  }
  static Cell cell_of(Place place) { return {int(place.region), int64_t{place.offset}}; }
  bool is_local(Place place) const { return trace_.regions[place.region].space == ptx::Space::local; }

  // What is wider than the array's grain is read and written in halves.
  Value read(int lane, Place place, int bytes, std::optional<uint64_t> bits) {
    if (!is_followed(place)) return Lineage::kNothing;
    if (const int half = bytes / 2; half >= grains_[place.region]) {
      const Value low = read(lane, place, half, bits);
      return lineage_.packed(low, read(lane, {place.offset + half, place.region}, half, upper(bits, half)));
    }
    const Cell cell = cell_of(place);
    if (is_local(place)) return warp_->frames[lane][cell];
    if (bits) bits = low_bits(*bits, 8 * bytes);
    const auto known = latest_.find(cell);
    if (known != latest_.end()) {
      const Node& node = flow_.nodes[known->second];
      if (!bits || !node.bits || bits == node.bits) return lineage_.of_node(known->second);
      flow_.is_racy = true;
    }
    const int node = add_node({cell.first, cell.second, 0, {}, bits, bytes, true}, lane);
    latest_.try_emplace(cell, node);
    return lineage_.of_node(node);
  }

  void write(int lane, Place place, int bytes, Value value, std::optional<uint64_t> bits,
             Value address = Lineage::kNothing) {
    if (!is_followed(place)) return;
    if (const int half = bytes / 2; half >= grains_[place.region]) {
      write(lane, place, half, lineage_.half_of(value, false), bits, address);
      return write(lane, {place.offset + half, place.region}, half, lineage_.half_of(value, true), upper(bits, half),
                   address);
    }
    const Cell cell = cell_of(place);
    if (is_local(place)) return void(warp_->frames[lane][cell] = value);
    if (bits) bits = low_bits(*bits, 8 * bytes);
    const int node = add_node({cell.first, cell.second, 0, {}, bits, bytes}, lane);
    add_sources(flow_.nodes[node], value, address);
    lineage_.note_copy(value, node);
    replace(cell, node);
  }

  static std::optional<uint64_t> upper(std::optional<uint64_t> bits, int half) {
    return bits && half < 8 ? std::optional(*bits >> 8 * half) : std::nullopt;
  }

  // Atomics on one element take turns in no fixed order, so those between two barriers make one node.
  void update(const ptx::Instruction& it, const ptx::MemoryUse& use, int lane, Place place) {
    Value value = Lineage::kNothing;
    for (const Operand& operand : std::span(use.address + 1, it.operands.data() + it.operands.size())) {
      for (const Operand& part : items_of(operand)) value = lineage_.merged(value, value_of(part, lane));
    }
    Value result = Lineage::kNothing;
    if (is_followed(place) && !is_local(place)) {
      Node added{int(place.region), place.offset, 0, {}, {}, use.bytes};
      add_sources(added, value, value_of(use.address->items[0], lane));
      result = lineage_.of_node(join_updates(cell_of(place), std::move(added), lane));
    }
    for (const Operand& part : it.writes_first_operand() ? items_of(it.operands[0]) : std::span<const Operand>())
      set(part, lane, result);
  }

  int join_updates(const Cell& cell, Node added, int lane) {
    const auto known = latest_.find(cell);
    if (known != latest_.end()) {
      Node& last = flow_.nodes[known->second];
      const bool is_of_this_event = last.when.warp == when_.warp && last.when.event == when_.event;
      if (known->second == updates_[cell] - 1 && last.when.phase == when_.phase &&
          std::ranges::count(added.sources, known->second) == 0 &&
          (is_of_this_event || level_after(added.sources) <= last.level)) {
        last.sources.insert(last.sources.end(), added.sources.begin(), added.sources.end());
        return known->second;
      }
      added.sources.push_back(known->second);
    }
    const int node = add_node(std::move(added), lane);
    replace(cell, node);
    updates_[cell] = node + 1;
    return node;
  }

  void forget_bulk() {
    flow_.has_gaps = true;
    for (auto [it, end] = bulk_.equal_range({when_.warp, when_.event}); it != end; ++it) {
      const int region = it->second->to.region;
      for (const ByteRun& run : runs_of(trace_, block_, *it->second, End::to))
        latest_.erase(latest_.lower_bound({region, run.offset}), latest_.lower_bound({region, run.offset + run.bytes}));
    }
  }

  // Nodes

  int thread_of(int lane) const { return when_.warp * kWarpSize + lane; }

  int add_node(Node node, int lane) {
    node.thread = thread_of(lane);
    node.when = when_;
    flow_.nodes.push_back(std::move(node));
    return int(flow_.nodes.size()) - 1;
  }

  void replace(const Cell& cell, int node) {
    const auto [entry, is_new] = latest_.try_emplace(cell, node);
    const int before = std::exchange(entry->second, node);
    if (!is_new && flow_.nodes[before].when.event != when_.event) replaced_.push_back(before);
  }

  // A thread that keeps what it has stored carries on from that element. But a value that it stores twice in one array
  // comes from its own sources both times, and one output is no source of another.
  std::vector<int> sources_of(Value value, int region, size_t most_steps = SIZE_MAX) {
    std::vector<int> nodes = lineage_.nodes_above(value, most_steps, [&](int copy, bool is_itself) {
      const int kept_in = flow_.nodes[copy].region;
      if (kept_in == ValueFlow::kRegisters) return true;
      return kept_in == region ? !is_itself : trace_.regions[kept_in].space == ptx::Space::shared;
    });
    std::ranges::sort(nodes);
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    return nodes;
  }

  void add_sources(Node& node, Value value, Value address) {
    node.sources = sources_of(value, node.region);
    if (!node.sources.empty()) return;
    node.sources = sources_of(address, node.region);
    node.is_steered = !node.sources.empty();
  }

  int level_after(std::span<const int> nodes) const {
    int level = 0;
    for (const int index : nodes) {
      const Node& node = flow_.nodes[index];
      if (!node.is_input && node.when.phase == when_.phase) level = std::max(level, node.level + 1);
    }
    return level;
  }

  // All that one instruction makes lies in one row, below what it reads and what it overwrites.
  void settle_level(size_t first_new) {
    const std::span<Node> made = std::span(flow_.nodes).subspan(first_new);
    int level = std::max(warp_->level, level_after(std::exchange(replaced_, {})));
    for (const Node& node : made) level = std::max(level, level_after(node.sources));
    for (Node& node : made) {
      node.level = level;
      if (!node.is_input) warp_->highest = std::max(warp_->highest, level);
    }
  }

  void compare(const Operand& predicate) {
    for (const int lane : LanesOf(event_->active)) {
      const std::vector<int> pair = sources_of(value_of(predicate, lane), ValueFlow::kRegisters, kStepsToAComparison);
      if (pair.size() == 2 && flow_.nodes[pair[0]].region == flow_.nodes[pair[1]].region)
        flow_.comparisons.push_back({pair[0], pair[1], when_, std::max(warp_->level, level_after(pair))});
    }
  }

  const Kernel& kernel_;
  const Trace& trace_;
  const BlockDetail& block_;
  std::vector<int> grains_;  // by region, in bytes
  bool has_shuffles_ = false;
  std::multimap<std::pair<int, int>, const AsyncEvent*> bulk_;  // by the warp and the event that start them

  ValueFlow flow_;
  Lineage lineage_;
  std::vector<WarpState> warps_;
  std::map<Cell, int> latest_;   // the node that an element holds
  std::map<Cell, int> updates_;  // 1 + the last node that atomics made of it
  std::vector<int> replaced_;    // by the event in hand

  Dated when_;
  const WarpDetail* detail_ = nullptr;
  const Event* event_ = nullptr;
  WarpState* warp_ = nullptr;
};

}  // namespace

ValueFlow follow_values(const Kernel& kernel, const Trace& trace, const BlockDetail& block,
                        std::span<const Dated> order) {
  ValueFlow flow = ValueFollower(kernel, trace, block).follow(order);
  arrange(flow, kernel, trace, block);
  return flow;
}

}  // namespace warploom::analysis
