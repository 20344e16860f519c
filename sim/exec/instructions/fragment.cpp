#include "sim/exec/instructions/fragment.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warploom::exec {
namespace {

using ptx::MatrixForm;
using ptx::Type;

constexpr size_t kLargestFragment = 16 * sizeof(Lanes<uint64_t>);

Type register_type(Type element) {
  return element == Type::f64 ? Type::f64 : element == Type::f32 ? Type::f32 : Type::b32;
}

Fragment checked_fragment(Decoder& d, const MatrixForm& form, MatrixForm::Role role, std::vector<Slot> slots) {
  const Type type = form.types[role];
  Fragment fragment{form.placement_of(role), bits_of(type), ptx::elements_per_register(type), std::move(slots)};
  const int elements = form.is_for_a_warpgroup && role >= MatrixForm::c ? form.n / 2 : fragment.elements_per_lane();
  if (bits_of(type) > 64 || elements < fragment.elements_per_slot ||
      int(fragment.slots.size()) * fragment.elements_per_slot < elements)
    d.unsupported("unsupported.shape_and_type"_id);
  return fragment;
}

// Where an element starts, with the fragment's slots laid end to end.
size_t byte_of(const Fragment& fragment, int lane, int element) {
  return size_t(element / fragment.elements_per_slot * kWarpSize + lane) * fragment.slots.front().lane_bytes +
         element % fragment.elements_per_slot * fragment.element_bits / 8;
}

// For each byte of one fragment, the byte of the other that it takes, or -1. Elements that share a byte stay together.
std::vector<int> sources_of_bytes(const Fragment& from, const Fragment& to) {
  std::map<std::pair<int, int>, size_t> starts;
  for (int i = 0; i < from.elements_per_lane() * kWarpSize; ++i) {
    const ptx::Cell cell = ptx::cell_at(from.placement, i % kWarpSize, i / kWarpSize);
    starts[{cell.row, cell.column}] = byte_of(from, i % kWarpSize, i / kWarpSize);
  }
  std::vector<int> sources(to.slots.size() * kWarpSize * to.slots.front().lane_bytes, -1);
  for (int i = 0; i < int(to.slots.size()) * to.elements_per_slot * kWarpSize; ++i) {
    const ptx::Cell cell = ptx::cell_at(to.placement, i % kWarpSize, i / kWarpSize);
    const auto start = starts.find({cell.row, cell.column});
    for (int byte = 0; start != starts.end() && 8 * byte < to.element_bits; ++byte)
      sources[byte_of(to, i % kWarpSize, i / kWarpSize) + byte] = int(start->second) + byte;
  }
  return sources;
}

bool moves_in_units(const std::vector<int>& sources, int bytes) {
  for (int i = 0; i < int(sources.size()); ++i) {
    if (sources[i] >= 0 && sources[i] != sources[i - i % bytes] / bytes * bytes + i % bytes) return false;
  }
  return true;
}

template <typename Unit>
void emit_moves(Decoder& d, const std::vector<Slot>& from, const std::vector<Slot>& to, const std::vector<int>& bytes) {
  std::vector<uint16_t> sources;
  for (size_t i = 0; i < bytes.size(); i += sizeof(Unit)) sources.push_back(std::max(bytes[i], 0) / sizeof(Unit));
  d.emit_vectorised([=, slot_bytes = size_t{kWarpSize} * from.front().lane_bytes](Warp& warp) {
    std::array<Unit, kLargestFragment / sizeof(Unit)> before;  // NOLINT(*-member-init): only what is filled is read
    std::array<Unit, kLargestFragment / sizeof(Unit)> after;   // NOLINT(*-member-init)
    for (size_t i = 0; i < from.size(); ++i)
      std::memcpy(&before[i * slot_bytes / sizeof(Unit)], warp.banks[from[i].bank] + from[i].offset, slot_bytes);
    for (size_t i = 0; i < sources.size(); ++i) after[i] = before[sources[i]];
    for (size_t i = 0; i < to.size(); ++i) {
      const auto* moved = reinterpret_cast<const std::byte*>(after.data()) + i * slot_bytes;
      if (to[i].lane_bytes == 8) {
        warp.write<uint64_t>(to[i], warp.active, [=](int lane) { return read_as<uint64_t>(moved + 8 * lane); });
      } else {
        warp.write<uint32_t>(to[i], warp.active, [=](int lane) { return read_as<uint32_t>(moved + 4 * lane); });
      }
    }
  });
}

}  // namespace

MatrixForm take_matrix_form(Decoder& d) {
  const std::optional<MatrixForm> form = ptx::matrix_form_of(d.instruction());
  if (!form) d.unsupported("unsupported.shape"_id);
  d.ignore({"sync", "aligned", fmt::format("m{}n{}k{}", form->m, form->n, form->k)});
  return *form;
}

Fragment source_fragment(Decoder& d, const MatrixForm& form, MatrixForm::Role role, size_t position) {
  return checked_fragment(d, form, role, d.sources(position, register_type(form.types[role])));
}

Fragment result_fragment(Decoder& d, const MatrixForm& form, MatrixForm::Role role, size_t position) {
  return checked_fragment(d, form, role, d.results(position, register_type(form.types[role])));
}

void rearrange(Decoder& d, const Fragment& from, const Fragment& to) {
  const int lane_bytes = from.slots.front().lane_bytes;
  if (std::max(from.slots.size(), to.slots.size()) * kWarpSize * lane_bytes > kLargestFragment ||
      to.slots.front().lane_bytes != lane_bytes)
    d.unsupported("unsupported.shape_and_type"_id);
  const std::vector<int> sources = sources_of_bytes(from, to);
  (moves_in_units(sources, 4)   ? emit_moves<uint32_t>
   : moves_in_units(sources, 2) ? emit_moves<uint16_t>
                                : emit_moves<uint8_t>)(d, from.slots, to.slots, sources);
}

}  // namespace warploom::exec
