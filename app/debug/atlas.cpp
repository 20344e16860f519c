#include "app/debug/atlas.h"

#include <algorithm>

#include "app/debug/pinning.h"

namespace warploom::debug {
namespace {

using Kind = DataType::Kind;

constexpr uint64_t kReachOfShared = 1 << 22;

int64_t divide_down(int64_t value, int64_t step) { return (value < 0 ? value - step + 1 : value) / step; }

// The element or the member that an address lies in. An array's may be beyond its ends.
std::optional<Object> part_at(const Object& whole, uint64_t address) {
  const DataType& type = *whole.type;
  if (type.is(Kind::array) && type.of->bytes > 0) {
    const int64_t index = divide_down(int64_t(address - whole.address), int64_t(type.of->bytes));
    return Object{fmt::format("{}[{}]", whole.name, index), whole.address + index * type.of->bytes, type.of};
  }
  for (const DataType::Member& it : type.members) {
    Object member{it.name.empty() ? whole.name : whole.name + "." + it.name, whole.address + it.offset, it.type};
    if (member.holds(address)) return member;
  }
  return std::nullopt;
}

bool is_alike(const DataType& a, const DataType& b) {
  return a.bytes == b.bytes && a.kind == b.kind && (!a.is(Kind::record) || a.name == b.name);
}

}  // namespace

std::string pointer_into(Object object, uint64_t address, const DataType& target) {
  for (;;) {
    const DataType& type = *object.type;
    const auto offset = int64_t(address - object.address);
    if (offset == 0 && is_alike(type, target) && !type.is(Kind::array)) return "&" + object.name;
    const std::optional<Object> part = part_at(object, address);
    if (!part && offset == 0) return "&" + object.name;
    if (!part) return fmt::format("(char*)&{} {} {}", object.name, offset < 0 ? '-' : '+', std::abs(offset));
    if (type.is(Kind::array) && part->address == address &&
        (type.of->is_scalar() || type.of->bytes <= target.bytes || target.bytes == 0))
      return fmt::format("{} {} {}", object.name, offset < 0 ? '-' : '+', std::abs(offset) / type.of->bytes);
    object = *part;
  }
}

Atlas::Atlas(const Replay& replay) : replay_(replay) {
  add_variables();
  add_buffers();
}

// A buffer goes by the name of the parameter that points to it, and also by its name in the scenario.
void Atlas::add_buffers() {
  const Listing& listing = replay_.listing();
  const std::vector<uint32_t> offsets = listing.kernel().parameter_offsets();
  const std::vector<const ptx::SourceVariable*> parameters = listing.parameters();
  for (size_t i = 0; i < replay_.inputs().buffers.size(); ++i) {
    const Buffer& buffer = replay_.inputs().buffers[i];
    const uint64_t address = replay_.address_of_buffer(i);
    const DataType* element = &number_type(buffer.element);
    for (size_t at = 0; at < parameters.size(); ++at) {
      const DataType& type = *parameters[at]->type;
      if (!type.is(Kind::pointer) || type.of->bytes == 0 ||
          read_as<uint64_t>(&replay_.parameters()[offsets[at]]) != address)
        continue;
      element = type.of;
      objects_.push_back({parameters[at]->name, address, &types_.array_of(*element, buffer.bytes() / element->bytes)});
    }
    objects_.push_back({buffer.name, address, &types_.array_of(*element, buffer.bytes() / element->bytes)});
  }
}

const DataType* Atlas::declared_type(int variable) const {
  const ptx::Variable& symbol = replay_.listing().module().variables[variable];
  const std::string alias = std::string(kAddressOf) + ptx::readable_name(symbol.name);
  const DataType* found = nullptr;
  for (const ptx::SourceVariable& it : replay_.listing().info().variables) {
    const ptx::Location& place = it.locations.front();
    if (place.kind == ptx::Location::Kind::variable && place.index == variable) return it.type;
    if (it.name != alias || it.type->of == nullptr || it.type->of->bytes != symbol.bytes) continue;
    if (found == nullptr || (symbol.declared_at && symbol.declared_at->line == it.line)) found = it.type->of;
  }
  return found;
}

void Atlas::add_variables() {
  const std::vector<ptx::Variable>& variables = replay_.listing().module().variables;
  for (int i = 0; i < int(variables.size()); ++i) {
    const uint64_t address = replay_.address_of_variable(i);
    if (address == 0) continue;
    const bool is_dynamic = variables[i].space == ptx::Space::shared && variables[i].bytes == 0;
    const uint64_t bytes = is_dynamic ? replay_.shape().dynamic_shared_bytes : variables[i].bytes;
    const DataType* declared = declared_type(i);
    const DataType* type = declared != nullptr ? declared : &types_.array_of(number_type(Element::u8), bytes);
    if (is_dynamic && type->is(Kind::array) && type->of->bytes > 0)
      type = &types_.array_of(*type->of, bytes / type->of->bytes);
    objects_.push_back({ptx::readable_name(variables[i].name), address, type, declared != nullptr});
  }
}

const Object* Atlas::named(std::string_view name) const {
  const auto found = std::ranges::find(objects_, name, &Object::name);
  return found == objects_.end() ? nullptr : &*found;
}

std::optional<Object> Atlas::near(uint64_t address) const {
  if (is_shared(address)) {
    const auto distance = [&](const Object& it) {
      return address < it.address ? it.address - address
             : it.holds(address)  ? 0
                                  : address - it.address - it.type->bytes + 1;
    };
    const auto nearest = std::ranges::min_element(objects_, {}, distance);
    return nearest != objects_.end() && distance(*nearest) < kReachOfShared ? std::optional(*nearest) : std::nullopt;
  }
  const Allocation* allocation = replay_.device().near(address);
  if (allocation == nullptr) return std::nullopt;
  const auto found = std::ranges::find(objects_, allocation->address, &Object::address);
  if (found != objects_.end()) return *found;
  return Object{"heap", allocation->address, &types_.array_of(number_type(Element::u8), allocation->region.bytes),
                false};
}

std::string Atlas::pointer_text(uint64_t address, const DataType& target) const {
  const std::optional<Object> object = near(address);
  return object ? pointer_into(*object, address, target) : address == 0 ? "nullptr" : fmt::format("{:#x}", address);
}

std::vector<Object> Atlas::elements_in(uint64_t address, uint64_t bytes, std::optional<Element> as) const {
  const std::optional<Object> whole = near(address);
  std::vector<Object> elements;
  for (uint64_t at = address; whole && at < address + bytes;) {
    Object element = *whole;
    while (const std::optional<Object> part = part_at(element, at)) element = *part;
    const bool is_cast =
        as && whole->type->is(Kind::array) && whole->type->of->is_scalar() &&
        ((element.type->bytes == 1 && bytes > 1) || (is_float(*as) && !is_float(element.type->element)));
    if (is_cast) {
      const DataType& type = number_type(*as);
      element = {fmt::format("(({}*){})[{}]", type.name, whole->name, (at - whole->address) / type.bytes), at, &type};
    }
    at = element.type->is_scalar() ? std::max(element.address + element.type->bytes, at + 1) : at + 1;
    if (element.type->is_scalar()) elements.push_back(std::move(element));
  }
  return elements;
}

Datum Atlas::value_of(const Object& element, uint64_t word) const {
  const uint64_t bits = word >> (8 * (element.address % 8));
  Datum it = element.type->is(Kind::pointer) ? Datum{Datum::Kind::pointer, pointer_text(bits, *element.type->of), bits}
                                             : number_datum(*element.type, bits);
  it.address = element.address;
  return it;
}

}  // namespace warploom::debug
