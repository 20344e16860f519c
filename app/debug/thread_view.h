// What one thread can see at one stop: the names that are in scope, and the memory behind them.
#pragma once

#include "app/debug/atlas.h"

namespace warploom::debug {

// Something that has a type. It lies at an address, or else holds its own bytes.
struct Value {
  const DataType* type = nullptr;
  std::optional<uint64_t> address;
  std::array<uint64_t, 2> held{};
  int bits = 0;  // of a bit field, as its DataType::Member has them
  int shift = 0;
};

// Null unless a record has a member of this name, or a base class with one.
std::optional<Value> member_of(const Value& record, std::string_view name);
Value part_of(const Value& record, const DataType::Member& member);

// Where there is no value, everything here throws Absent.
class ThreadView {
 public:
  // Before the launch, when there are only the kernel's parameters, the buffers and the variables in memory.
  ThreadView(const Replay& replay, const Atlas& atlas) : replay_(replay), atlas_(atlas) {}
  // `stop` is the one that the thread's warp is making, or one of its callers.
  ThreadView(const Replay& replay, const Atlas& atlas, const LiveBlock& block, int lane, int stop)
      : replay_(replay), atlas_(atlas), block_(&block), stop_(&block.walker.walk().stops[stop]), lane_(lane) {}

  // For a lane that waits elsewhere while the others make the stop. It shows only what it is sure still to have.
  void stand_aside() { is_aside_ = true; }

  // Throws InputError if nothing anywhere has this name.
  Value look_up(const std::string& name) const;
  uint64_t read(uint64_t address, uint64_t bytes) const;  // at most 8
  Value through_reference(const Value& value) const;
  std::string pointer_text(uint64_t address, const DataType& target) const;

  const Atlas& atlas() const { return atlas_; }

 private:
  const ptx::DebugInfo& info() const { return replay_.listing().info(); }
  std::optional<Value> own_variable(const std::string& name) const;
  std::optional<Value> parameter(const std::string& name) const;
  std::optional<Value> built_in(const std::string& name) const;
  std::optional<Value> outside_functions(const std::string& name) const;
  [[noreturn]] void explain_absence(const std::string& name) const;
  Value stored_value(int variable, const Stop& stop) const;
  Value value_of(int variable) const;
  uint64_t target_of(const Value& pointer) const {
    return pointer.address ? read(*pointer.address, 8) : pointer.held[0];
  }
  void require_in_step(int variable) const;

  const Replay& replay_;
  const Atlas& atlas_;
  const LiveBlock* block_ = nullptr;
  const Stop* stop_ = nullptr;
  int lane_ = 0;
  bool is_aside_ = false;
};

// The variables that are in scope at an instruction and have been declared, in the order of the source.
std::vector<int> variables_at(const Listing& listing, int instruction);
std::string_view users_name(const ptx::SourceVariable& variable);

}  // namespace warploom::debug
