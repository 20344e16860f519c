// The memory that a program has asked for, by kind, and what is known of its history.
#pragma once

#include <deque>
#include <set>

#include "app/cuda/host.h"
#include "sim/device/journal.h"
#include "sim/trace/finding.h"

namespace warploom::runtime {

inline constexpr uint64_t kPageBytes = 4096;

// It is a mistake if the bytes turn out to be parts of larger numbers.
struct DoubtfulFill {
  Site site;
  int value = 0;
  Extent bytes;
  std::optional<Element> element;  // whose sizeof the call has
};

struct Buffer {
  enum class Kind : uint8_t {
    device,
    array,
    variable,
    managed,     // this and the next are mapped by the program and by us
    pinned,      //
    registered,  // the program's own; we keep a copy for kernels
  };

  Kind kind = Kind::device;
  std::string name;
  uint64_t bytes = 0;
  Site site;
  Address address = 0;
  int device = 0;            // that was current when it was made
  Region* region = nullptr;  // as kernels' findings describe it
  bool is_a_symbol = false;  // so it is never freed
  std::optional<Site> freed_at;
  Texture shape;  // of an array
  Pages copy;     // of registered memory

  std::optional<Element> element;  // of each number in it, as the last kernel's parameter had it
  int element_bytes = 0;           // as the last kernel's parameter had it; 0 if that was not a number or a vector
  std::optional<std::vector<int64_t>> array_shape;  // if Python has described it; empty unless the array fills it
  Extent filled;                                    // by anything at all, for memory that the host cannot write unseen
  Extent written_by_kernels;
  std::optional<ByteSet>* written = nullptr;  // its allocation's, if checks follow each byte
  uint64_t written_up_to = 0;                 // when that was last looked at
  std::optional<Finding> short_copy;          // stands unless more of it is read later
  std::optional<DoubtfulFill> doubtful_fill;
  std::optional<Site> last_upload;
  std::optional<std::pair<uint64_t, int>> wholly_set;  // when cudaMemset last filled all of it, and with what

  bool is_shared() const { return kind == Kind::managed || kind == Kind::pinned; }
  bool is_on_the_device() const { return kind <= Kind::variable; }
  bool holds(Address at) const { return at - address < bytes; }
  const ByteSet* written_bytes() const { return written != nullptr && *written ? &**written : nullptr; }
  Message place_of(Address at) const;  // "d_a[3]", or "byte 12 of d_a"
};

class Memory {
 public:
  Memory(Host& host, Device& device, bool follows_bytes)
      : host_(host), device_(device), follows_bytes_(follows_bytes) {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  // A variable or registered memory comes with its address.
  Buffer& add(Buffer buffer);
  // The last few that were freed stay known, so that a use of them can be named.
  void free(Buffer& buffer, const Site& site);

  // The buffer that an address is in, or has strayed from. Null for the host's own memory.
  Buffer* find(Address address);
  // Null unless the address is in what a kernel got from malloc.
  const Allocation* on_the_kernels_heap(Address address) const;
  std::map<Address, Buffer>& buffers() { return buffers_; }
  const std::set<Address>& registered() const { return registered_; }
  std::span<std::byte> bytes_of(const Buffer& buffer) const { return device_.near(buffer.address)->bytes(); }
  uint64_t device_bytes(int device) { return device_bytes_[device]; }
  uint64_t all_bytes() const { return all_bytes_; }
  uint64_t changes() const { return changes_; }  // how often a buffer has been added or freed

  // As the program's own code would, but past any guard. False where that would crash.
  bool read(Address address, std::span<std::byte> into);
  bool write(Address address, std::span<const std::byte> bytes);

 private:
  void lend(Buffer& buffer, const Region& region);
  std::byte* shared_at(Address address, uint64_t bytes);
  void forget(Address address);

  Host& host_;
  Device& device_;
  bool follows_bytes_;
  std::map<Address, Buffer> buffers_;
  std::set<Address> registered_;
  std::deque<Address> freed_;
  std::map<int, uint64_t> device_bytes_;
  uint64_t all_bytes_ = 0;
  uint64_t changes_ = 0;
};

}  // namespace warploom::runtime
