// The running program, as the runtime sees it. It is a process of its own, so that whatever it does
// to itself, the simulator and the record survive. It is ended when this goes.
#pragma once

#include <optional>
#include <span>

#include "app/cuda/options.h"
#include "app/cuda/protocol.h"
#include "sim/os/descriptor.h"

namespace warploom::runtime {

using Address = uint64_t;  // in the program, or on the device

class Child {
 public:
  Child(const os::Path& executable, const Options& options);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Nothing once the program has ended. Throws Cancelled.
  std::optional<Request> next_request();
  void tell(const Order& order, std::string_view text = "");

  // Both are false unless the program itself could use all the bytes in that way.
  bool read(Address address, std::span<std::byte> into) const;
  bool write(Address address, std::span<const std::byte> bytes) const;

  // Ends it, if it has not ended, and returns its exit status.
  int finish();

  int shared_file() const { return shared_file_.get(); }

  std::string output;
  std::string errors;

 private:
  // Collects the program's output until the channel is ready. False if the program has ended instead.
  bool await(short event);
  void collect(os::Descriptor& pipe, std::string& text, int own_stream) const;
  bool has_ended(int wait_flags);
  bool transfer(Address address, std::span<std::byte> bytes, bool writes) const;

  const Options& options_;
  int id_ = -1;
  std::optional<int> status_;
  os::Descriptor channel_;
  os::Descriptor shared_file_;
  os::Descriptor output_pipe_;
  os::Descriptor error_pipe_;
};

}  // namespace warploom::runtime
