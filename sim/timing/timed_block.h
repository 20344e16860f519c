// A block as the timing model replays it, and the account that is kept of each warp's cycles.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/timing/activity.h"
#include "sim/timing/itinerary.h"
#include "sim/timing/resources.h"
#include "sim/timing/steps.h"
#include "sim/timing/timeline.h"

namespace warploom::timing {

class Sm;
struct TimedBlock;

// The soonest that a warp can go on, and what it is waiting for until then.
struct Wait {
  Cycle until = 0;
  int32_t instruction = 0;
  Stall stall = Stall::result;
  Awaited awaited = Awaited::nothing;  // these three as in a Span
  uint8_t barrier = 0;
  uint8_t ended_by = 0;

  void extend(const Wait& other) {
    if (other.until > until) *this = other;
  }
};

// Every cycle of one warp, for a block whose detail was asked for.
struct WarpLog {
  struct Issue {
    int32_t instruction;
    uint32_t cycle;
  };
  std::vector<Span> spans;
  std::vector<Issue> issues;
  std::vector<Issue> completions;  // of its asynchronous operations
  size_t room = 0;

  void add(Cycle start, Cycle end, Stall stall, int32_t instruction, const Wait& wait);
  void completes(int32_t instruction, Cycle when);
  // Gives the warp's events and operations their cycles, and the warp its spans.
  void fill(BlockDetail& block, int warp) const;
};

// How far a warp has come through its cues.
struct Agenda {
  uint32_t passes = 0;  // cued instructions issued
  uint32_t cue = 0;
  uint32_t transfer = 0;
  Gate* gate = nullptr;  // where it sleeps, if it does
  TimedWarp* next_sleeper = nullptr;
  Wait interrupted;
};

// When a warp's asynchronous work will be complete: all of each sort so far, and as it stood at each commit.
struct Underway {
  Cycle copies = 0;
  Cycle bulk = 0;
  int copy_counter = -1;  // the scoreboard counter that ptxas gave its groups
  int bulk_counter = -1;
  std::vector<Cycle> copy_groups;
  std::vector<Cycle> bulk_groups;
  std::vector<Cycle> product_groups;
};

struct TimedWarp {
  static constexpr int kNoCounter = 7;

  TimedWarp(WarpActivity&& done, std::shared_ptr<const Itinerary> route, const Steps& steps);

  // The next request that the step's PTX instruction made; null if there are no more.
  const Request* take_request(const Step& step);
  std::span<const Line> lines_of(const Request& request) const {
    return std::span(activity.lines).subspan(request.first_line, request.line_count);
  }
  // The step's result will be there then, and its operands will have been read.
  void expect(const Step& step, Cycle result, Cycle operands) {
    if (step.result_counter != kNoCounter) counters[step.result_counter].extend({result, step.origin, step.wait});
    if (step.operand_counter != kNoCounter) counters[step.operand_counter].extend({operands, step.origin, step.wait});
  }
  void count_queued(const Step& step, int change) {
    for (const int counter : {step.result_counter, step.operand_counter})
      queued_for[counter] = int8_t(queued_for[counter] + change);
    queued += change;
  }

  int32_t step = 0;
  const Leg* leg = nullptr;
  Wait wait;
  Cycle accounted = 0;     // its cycles before this one are in the books
  Cycle drained = 0;       // when its last request leaves the SM
  Cycle answered = 0;      // when its last request has its result
  int32_t last_asker = 0;  // the instruction that made that request
  std::array<Wait, 8> counters{};
  std::array<int8_t, 8> queued_for{};  // by counter: its instructions that are still in their scheduler's queue
  int queued = 0;                      // all of those
  bool is_held = false;                // its next instruction needs one of them
  bool has_ended = false;
  TimedBlock* block = nullptr;
  WarpLog* log = nullptr;
  WarpRun run;
  std::shared_ptr<const Itinerary> itinerary;
  WarpActivity activity;
  std::vector<Reading> readings;       // of a clock
  std::vector<int32_t> first_request;  // by queue
  std::vector<int32_t> next_request;   // by request
  Agenda agenda;
  Underway underway;
};

struct TimedBlock {
  uint64_t number = 0;
  std::vector<TimedWarp> warps;
  std::shared_ptr<Gates> gates;
  Sm* sm = nullptr;
  uint64_t work = 0;  // in PTX instructions
  int running = 0;
  Cycle end = 0;
};

}  // namespace warploom::timing
