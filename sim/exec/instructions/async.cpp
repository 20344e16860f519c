// Asynchronous copies, and barriers that live in shared memory. A copy's bytes move at once, which is one of the things
// that the hardware may do. Observers hear when it is waited for, and so when it is sure to be complete.
#include "sim/exec/context.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/transfers.h"
#include "sim/exec/lanewise.h"

namespace warploom::exec {
namespace {

using ptx::Space;
using ptx::Type;
using Kind = ptx::MemoryUse::Kind;

// The 64 bits of an mbarrier object. Their layout is ours to choose.
struct BarrierObject {
  uint64_t expected : 21;
  uint64_t pending : 21;
  uint64_t unused : 21;
  uint64_t phase : 1;

  static BarrierObject of(uint64_t bits) { return std::bit_cast<BarrierObject>(bits); }

  uint64_t after_arrivals(uint64_t count, bool drops) const {
    BarrierObject next = *this;
    if (drops) next.expected -= count;
    next.pending -= count;
    if (next.pending == 0) next = {next.expected, next.expected, 0, !phase};
    return std::bit_cast<uint64_t>(next);
  }
};

MemorySite barrier_site(Decoder& d, size_t position, Kind kind) {
  MemorySite site = site_at(d, d.operand(position), d.instruction().space(), kind, 8);
  site.is_strong = true;
  site.releases = kind == Kind::atomic;
  site.machine_bytes = 0;
  return site;
}

void arrive(Decoder& d, size_t position, Slot state, Slot count, bool drops) {
  emit_atomic(d, barrier_site(d, position, Kind::atomic), state, [=](const Warp& warp, int lane, uint64_t bits, Space) {
    return BarrierObject::of(bits).after_arrivals(warp.get(count, lane), drops);
  });
}

// A phase has completed once the barrier is in the other one.
void test_wait(Decoder& d) {
  const Slot now = d.layout().temporary(8);
  emit_load(d, barrier_site(d, 1, Kind::load), Type::b64, {now});
  const Slot to = d.result(0, Type::pred);
  if (d.take("parity")) {
    compute<Loop::scalar>(
        d, to, [](uint64_t bits, uint32_t parity) { return BarrierObject::of(bits).phase != (parity & 1); }, now,
        d.source(2, Type::u32));
  } else {
    compute<Loop::scalar>(
        d, to,
        [](uint64_t bits, uint64_t state) { return BarrierObject::of(bits).phase != BarrierObject::of(state).phase; },
        now, d.source(2, Type::b64));
  }
}

void barrier_object(Decoder& d) {
  enum Action : uint8_t { init, inval, arrives, arrives_and_drops, tests, tries, pending_count };
  const int action =
      d.require_one_of({"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait", "pending_count"});
  if (action == init) {
    const Slot fresh = d.layout().temporary(8);
    compute<Loop::scalar>(
        d, fresh, [](uint32_t count) { return std::bit_cast<uint64_t>(BarrierObject{count, count, 0, 0}); },
        d.source(1, Type::u32));
    emit_store(d, barrier_site(d, 0, Kind::store), Type::b64, {fresh});
  } else if (action == arrives || action == arrives_and_drops) {
    d.ignore({"noComplete"});
    const Slot count = d.operand_count() > 2 ? d.source(2, Type::u32) : d.layout().constant(1, 4);
    arrive(d, 1, d.result(0, Type::b64), count, action == arrives_and_drops);
  } else if (action == tests || action == tries) {
    test_wait(d);
  } else if (action == pending_count) {
    each_lane(d, [](uint64_t state) { return uint32_t(BarrierObject::of(state).pending); });
  }
}

// Copies 4, 8 or 16 bytes. An optional operand says how many of them to read; the rest become zeros.
void copy_to_shared(Decoder& d) {
  const int64_t bytes = d.operand(2).value;
  if (bytes != 4 && bytes != 8 && bytes != 16) d.unsupported("unsupported.size"_id);
  const bool is_partial = d.operand_count() > (d.instruction().has("L2::cache_hint") ? 4 : 3) &&
                          !(d.operand(3).is(ptx::Operand::Kind::integer) && d.operand(3).value == bytes);
  std::vector<Slot> words(bytes / 4);
  for (Slot& word : words) word = d.layout().temporary(4);
  Slot wanted = d.layout().constant(bytes, 4);
  if (is_partial && d.operand(3).is(ptx::Operand::Kind::reg) &&
      d.kernel().module->registers[d.operand(3).index].type == Type::pred) {
    wanted = d.layout().temporary(4);
    compute(d, wanted, [=](bool ignored) { return ignored ? 0U : uint32_t(bytes); }, d.source(3, Type::pred));
  } else if (is_partial) {
    wanted = d.source(3, Type::u32);
  }
  MemorySite source = site_at(d, d.operand(1), Space::global, Kind::load, int(bytes));
  MemorySite target = site_at(d, d.operand(0), Space::shared, Kind::store, int(bytes));
  target.machine_bytes = 0;
  target.is_asynchronous = true;
  for (const Slot word : words) copy(d, word, d.layout().constant(0, 4));

  // Lanes that read only a part do it byte by byte, so that nothing past it is touched.
  const auto for_lanes_wanting = [&](uint32_t fewest, uint32_t most) {
    const Slot chosen = d.layout().temporary(0);
    compute(d, chosen, [=](uint32_t count) { return count >= fewest && count <= most; }, wanted);
    return chosen;
  };
  source.only = for_lanes_wanting(bytes, UINT32_MAX);
  emit_load(d, source, Type::b32, words);
  source.bytes = 1;
  source.machine_bytes = 0;
  const Slot byte = d.layout().temporary(4);
  for (int at = 0; is_partial && at < bytes - 1; ++at, ++source.offset) {
    source.only = for_lanes_wanting(at + 1, bytes - 1);
    emit_load(d, source, Type::u8, {byte});
    compute(
        d, words[at / 4], [=](uint32_t word, uint32_t part) { return word | part << 8 * (at % 4); }, words[at / 4],
        byte);
  }
  emit_store(d, target, Type::b32, words);
}

void await_copies(Decoder& d, std::optional<int> groups_left) {
  d.emit([=, instruction = d.index()](Warp& warp) {
    if (!groups_left) tell(warp, Topic::asynchrony, &Observer::commits, warp.number, warp.active, Queue::copies);
    tell(warp, Topic::asynchrony, &Observer::awaits,
         GroupWait{Queue::copies, instruction, warp.number, warp.active, groups_left.value_or(0)});
  });
}

void copy_asynchronously(Decoder& d) {
  if (!d.take("async") || d.instruction().has("bulk")) d.unsupported("unsupported.tma"_id);
  if (d.take("commit_group")) {
    d.emit(
        [](Warp& warp) { tell(warp, Topic::asynchrony, &Observer::commits, warp.number, warp.active, Queue::copies); });
  } else if (d.take("wait_group")) {
    await_copies(d, int(d.operand(0).value));
  } else if (d.take("wait_all")) {
    await_copies(d, std::nullopt);
  } else if (d.take("mbarrier") && d.take("arrive")) {
    // Without .noinc, the copy's arrival was not counted in, and cancels out.
    arrive(d, 0, d.layout().temporary(8), d.layout().constant(d.take("noinc") ? 1 : 0, 4), false);
  } else {
    copy_to_shared(d);
  }
}

}  // namespace

const Family& async_family() {
  static const Family family{{Opcode::cp, copy_asynchronously}, {Opcode::mbarrier, barrier_object}};
  return family;
}

}  // namespace warploom::exec
