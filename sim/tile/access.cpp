#include "sim/tile/access.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "sim/core/text.h"
#include "sim/trace/reporter.h"

namespace warploom::tile {
namespace {

using Kind = TileEvent::Kind;

MessageId verb_for(Kind kind) {
  return kind == Kind::load ? "kernel.reads"_id : kind == Kind::store ? "kernel.writes"_id : "kernel.updates"_id;
}

// A view's store and store_masked compile to the same Tile IR, so only the source tells them apart.
bool is_plain_store(const Step& step) {
  const auto source = step.machine.sources.find(step.op.file);
  if (source == step.machine.sources.end()) return false;
  const std::vector<std::string_view> lines = split(source->second, '\n');
  const std::string_view line = size_t(step.op.line - 1) < lines.size() ? lines[step.op.line - 1] : "";
  return line.find(".store(") != std::string_view::npos && line.find(".store_masked") == std::string_view::npos;
}

// Along one of a tile's axes: each cell's coordinate in the tensor.
Shape coordinates_along(const Step& step, const Type& view, size_t axis, size_t operand) {
  Shape coordinates(view.shape[axis]);
  const bool is_gathered = int(axis) == view.gathered_axis;
  const int64_t first = is_gathered ? 0 : step.integer(operand) * view.steps[axis];
  for (size_t i = 0; i < coordinates.size(); ++i) {
    coordinates[i] = is_gathered
                         ? sign_extend(step.in(operand, coordinates.size())[i], bits_of(step.type(operand).scalar))
                         : first + int64_t(i);
  }
  return coordinates;
}

}  // namespace

Access Access::through_pointers(Step& step, Kind kind, size_t pointers, size_t mask) {
  Cells addresses = step.in(pointers);
  if (step.has(mask)) {
    const Cells& live = step.in(mask, addresses.size());
    for (size_t i = 0; i < addresses.size(); ++i) addresses[i] = live[i] != 0 ? addresses[i] : kMasked;
  }
  return {
      step, kind, {.scalar = step.type(pointers).pointee, .shape = step.type(pointers).shape}, std::move(addresses)};
}

Access Access::through_view(Step& step, Kind kind, size_t view_operand) {
  const Type& view = step.type(view_operand);
  const Cells& tensor = step.in(view_operand);
  step.require(view.kind == Type::Kind::view);
  const size_t rank = view.shape.size();
  const Shape sizes(tensor.begin() + 1, tensor.begin() + 1 + int64_t(rank));
  bool is_ragged = false;
  bool is_outside = false;
  bool promised_inside = false;
  Cells addresses{tensor[0]};
  for (size_t axis = 0; axis < rank; ++axis) {
    const auto size = uint64_t(sizes[view.axes[axis]]);
    const uint64_t stride = tensor[1 + rank + view.axes[axis]] * bytes_of(view.scalar);
    const Shape coordinates = coordinates_along(step, view, axis, view_operand + 1 + axis);
    Cells finer(addresses.size() * coordinates.size());
    auto next = finer.begin();
    for (const uint64_t start : addresses) {
      for (const uint64_t at : coordinates) *next++ = start == kMasked || at >= size ? kMasked : start + at * stride;
    }
    addresses = std::move(finer);
    const auto is_beyond = [&](uint64_t at) { return at >= size; };
    const bool overhangs = std::ranges::any_of(coordinates, is_beyond);
    is_outside |= int(axis) != view.gathered_axis && std::ranges::all_of(coordinates, is_beyond);
    is_ragged |= overhangs;
    promised_inside |= overhangs && axis < step.op.list.size() && step.op.list[axis] != 0;
  }
  const auto report = [&](const Message& message, Severity severity) {
    const auto describe = [&](Finding& finding) {
      const Allocation* allocation = step.machine.device.near(tensor[0]);
      if (allocation != nullptr) finding.buffer = allocation->region.name;
      return message.with({"verb", verb_for(kind)})
          .with({"shape", fmt::format("{}", fmt::join(view.shape, " × "))})
          .with({"buffer", allocation != nullptr ? allocation->region.title() : "tile.the_array"_id})
          .with({"sizes", fmt::format("{}", fmt::join(sizes, " × "))});
    };
    step.report(FindingKind::out_of_bounds, describe, severity);
  };
  // cuTile Python masks every tile unless it is told not to, but promises nothing of one that is wholly outside.
  if (step.op.file.ends_with(".py")) {
    if (promised_inside) report("tile.unchecked"_id, Severity::error);
    if (!promised_inside && is_outside) report("tile.outside"_id, Severity::warning);
  } else if (promised_inside || (is_ragged && (kind == Kind::load ? !view.padding : is_plain_store(step)))) {
    report({"tile.ragged"_id, {{"operation", kind == Kind::load ? "load_masked" : "store_masked"}}}, Severity::error);
  }
  Access access(step, kind, {.scalar = view.scalar, .shape = view.shape}, std::move(addresses));
  access.array_shape_ = sizes;
  return access;
}

Access::Access(Step& step, Kind kind, Type type, Cells addresses)
    : step_(step),
      kind_(kind),
      type_(std::move(type)),
      bytes_(bytes_of(type_.scalar)),
      bits_(bits_of(type_.scalar)),
      addresses_(std::move(addresses)),
      memory_(addresses_.size()) {
  step.require(bits_ != 4);
  uint64_t start = 0;
  std::span<std::byte> bytes;
  for (size_t i = 0; i < addresses_.size(); ++i) {
    const uint64_t address = addresses_[i];
    if (address == kMasked) continue;
    if (const Allocation* allocation = address - start < bytes.size() ? nullptr : step.machine.device.near(address)) {
      start = allocation->address;
      bytes = allocation->bytes();
    }
    if (address - start < bytes.size() && address - start + bytes_ <= bytes.size() && (address & (bytes_ - 1)) == 0) {
      memory_[i] = &bytes[address - start];
    } else {
      report_fault(address);
    }
  }
  step.machine.observers.tell(step.machine.listeners(Topic::accesses), &Observer::moves_tile,
                              TileAccess{kind, bytes_, addresses_, memory_});
}

void Access::report_fault(uint64_t address) const {
  const Allocation* allocation = step_.machine.device.near(address);
  const bool is_inside = step_.machine.device.at(address, bytes_) != nullptr;
  step_.report(is_inside ? FindingKind::misaligned : FindingKind::out_of_bounds, [&](Finding& finding) {
    if (allocation == nullptr) return Message("tile.wild"_id, {{"verb", verb_for(kind_)}, {"address", address}});
    const Region& region = allocation->region;
    const auto offset = int64_t(address - allocation->address);
    name_element(finding, region, offset);
    if (is_inside)
      return Message("tile.misaligned"_id,
                     {{"verb", verb_for(kind_)}, {"element", region.element_at(offset)}, {"bytes", bytes_}});
    return Message("tile.past_end"_id, {{"verb", verb_for(kind_)},
                                        {"element", region.element_at(offset)},
                                        {"buffer", region.title()},
                                        {"count", region.bytes / region.element_bytes}});
  });
}

}  // namespace warploom::tile
