// The running program, as a host for the runtime. It is a process of its own, so that whatever it does
// to itself, the simulator and the record survive. It is ended when this goes.
#pragma once

#include "app/cuda/host.h"
#include "app/native/call_texts.h"
#include "sim/core/bytes.h"
#include "sim/os/guest.h"

namespace warploom::runtime {

class Child final : public Host {
 public:
  Child(const Built& built, const os::Path& executable, const os::Guest::Options& options)
      : built_(built), guest_(executable, options), sites_(built, executable), texts_(built) {}

  // Null once the program has ended. Throws Cancelled.
  const Request* next_request();
  void tell(const Order& order) { guest_.send(as_text(std::as_bytes(std::span(&order, 1)))); }
  // Ends it, if it has not ended.
  os::Guest::Ending finish() { return guest_.finish(); }

  bool read(Address address, std::span<std::byte> into) const override { return guest_.read(address, into); }
  bool write(Address address, std::span<const std::byte> bytes) override { return guest_.write(address, bytes); }
  std::optional<Shared> share(uint64_t bytes) override;
  void unshare(const Shared& shared) override;
  void print(std::string_view text) override;
  void protect(Address address, uint64_t bytes, Access left) override;
  std::optional<uint64_t> size_on_the_heap(Address address) const override;
  Site site() override { return is_a_script() ? lines_[request_.thread].site : sites_.of(request_.frames); }
  std::string buffer_name() override;
  void add_source(const std::string& path, const std::string& text) override;
  void set_line(const std::string& path, int line, const std::string& assigned) override;
  bool is_a_script() const override { return built_.is_a_script(); }
  std::string_view argument_text(size_t index) override { return texts_.argument(index); }
  std::string name() const override { return built_.name; }
  app::Sources sources() const override;
  std::optional<std::string> shown_name(const std::string& path) const override;

  Address heap_table = 0;

 private:
  struct ScriptLine {
    Site site;
    std::string assigned;  // the name that it gives a value to
  };

  std::optional<Address> find_room(uint64_t bytes);

  const Built& built_;
  os::Guest guest_;
  Sites sites_;
  CallTexts texts_;
  Request request_;
  std::map<uint64_t, ScriptLine> lines_;  // by thread
  std::map<Address, uint64_t> shared_;    // the size of each piece
  Address next_shared_ = kSharedStart;
};

}  // namespace warploom::runtime
