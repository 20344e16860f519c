// Runs a draft in the simulator, with no timing, to see what it touches and what goes wrong.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "app/guess/draft.h"
#include "app/run/code.h"
#include "sim/device/profile.h"

namespace warploom::app {

// A draft, with the buffers whose sizes are left to what the kernel touches.
struct Proposal {
  Draft draft;
  std::set<std::string> open_sizes;
  std::set<std::string> open_starts;  // of those, the ones that may also reach before their pointer
};

struct Tried {
  struct Reach {
    int64_t first = 0;  // in bytes from the pointer, and never above 0
    int64_t end = 0;
  };

  bool is_too_large = false;  // to try, so that nothing else is known
  bool is_idle = true;        // it changed no memory, and printed nothing
  int errors = 0;             // other than the next two
  int unwritten_reads = 0;
  int global_races = 0;
  int not_finite = 0;  // buffers that it left with such a number
  std::set<std::string> changed;
  double gaps = 0;           // the share of what lies between its stores that it did not write, summed over buffers
  double unused_shared = 0;  // the same for arrays in shared memory
  std::map<std::string, Reach> reaches;
  int64_t dynamic_shared_bytes = 0;
};

// The bytes of one element of a buffer, be it a number or a struct.
int64_t unit_of(const Draft::Argument& buffer);

class Tryout {
 public:
  // Compiles the draft's kernel. Throws InputError.
  Tryout(const Draft& draft, FileReader read, const gpu::Compiler& compiler, Profile gpu, Progress* progress);

  const Code& code() const { return *code_; }
  const Sources& sources() const { return sources_; }
  bool has_time_left() const;

  // Open buffers grow until the kernel stays inside them. A launch that is refused counts as an error.
  Tried run(Proposal proposal);

 private:
  struct Room {
    int64_t before = 0;  // in bytes
    int64_t after = 0;
  };

  Job job_for(const Draft& draft) const;
  void make_room(Proposal& proposal);
  Tried attempt(const Proposal& proposal);

  FileReader read_;
  Profile gpu_;
  Progress* progress_;
  std::shared_ptr<const Code> code_;
  Sources sources_;
  std::map<std::string, Room> rooms_;
  std::vector<Region> regions_;
  uint64_t work_ = 0;  // in warp instructions
};

}  // namespace warploom::app
