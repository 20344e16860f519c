// Why a value is there: the writes to an element, the reads that fed each, the writes that those saw, and so on back to
// the launch's inputs.
#pragma once

#include "app/debug/atlas.h"
#include "app/debug/ledger.h"

namespace warploom::debug {

// One element, up to one moment of the launch.
struct Question {
  uint64_t address = 0;
  uint64_t block = 0;  // that has it, if it is in shared memory
  uint64_t time = UINT64_MAX;
  std::optional<Element> as;  // the type that it was read as

  bool operator==(const Question&) const = default;
};

struct Writing;

struct History {
  enum class Start : uint8_t {
    written,     // see `writes`
    input,       // no thread had written it, so it was as the launch was given it
    unwritten,   // the same in shared memory, which is given nothing
    unseen,      // the same, unless another block of the cluster wrote it
    unexplored,  // ask `question` to go further
  };

  Question question;
  std::string element;
  Datum value;
  Start start = Start::unexplored;
  std::vector<Writing> writes;  // in order. Below the root, only those whose bytes were read
  uint64_t earlier_writes = 0;  // that there was no room for
};

struct Writing {
  std::string file;
  int line = 0;
  int round = 0;  // of the innermost loop; 0 outside all
  uint64_t block = 0;
  int thread = 0;
  int stop = -1;  // in the block's Walk
  Datum value;
  std::vector<History> from;
  bool has_unfollowed = false;  // more fed it, through a texture, a tensor core or a bulk copy
};

// Everything here throws InputError and Cancelled.
class Historian {
 public:
  Historian(Replay& replay, const Atlas& atlas) : replay_(replay), atlas_(atlas) {}

  // The tree is as deep as it can be with about `most_reads` in it.
  History ask(const Question& question, int most_depth, size_t most_reads);

 private:
  struct Found {
    Ledger::Write write;
    uint64_t block;
  };

  Object element_of(const Question& question) const;
  const Ledger& ledger_of(uint64_t block);
  void survey();
  std::optional<std::vector<uint64_t>> writers_of(const Question& question, const Object& element);
  Writing describe(const Ledger& ledger, const Ledger::Write& write, const Object& element);
  void list_all_writes(History& history);
  History::Start start_of(const History& history) const;
  void explore(History& history);

  Replay& replay_;
  const Atlas& atlas_;
  std::map<uint64_t, Ledger> ledgers_;  // by block
  // By allocation and then by word of four bytes: 0, one more than the only block that writes it, or kSeveral.
  std::optional<std::vector<std::vector<uint32_t>>> writers_;
  std::map<uint64_t, std::vector<uint64_t>> several_writers_;  // by address
  int reruns_left_ = 0;
  int64_t reads_left_ = 0;
};

}  // namespace warploom::debug
