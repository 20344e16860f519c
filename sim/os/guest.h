// A program that we run and serve. It has a channel to us, it can share memory with us, and we can reach
// all the rest of its memory. It is ended when this goes.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/core/progress.h"
#include "sim/os/files.h"

namespace warploom::os {

enum class Streams : uint8_t {
  captured,  // it has no input, and we keep its output
  shared,    // it uses our own
  copied,    // it uses our own, and we keep its output too
};

class Guest {
 public:
  // 0 for none.
  struct Limits {
    uint64_t cpu_seconds = 0;
    uint64_t memory_bytes = 0;
  };
  struct Options {
    std::vector<std::string> arguments;
    Path folder;  // to run in; empty for ours
    Streams streams = Streams::captured;
    int channel = 0;  // the numbers by which it knows the two files that it inherits
    int shared_file = 0;
    uint64_t shared_bytes = 0;
    const Progress* progress = nullptr;
    Limits limits;
  };
  struct Ending {
    int status = 0;  // 128 plus the signal, if one ended it
    bool ran_out_of_time = false;
    std::string output;  // the start of each
    std::string errors;
  };

  // Throws InputError.
  Guest(const Path& executable, const Options& options);
  Guest(const Guest&) = delete;
  Guest& operator=(const Guest&) = delete;
  ~Guest();

  // False once it has ended. Both throw Cancelled.
  bool receive(std::span<std::byte> into);
  bool send(std::string_view bytes);

  // Both are false unless the program itself could use all the bytes in that way.
  bool read(uint64_t address, std::span<std::byte> into) const;
  bool write(uint64_t address, std::span<const std::byte> bytes) const;

  // Our view of part of the shared file, which starts a page. Empty if there is no room.
  std::span<std::byte> map(uint64_t offset, uint64_t bytes) const;
  // The contents are lost.
  void unmap(uint64_t offset, std::span<std::byte> view) const;

  // Ends it, if it has not ended.
  Ending finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warploom::os
