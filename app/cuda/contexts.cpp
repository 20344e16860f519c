#include "app/cuda/contexts.h"

#include <algorithm>
#include <utility>

#include "app/cuda/failure.h"

namespace warploom::runtime {
namespace {

constexpr Address kFirstContextHandle = 0xc700'0000;

}  // namespace

Contexts::Contexts(int devices) {
  for (int device = 0; device < devices; ++device) all_.push_back({kFirstContextHandle + device, device, 0, 0, true});
}

Context& Contexts::add(int device, unsigned flags) {
  return all_.emplace_back(kFirstContextHandle + all_.size(), device, flags, 1);
}

int Contexts::device_of(Address handle) const {
  const uint64_t number = handle - kFirstContextHandle;
  if (number >= all_.size()) fail(cudaErrorDeviceUninitialized, FindingKind::bad_handle, "driver_api.not_a_context"_id);
  return all_[number].device;
}

Context& Contexts::at(Address handle) {
  device_of(handle);
  Context& context = all_[handle - kFirstContextHandle];
  if (context.users == 0) fail(cudaErrorContextIsDestroyed, FindingKind::bad_handle, "driver_api.destroyed"_id);
  return context;
}

Address Contexts::handle_on(int device, uint64_t thread) {
  const std::vector<Address>& stack = stacks_[thread];
  return !stack.empty() && device_of(stack.back()) == device ? stack.back() : primary(device).handle;
}

bool Contexts::any_in_use(int device) const {
  return std::ranges::any_of(all_, [&](const Context& it) { return it.device == device && it.users > 0; });
}

void Contexts::follow_the_runtime(uint64_t thread, int device) {
  has_started = true;
  std::vector<Address>& stack = stacks_[thread];
  if (!stack.empty() && device_of(stack.back()) == device) return;
  Context& context = primary(device);
  context.users += int(!std::exchange(context.is_the_runtimes, true));
  (stack.empty() ? stack.emplace_back() : stack.back()) = context.handle;
}

}  // namespace warploom::runtime
