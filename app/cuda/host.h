// The program that calls CUDA, as the runtime sees it. It may be another process, or part of this one.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/run/sources.h"
#include "sim/core/message.h"

namespace warploom::runtime {

using Address = uint64_t;  // in the program, or on the device

// Where in the user's sources a call was made.
struct Site {
  std::string file;  // empty if it is not known
  int line = 0;
  std::string_view text;

  // "add.cu:12"
  Message name() const {
    return file.empty() ? "slip.unknown_line"_id : Message("text.line_of_file"_id, {{"file", file}, {"line", line}});
  }
};

class Host {
 public:
  enum class Access : uint8_t { none, read, all };
  struct Shared {
    Address address = 0;         // for the program, and for kernels
    std::span<std::byte> bytes;  // for us
  };

  virtual ~Host() = default;

  // Both are false unless the program itself could use all the bytes in that way.
  virtual bool read(Address address, std::span<std::byte> into) const = 0;
  virtual bool write(Address address, std::span<const std::byte> bytes) = 0;

  // Zeros for managed or pinned memory, with nothing else within a page of them. Nothing if the program has no room.
  virtual std::optional<Shared> share(uint64_t bytes) = 0;
  virtual void unshare(const Shared& shared) = 0;

  // What a kernel printed.
  virtual void print(std::string_view text) = 0;

  // The rest only find mistakes and name things, so a host may leave them as they are.

  // Closes pages of shared memory to the program. If it touches one, explain_host_fault() should be called.
  virtual void protect(Address /*address*/, uint64_t /*bytes*/, Access /*left*/) {}
  // The size of the program's own allocation that starts here.
  virtual std::optional<uint64_t> size_on_the_heap(Address /*address*/) const { return std::nullopt; }

  // Of the call that is being served, and of the memory that it allocates.
  virtual Site site() { return {}; }
  virtual std::string buffer_name() { return "memory"; }
  // An argument of a copy or a fill as the source writes it, or nothing.
  virtual std::string_view argument_text(size_t /*index*/) { return ""; }

  // A source that the program compiles for itself, and for a script the line that makes the calls which follow.
  virtual void add_source(const std::string& /*path*/, const std::string& /*text*/) {}
  virtual void set_line(const std::string& /*path*/, int /*line*/, const std::string& /*assigned*/) {}
  // Python's libraries check every call and free all memory, so neither is the user's to get right.
  virtual bool is_a_script() const { return false; }

  virtual std::string name() const { return "program"; }
  virtual app::Sources sources() const { return {}; }
  // For a path as a compiler wrote it, if it is that of one of the user's own files.
  virtual std::optional<std::string> shown_name(const std::string& /*path*/) const { return std::nullopt; }
};

}  // namespace warploom::runtime
