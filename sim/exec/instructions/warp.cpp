// Instructions through which the lanes of a warp exchange values. Each lane first posts its value
// and its member mask. Once all members have, even from different branches, each takes its result.
#include <algorithm>

#include "sim/exec/context.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/lanewise.h"
#include "sim/ptx/shuffle.h"

namespace warploom::exec {
namespace {

using ptx::Type;

// The member mask is the last operand.
void post(Decoder& d, Slot value) {
  if (!d.take("sync")) d.unsupported("unsupported.no_sync"_id);
  d.emit_vectorised([=, members = d.source(d.operand_count() - 1, Type::b32)](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) {
      warp.posted[lane] = warp.get(value, lane);
      warp.members[lane] = warp.lanes<uint32_t>(members)[lane];
    }
  });
  d.wait_for_others();
}

// Each lane's result = collect(warp, lane, its members that took part)
template <typename Collect>
void collect(Decoder& d, const ptx::Operand& to, Type type, Collect result_of) {
  d.emit([=, slot = d.result(to, type)](Warp& warp) {
    for (const int lane : LanesOf(warp.active))
      warp.set(slot, lane, result_of(warp, lane, warp.members[lane] & warp.arrived));
  });
}

template <typename Test>
LaneMask lanes_where(LaneMask among, Test test) {
  LaneMask found = 0;
  for (const int lane : LanesOf(among)) found |= test(lane) ? lane_bit(lane) : 0;
  return found;
}

void shuffle(Decoder& d) {
  const auto mode = ptx::ShuffleMode(d.require_one_of({"up", "down", "bfly", "idx"}));
  post(d, d.source(1, Type::b32));
  const Slot distance = d.source(2, Type::b32);
  const Slot control = d.source(3, Type::b32);
  const Slot to = d.result(d.items(0)[0], Type::b32);
  const Slot in_range = d.items(0).size() > 1 ? d.result(d.items(0)[1], Type::pred) : d.layout().temporary(0);
  d.emit([=](Warp& warp) {
    LaneMask reached = 0;
    for (const int lane : LanesOf(warp.active)) {
      const std::optional<int> from =
          ptx::shuffle_source(mode, lane, warp.lanes<uint32_t>(distance)[lane], warp.lanes<uint32_t>(control)[lane]);
      warp.lanes<uint32_t>(to)[lane] = warp.posted[from.value_or(lane)];
      reached |= from ? lane_bit(lane) : 0;
    }
    warp.write_mask(in_range, reached);
  });
}

void vote(Decoder& d) {
  enum Mode : uint8_t { all, any, uniform, ballot };
  const int mode = d.require_one_of({"all", "any", "uni", "ballot"});
  post(d, d.source(1, Type::pred));
  d.emit([=, to = d.result(0, d.type())](Warp& warp) {
    const LaneMask in_favour = lanes_where(warp.arrived, [&](int lane) { return warp.posted[lane] != 0; });
    for (const int lane : LanesOf(warp.active)) {
      const LaneMask members = warp.members[lane] & warp.arrived;
      const LaneMask yes = in_favour & members;
      warp.set(to, lane, std::array<LaneMask, 4>{yes == members, yes != 0, yes == 0 || yes == members, yes}[mode]);
    }
  });
}

void match(Decoder& d) {
  const bool wants_all = d.require_one_of({"any", "all"}) == 1;
  post(d, d.source(1, d.type()));
  const auto alike = [=](const Warp& warp, int lane, LaneMask members) {
    const LaneMask same = lanes_where(members, [&](int other) { return warp.posted[other] == warp.posted[lane]; });
    return !wants_all || same == members ? same : 0;
  };
  d.emit([instruction = d.index()](Warp& warp) {
    if (warp.block->audience.of_topic[size_t(Topic::segments)] == 0) return;
    int values = 0;
    for (LaneMask rest = warp.active; rest != 0; ++values)
      rest = lanes_where(rest,
                         [&, first = first_lane(rest)](int lane) { return warp.posted[lane] != warp.posted[first]; });
    tell(warp, Topic::segments, &Observer::matches, warp.number, instruction, values);
  });
  collect(d, d.items(0)[0], Type::b32, alike);
  if (d.items(0).size() > 1) collect(d, d.items(0)[1], Type::pred, alike);
}

void reduce(Decoder& d) {
  const int operation = d.require_one_of({"add", "min", "max", "and", "or", "xor"});
  if (!is_integer(d.type())) d.unsupported();
  post(d, d.source(1, Type::b32));
  collect(
      d, d.operand(0), Type::b32, [=, has_sign = is_signed(d.type())](const Warp& warp, int lane, LaneMask members) {
        const auto value = [&](int of) {
          return has_sign ? int64_t{int32_t(warp.posted[of])} : int64_t(warp.posted[of]);
        };
        int64_t total = value(lane);
        for (const int other : LanesOf(members & ~lane_bit(lane))) {
          const int64_t x = value(other);
          total =
              std::array{total + x, std::min(total, x), std::max(total, x), total & x, total | x, total ^ x}[operation];
        }
        return uint64_t(total);
      });
}

void elect(Decoder& d) {
  if (d.items(0).size() != 2) d.unsupported("unsupported.result_count"_id);
  post(d, d.lane_numbers());
  collect(d, d.items(0)[0], Type::b32, [](const Warp&, int, LaneMask members) { return first_lane(members); });
  collect(d, d.items(0)[1], Type::pred,
          [](const Warp&, int lane, LaneMask members) { return lane == first_lane(members); });
}

// The barrier's number, then perhaps a thread count. A reducing barrier has a result and a predicate around them.
void barrier(Decoder& d) {
  if (d.take("warp")) {
    post(d, d.lane_numbers());
    return;
  }
  if (d.instruction().has("cluster")) return decode_cluster_barrier(d);
  d.ignore({"cta", "aligned"});
  enum Action : uint8_t { sync, arrive, red };
  const int action = d.require_one_of({"sync", "arrive", "red"});
  const size_t first = action == red ? 1 : 0;
  SegmentCode& segment = d.segment();
  segment.waits = action != arrive;
  segment.selector = d.source(first, Type::u32);
  segment.thread_count = d.operand_count() > 2 * first + 1 ? d.source(first + 1, Type::u32) : d.layout().constant(0, 4);
  if (action != red) return;

  const int operation = d.require_one_of({"popc", "and", "or"});
  d.emit([number = segment.selector, votes = d.source(d.operand_count() - 1, Type::pred)](Warp& warp) {
    Barrier& at = warp.block->barriers[warp.get(number, first_lane(warp.active)) % Block::kNamedBarriers];
    at.true_votes += lane_count(warp.mask(votes) & warp.active);
  });
  d.wait_for_others();
  collect(d, d.operand(0), d.type(), [=](const Warp& warp, int, LaneMask) {
    const Barrier& at = *warp.block->releasing;
    return std::array{at.true_votes, int(at.true_votes == at.threads), int(at.true_votes > 0)}[operation];
  });
}

void active_mask(Decoder& d) {
  d.emit([to = d.result(0, Type::b32)](Warp& warp) {
    warp.write<uint32_t>(to, warp.active, [&](int) { return warp.active; });
  });
}

}  // namespace

const Family& warp_family() {
  static const Family family{
      {Opcode::shfl, shuffle}, {Opcode::vote, vote},   {Opcode::match, match},     {Opcode::redux, reduce},
      {Opcode::elect, elect},  {Opcode::bar, barrier}, {Opcode::barrier, barrier}, {Opcode::activemask, active_mask}};
  return family;
}

}  // namespace warploom::exec
