#include "sim/device/region.h"

#include <map>

namespace warploom {

Message Region::title() const {
  static const std::map<std::string_view, MessageId> ours{{kLocalName, "region.local"_id},
                                                          {kDynamicSharedName, "region.dynamic_shared"_id},
                                                          {kDriversSharedName, "region.drivers_shared"_id},
                                                          {kParametersName, "region.parameters"_id},
                                                          {kGridBarrierName, "region.grid_barrier"_id},
                                                          {kHeapName, "region.heap"_id}};
  return ours.contains(name) ? ours.at(name) : Message::as_is(name);
}

int64_t Region::index_of(int64_t offset) const {
  return (offset < 0 ? offset - element_bytes + 1 : offset) / element_bytes;
}

Message Region::element_at(int64_t offset) const {
  if (const int64_t start = index_of(offset) * element_bytes; start != offset && !shape.empty())
    return {"kernel.byte"_id, {{"offset", offset - start}, {"buffer", element_at(start)}}};
  if (offset % element_bytes != 0 || space == ptx::Space::local)
    return {"kernel.byte"_id, {{"offset", offset}, {"buffer", title()}}};
  // Only the first index can be out of range, since memory does not show which was.
  std::string row;
  int64_t index = index_of(offset);
  for (size_t axis = shape.size(); axis-- > 1;) {
    const int64_t along = (index % shape[axis] + shape[axis]) % shape[axis];
    row.insert(0, "[" + std::to_string(along) + "]");
    index = (index - along) / shape[axis];
  }
  if (row.empty()) return {"kernel.element"_id, {{"buffer", title()}, {"index", index}}};
  return {"kernel.cell"_id, {{"buffer", title()}, {"index", index}, {"rest", row}}};
}

}  // namespace warploom
