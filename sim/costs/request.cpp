#include "sim/costs/request.h"

#include "sim/costs/banks.h"

namespace warploom::costs {

RequestCost cost_of(ptx::Space space, Offsets offsets, LaneMask lanes, int bytes, bool is_load) {
  for (int64_t& offset : offsets) offset &= -int64_t{bytes};
  if (space == ptx::Space::shared) {
    const Wavefronts plan = plan_wavefronts(offsets, lanes, bytes, is_load);
    return {uint8_t(plan.count), uint8_t(plan.ideal)};
  }
  const int addresses = distinct_addresses(offsets, lanes);
  if (space == ptx::Space::constant) return {uint8_t(addresses), 1};
  return {uint8_t(lines_touched(offsets, lanes).sectors()), uint8_t(divide_up(addresses * bytes, kSectorBytes))};
}

}  // namespace warploom::costs
