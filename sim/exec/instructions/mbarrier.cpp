// Barriers that live in shared memory. Lanes that name the same one act on it together.
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/transfers.h"
#include "sim/exec/lanewise.h"
#include "sim/exec/memory.h"
#include "sim/exec/phases.h"

#include <algorithm>

namespace warploom::exec {
namespace {

using ptx::Type;

// Emits act(signaller, site, address) for each address that the lanes give in an operand.
template <typename Act>
void for_each_address(Decoder& d, size_t position, Act act) {
  const MemorySite site = bare_site(d, d.operand(position), d.instruction().space(), ptx::MemoryUse::Kind::atomic);
  d.emit([=, is_relaxed = d.instruction().has("relaxed")](Warp& warp) {
    for (LaneMask rest = warp.active; rest != 0;) {
      const uint64_t address = address_of(warp, site, first_lane(rest));
      LaneMask alike = 0;
      for (const int lane : LanesOf(rest)) alike |= address_of(warp, site, lane) == address ? lane_bit(lane) : 0;
      rest &= ~alike;
      act(Signaller{warp, site.instruction, alike, is_relaxed}, site, address);
    }
  });
}

template <typename Act>
void for_each_mbarrier(Decoder& d, size_t position, Act act) {
  for_each_address(d, position, [=](const Signaller& who, const MemorySite& site, uint64_t address) {
    act(who, mbarrier_at(who, site, address));
  });
}

int64_t sum_over(const Signaller& who, Slot amounts) {
  int64_t sum = 0;
  for (const int lane : LanesOf(who.lanes)) sum += int64_t(who.warp.get(amounts, lane));
  return sum;
}

void initialise(Decoder& d) {
  for_each_address(d, 0,
                   [count = d.source(1, Type::u32)](const Signaller& who, const MemorySite& site, uint64_t address) {
                     init_mbarrier(who, site, address, who.warp.get(count, first_lane(who.lanes)));
                   });
}

// The tile compiler also invalidates places that hold no mbarrier yet.
void invalidate_if_there(const Signaller& who, const MemorySite& site, uint64_t address) {
  const Area area = area_at(who.warp, address);
  const Place place{int64_t(address - area.address), area.region};
  const auto is_there = [&](const Mbarrier& it) { return it.is_valid && it.name.place == place; };
  if (std::ranges::any_of(who.warp.block->mbarriers, is_there)) invalidate(who, mbarrier_at(who, site, address));
}

// The last operand is a count of arrivals, or with .expect_tx of bytes.
void arrive_on(Decoder& d, bool drops) {
  d.ignore({"noComplete"});
  const bool expects = d.take("expect_tx");
  const Slot amount = d.operand_count() > 2 ? d.source(2, Type::u32) : d.layout().constant(1, 4);
  for_each_mbarrier(d, 1, [=, state = d.result(0, Type::b64)](const Signaller& who, Mbarrier& barrier) {
    const auto count_of = [&](int lane) { return expects ? 1 : int64_t(who.warp.get(amount, lane)); };
    // If the lanes are more than the phase lacks, the rest arrive in the next.
    for (LaneMask rest = who.lanes; rest != 0;) {
      Signaller part{who.warp, who.instruction, 0, who.is_relaxed};
      int64_t count = 0;
      do {
        count += count_of(first_lane(rest));
        part.lanes |= lane_bit(first_lane(rest));
        rest &= rest - 1;
      } while (rest != 0 && count < barrier.pending);
      if (expects) expect_bytes(part, barrier, sum_over(part, amount));
      uint64_t before = arrive(part, barrier, count, drops);
      for (const int lane : LanesOf(part.lanes))
        who.warp.set(state, lane, std::exchange(before, before - 2 * count_of(lane)));
    }
  });
}

// A state has its phase's parity in its lowest bit, so both forms are one.
void test_phase(Decoder& d) {
  const Slot parity = d.source(2, d.take("parity") ? Type::u32 : Type::b64);
  for_each_mbarrier(d, 1, [=](const Signaller& who, const Mbarrier& barrier) {
    Awaited awaited = awaiting(who, barrier);
    for (const int lane : LanesOf(who.lanes)) {
      awaited.parity = who.warp.get(parity, lane) & 1;
      who.warp.awaited[lane] = awaited;
    }
  });
  d.wait_for_others();
  d.emit([to = d.result(0, Type::pred), instruction = d.index(), is_relaxed = d.instruction().has("relaxed")](
             Warp& warp) { warp.write_mask(to, take_phase({warp, instruction, warp.active, is_relaxed})); });
}

void count_bytes(Decoder& d, void (*count)(const Signaller&, Mbarrier&, int64_t)) {
  for_each_mbarrier(d, 0, [=, bytes = d.source(1, Type::u32)](const Signaller& who, Mbarrier& barrier) {
    count(who, barrier, sum_over(who, bytes));
  });
}

void barrier_object(Decoder& d) {
  if (d.take("init")) return initialise(d);
  if (d.take("inval")) return for_each_address(d, 0, &invalidate_if_there);
  if (d.take("arrive")) return arrive_on(d, false);
  if (d.take("arrive_drop")) return arrive_on(d, true);
  if (d.take("test_wait") || d.take("try_wait")) return test_phase(d);
  if (d.take("expect_tx")) return count_bytes(d, expect_bytes);
  if (d.take("complete_tx")) return count_bytes(d, complete_bytes);
  d.require_one_of({"pending_count"});
  each_lane(d, [](uint64_t state) { return uint32_t(state >> 1); });
}

}  // namespace

// Without .noinc, the arrival was not counted in when the mbarrier was made, and cancels out.
void decode_arrival_of_copies(Decoder& d) {
  for_each_mbarrier(d, 0, [is_expected = d.take("noinc")](const Signaller& who, Mbarrier& barrier) {
    arrive_after_copies(who, barrier, is_expected);
  });
}

const Family& mbarrier_family() {
  static const Family family{{Opcode::mbarrier, barrier_object}};
  return family;
}

}  // namespace warploom::exec
