#include "app/debug/thread_view.h"

#include <algorithm>

#include "app/debug/pinning.h"
#include "app/text/suggestion.h"

namespace warploom::debug {
namespace {

// Calls `visit` with each variable that can be seen, innermost first, until it returns true.
template <typename Visit>
bool any_in_sight(const Listing& listing, int instruction, Visit visit) {
  const ptx::DebugInfo& info = listing.info();
  for (int scope = info.scope_of[instruction]; scope >= 0; scope = info.scopes[scope].parent) {
    for (const int variable : info.scopes[scope].variables) {
      if (listing.is_declared(variable, instruction) && visit(variable)) return true;
    }
    if (info.scopes[scope].frame == scope) break;
  }
  return false;
}

Value dim3_value(const Dim3& it) { return {&dim3_type(), std::nullopt, {uint64_t{it.y} << 32 | it.x, it.z}}; }

bool is_called(std::string_view whole, std::string_view name) {
  return whole == name || (whole.ends_with(name) && whole.substr(0, whole.size() - name.size()).ends_with("::"));
}

}  // namespace

std::string_view users_name(const ptx::SourceVariable& variable) {
  const std::string_view name = variable.name;
  return name.substr(name.starts_with(kAddressOf) ? kAddressOf.size()
                     : name.starts_with(kValueOf) ? kValueOf.size()
                                                  : 0);
}

std::vector<int> variables_at(const Listing& listing, int instruction) {
  const std::vector<ptx::SourceVariable>& all = listing.info().variables;
  std::vector<int> found;
  std::set<std::string_view> names;
  any_in_sight(listing, instruction, [&](int variable) {
    const std::string_view name = users_name(all[variable]);
    if (!name.empty() && !name.starts_with("__") && names.insert(name).second) found.push_back(variable);
    return false;
  });
  std::ranges::stable_sort(found, {}, [&](int it) { return all[it].line; });
  return found;
}

Value part_of(const Value& record, const DataType::Member& member) {
  Value part{member.type, std::nullopt, {}, member.bits, member.shift};
  if (record.address) {
    part.address = *record.address + member.offset;
  } else if (member.offset < sizeof(part.held)) {
    std::memcpy(part.held.data(), reinterpret_cast<const char*>(record.held.data()) + member.offset,
                sizeof(part.held) - member.offset);
  }
  return part;
}

std::optional<Value> member_of(const Value& record, std::string_view name) {
  const std::vector<DataType::Member>& members = record.type->members;
  if (const auto own = std::ranges::find(members, name, &DataType::Member::name); own != members.end())
    return part_of(record, *own);
  for (const DataType::Member& it : members) {
    if (const auto inherited = it.name.empty() ? member_of(part_of(record, it), name) : std::nullopt) return inherited;
  }
  return std::nullopt;
}

uint64_t ThreadView::read(uint64_t address, uint64_t bytes) const {
  if (is_shared(address)) {
    const std::optional<Object> object = atlas_.near(address);
    if (!object || !object->holds(address)) throw Absent{"absent.out_of_bounds"_id};
  }
  if (is_local(address) || is_shared(address)) {
    if (block_ == nullptr) throw Absent{"absent.not_set"_id};
    return read_bits(block_->memory(stop_->warp, lane_, address, bytes), bytes);
  }
  const std::byte* data = replay_.device().at(address, bytes);
  if (data == nullptr) throw Absent{"absent.out_of_bounds"_id};
  return read_bits(data, bytes);
}

Value ThreadView::through_reference(const Value& value) const {
  if (!value.type->is(DataType::Kind::reference)) return value;
  return {value.type->of, target_of(value)};
}

// A variable that was not pinned may have had an assignment dropped, but only one that nothing would have read.
Value ThreadView::stored_value(int variable, const Stop& stop) const {
  using Kind = ptx::Location::Kind;
  const Listing& listing = replay_.listing();
  const ptx::SourceVariable& it = info().variables[variable];
  const int calls = block_->walker.walk().rounds[stop.round].calls;
  const ptx::Location& place = block_->location_of(variable, stop.warp, lane_, calls);
  const auto in = [&](int reg) { return block_->value_in(reg, stop.warp, lane_, calls); };
  const bool never_changes = it.is_const || it.type->is(DataType::Kind::reference);
  if (place.kind == Kind::constant && never_changes && it.type->bytes <= 8)
    return {it.type, std::nullopt, {place.value}};
  if (place.kind == Kind::reg && it.type->bytes <= 8) {
    const uint64_t bits = in(place.index);
    if (never_changes || listing.is_live(place.index, stop.instruction)) return {it.type, std::nullopt, {bits}};
  }
  if (place.kind == Kind::pointed_to) return {it.type, in(place.index) + place.value};
  if (place.kind == Kind::variable && listing.register_for(place.index) >= 0)
    return {it.type, kLocalWindow + in(listing.register_for(place.index)) + place.value};
  if (place.kind == Kind::variable && replay_.address_of_variable(place.index) != 0)
    return {it.type, replay_.address_of_variable(place.index) + place.value};
  throw Absent{"absent.gone"_id};
}

// A lane that stands aside may have left the braces or the round that the others are in.
void ThreadView::require_in_step(int variable) const {
  const Walk& walk = block_->walker.walk();
  int own = block_->walker.stop_of(stop_->warp, lane_);
  while (own >= 0 && walk.stops[own].depth > stop_->depth) own = walk.stops[own].caller;
  if (own < 0 || walk.stops[own].caller != stop_->caller || walk.stops[own].depth != stop_->depth)
    throw Absent{"absent.elsewhere"_id};
  const Stop& stop = walk.stops[own];
  const ptx::SourceScope& scope = info().scopes[info().variables[variable].scope];
  const bool lasts = scope.parent == scope.frame || info().variables[variable].scope == scope.frame;
  if (stop.instruction < scope.first || stop.instruction >= scope.end || (stop.round != stop_->round && !lasts) ||
      !replay_.listing().is_declared(variable, stop.instruction + 1))
    throw Absent{"absent.elsewhere"_id};
  if (info().variables[variable].locations.front().kind == ptx::Location::Kind::reg &&
      !info().variables[variable].is_const)
    throw Absent{"absent.elsewhere"_id};
}

Value ThreadView::value_of(int variable) const {
  if (is_aside_) require_in_step(variable);
  const Value value = through_reference(stored_value(variable, *stop_));
  if (!info().variables[variable].name.starts_with(kAddressOf)) return value;
  const uint64_t address = target_of(value);
  const DataType& type = *value.type->of;
  // Only the launch says how long dynamic shared memory is.
  if (type.is(DataType::Kind::array) && type.count == 0 && type.of->bytes > 0)
    return {&atlas_.types().array_of(*type.of, replay_.shape().dynamic_shared_bytes / type.of->bytes), address};
  return {&type, address};
}

// A lambda's captures are members of its `this`.
std::optional<Value> ThreadView::own_variable(const std::string& name) const {
  int found = -1;
  const auto find = [&](std::string_view wanted) {
    return any_in_sight(replay_.listing(), stop_->instruction,
                        [&](int it) { return users_name(info().variables[found = it]) == wanted; });
  };
  if (find(name)) return value_of(found);
  const DataType* object = find("this") ? info().variables[found].type->of : nullptr;
  if (object == nullptr || !member_of({object, 0}, name)) return std::nullopt;
  return through_reference(*member_of({object, target_of(value_of(found))}, name));
}

std::optional<Value> ThreadView::parameter(const std::string& name) const {
  const std::vector<const ptx::SourceVariable*> all = replay_.listing().parameters();
  const auto found = std::ranges::find(all, name, &ptx::SourceVariable::name);
  if (found == all.end()) return std::nullopt;
  const std::string_view bytes = std::string_view(replay_.parameters())
                                     .substr(replay_.listing().kernel().parameter_offsets()[found - all.begin()]);
  Value value{(*found)->type};
  if (value.type->bytes > sizeof(value.held)) return std::nullopt;
  std::memcpy(value.held.data(), bytes.data(), std::min<size_t>(bytes.size(), value.type->bytes));
  return value;
}

std::optional<Value> ThreadView::built_in(const std::string& name) const {
  const LaunchShape& shape = replay_.shape();
  if (name == "blockDim" || name == "gridDim") return dim3_value(name == "blockDim" ? shape.block : shape.grid);
  if (name == "warpSize") return Value{&number_type(Element::i32), std::nullopt, {kWarpSize}};
  if (block_ == nullptr) return std::nullopt;
  if (name == "threadIdx") return dim3_value(shape.block.position_of(stop_->warp * kWarpSize + lane_));
  if (name == "blockIdx") return dim3_value(shape.grid.position_of(block_->number()));
  return std::nullopt;
}

std::optional<Value> ThreadView::outside_functions(const std::string& name) const {
  for (const ptx::SourceVariable& it : info().variables) {
    const ptx::Location& place = it.locations.front();
    if (it.scope >= 0 || !is_called(it.name, name)) continue;
    if (place.kind == ptx::Location::Kind::constant) return Value{it.type, std::nullopt, {place.value}};
    const uint64_t address = place.kind == ptx::Location::Kind::variable ? replay_.address_of_variable(place.index) : 0;
    if (address != 0) return Value{it.type->bytes == 0 ? atlas_.near(address)->type : it.type, address};
  }
  for (const DataType& type : info().types) {
    for (const auto& [enumerator, value] : type.enumerators) {
      if (name == enumerator || name == type.name + "::" + enumerator)
        return Value{&type, std::nullopt, {uint64_t(value)}};
    }
  }
  return std::nullopt;
}

void ThreadView::explain_absence(const std::string& name) const {
  std::vector<std::string> names;
  bool comes_later = false;
  for (const ptx::SourceVariable& it : info().variables) {
    if (names.emplace_back(users_name(it)) != name || it.scope < 0 || stop_ == nullptr) continue;
    const ptx::SourceScope& scope = info().scopes[it.scope];
    comes_later |= scope.frame == replay_.listing().lines()[stop_->line].frame && stop_->instruction >= scope.first &&
                   stop_->instruction < scope.end;
  }
  if (comes_later) throw Absent{"absent.not_set"_id};
  if (std::ranges::count(names, name) > 0 || name == "threadIdx" || name == "blockIdx")
    throw Absent{"absent.out_of_scope"_id};
  if (atlas_.named(name) != nullptr || replay_.listing().is_in_source(name)) throw Absent{"absent.not_kept"_id};
  for (const char* ours : {"threadIdx", "blockIdx", "blockDim", "gridDim"}) names.emplace_back(ours);
  refuse(sentences({{"watch.unknown_name"_id, {{"name", name}}}, app::did_you_mean(name, names)}));
}

Value ThreadView::look_up(const std::string& name) const {
  if (const auto own = block_ != nullptr ? own_variable(name) : parameter(name)) return *own;
  if (const auto given = built_in(name)) return *given;
  if (const auto global = outside_functions(name)) return *global;
  // A buffer's name serves only where it cannot be taken for a variable that is out of scope.
  const auto is_it = [&](const ptx::SourceVariable& it) { return it.name == name; };
  const Object* object = atlas_.named(name);
  if (object == nullptr || !object->is_typed || (block_ != nullptr && std::ranges::any_of(info().variables, is_it)))
    explain_absence(name);
  return {object->type, object->address};
}

std::string ThreadView::pointer_text(uint64_t address, const DataType& target) const {
  if (!is_local(address) || block_ == nullptr) return atlas_.pointer_text(address, target);
  std::optional<Object> found;
  for (const Stop* stop = stop_;; stop = &block_->walker.walk().stops[stop->caller]) {
    const auto holds_it = [&](int variable) {
      const ptx::SourceVariable& it = info().variables[variable];
      if (it.locations.front().kind != ptx::Location::Kind::variable) return false;
      const Object object{it.name, stored_value(variable, *stop).address.value_or(0), it.type};
      const bool is_just_past = it.type->is(DataType::Kind::array) && object.holds(address - 1);
      if (object.holds(address) || is_just_past) found = object;
      return object.holds(address);
    };
    if (any_in_sight(replay_.listing(), stop->instruction, holds_it) || stop->caller < 0) break;
  }
  return found ? pointer_into(*found, address, target) : fmt::format("{:#x}", address);
}

}  // namespace warploom::debug
