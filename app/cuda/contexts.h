// The driver's contexts. Here one only says which device a thread's calls go to: those of a device share its memory.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "app/cuda/host.h"

namespace warploom::runtime {

struct Context {
  Address handle = 0;
  int device = 0;
  unsigned flags = 0;
  int users = 0;  // none once it has been destroyed
  bool is_primary = false;
  bool is_the_runtimes = false;  // the runtime API counts among its users
};

class Contexts {
 public:
  explicit Contexts(int devices);

  // The one that the runtime API uses.
  Context& primary(int device) { return all_[device]; }
  Context& add(int device, unsigned flags);
  // Throws Failure unless it is in use.
  Context& at(Address handle);
  // Of one that has been destroyed too. Throws Failure.
  int device_of(Address handle) const;
  bool any_in_use(int device) const;

  // The last is the thread's current one.
  std::vector<Address>& stack_of(uint64_t thread) { return stacks_[thread]; }
  // The thread's current one if that is the device's, and otherwise the primary one.
  Address handle_on(int device, uint64_t thread);
  // A call of the runtime API starts the driver, and gives its thread a context.
  void follow_the_runtime(uint64_t thread, int device);

  bool has_started = false;  // by cuInit

 private:
  std::deque<Context> all_;
  std::map<uint64_t, std::vector<Address>> stacks_;
};

}  // namespace warploom::runtime
