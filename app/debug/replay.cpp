#include "app/debug/replay.h"

#include "sim/launch/launch.h"
#include "sim/launch/preparation.h"

namespace warploom::debug {
namespace {

constexpr size_t kMostStops = 4'000'000;  // of one block

class WriteCounter final : public Observer {
 public:
  explicit WriteCounter(uint64_t& time) : time_(time) {}

  void block_starts(uint64_t /*block*/, size_t /*seat*/, Attention attention) override {
    attention.listen(Topic::accesses);
    attention.listen(Topic::asynchrony);
  }
  void accesses(const Access& access) override {
    time_ += uint64_t(access.site->kind != ptx::MemoryUse::Kind::load && access.area.space != ptx::Space::local);
  }
  void starts(const AsyncOperation& /*operation*/) override { ++time_; }

 private:
  uint64_t& time_;
};

// Ends the launch as one block starts, and notes the last start before which no block was resident.
class Skipper final : public Observer {
 public:
  Skipper(const LaunchShape& shape, uint64_t turn) : shape_(shape), turn_(turn) {}

  void block_starts(uint64_t block, size_t /*seat*/, Attention /*attention*/) override {
    if (resident_++ == 0) quiet_turn = shape_.turn_of(block);
    has_arrived = shape_.turn_of(block) == turn_;
    if (has_arrived) throw Enough();
  }
  void block_ends() override { --resident_; }

  uint64_t quiet_turn = 0;
  bool has_arrived = false;

 private:
  const LaunchShape& shape_;
  uint64_t turn_;
  int resident_ = 0;
};

// Keeps a LiveBlock for each block that is wanted, and shows it to the visitor.
class Guide final : public Observer {
 public:
  Guide(const Replay& replay, uint64_t first, uint64_t end, Visitor& visitor)
      : replay_(replay), first_(first), end_(end), left_(end - first), visitor_(visitor) {}

  void block_starts(uint64_t block, size_t seat, Attention attention) override {
    seats_ = std::max(seats_, seat + 1);
    std::optional<LiveBlock>& live = blocks_.take(seat);
    const LaunchShape& shape = replay_.shape();
    if (shape.turn_of(block) < first_ || shape.turn_of(block) >= end_) return;
    live.emplace(replay_.listing(), shape, block);
    attention.listen(Topic::accesses);
    attention.listen(Topic::asynchrony);
    for (int warp = 0; warp < shape.warps_per_block(); ++warp) attention.follow(warp);
  }
  void block_resumes(uint64_t /*block*/, size_t seat) override { blocks_.take(seat); }

  void block_ends() override {
    if (!*blocks_) return;
    LiveBlock ended = *std::exchange(*blocks_, std::nullopt);
    visitor_.leaves(ended);
    if (--left_ == 0) throw Enough();
  }

  void before(const Execution& execution) override {
    Walk& walk = live().walker.walk();
    const size_t known = walk.stops.size();
    walk.is_whole = known < kMostStops && walk.rounds.size() < kMostStops;
    if (!walk.is_whole) throw Enough();
    live().before(execution);
    for (size_t stop = known; stop < walk.stops.size(); ++stop) visitor_.stops(live(), int(stop));
    visitor_.before(live(), execution);
  }
  void after(const Execution& execution) override {
    visitor_.after(live(), execution);
    live().after(execution);
  }
  void wait_ends(const Execution& execution) override {
    visitor_.wait_ends(live(), execution);
    live().remember(execution);
  }
  void accesses(const Access& access) override {
    visitor_.accesses(live(), access);
    live().accesses(access);
  }
  void strays(int warp, int lane, Place place) override { visitor_.strays(live(), warp, lane, place); }
  void starts(const AsyncOperation& operation) override {
    if (operation.kind == AsyncKind::copy || !*blocks_) return;  // it has made its accesses
    visitor_.copies_in_bulk(live(), operation);
    for (const Piece& piece : operation.writes) live().writes(piece);
  }

  void leave_the_rest() try {
    for (size_t seat = 0; seat < seats_; ++seat) {
      if (blocks_.at(seat)) visitor_.leaves(*blocks_.at(seat));
    }
  } catch (const Enough&) {
    return;
  }

 private:
  LiveBlock& live() const { return **blocks_; }

  const Replay& replay_;
  uint64_t first_;
  uint64_t end_;
  uint64_t left_;
  Visitor& visitor_;
  BySeat<std::optional<LiveBlock>> blocks_;
  size_t seats_ = 0;
};

}  // namespace

Replay::Replay(std::shared_ptr<const Listing> listing, const app::Job& job, Profile gpu, uint64_t instruction_budget)
    : listing_(std::move(listing)),
      inputs_(app::bind(job, listing_->code())),
      gpu_(std::move(gpu)),
      instruction_budget_(instruction_budget) {
  inputs_.shape = listing_->kernel().with_own_cluster(inputs_.shape);
  start_afresh();
  variables_ = placed_->device.load(listing_->module());
  for (size_t i = 0; i < inputs_.buffers.size(); ++i) {
    const auto& all = device().allocations();
    const auto holds_it = [&](const Allocation& it) { return it.bytes().data() == placed_->bytes_of(i).data(); };
    const auto found = std::ranges::find_if(all, holds_it);
    buffers_.push_back(found == all.end() ? 0 : found->address);
  }
}

uint64_t Replay::address_of_variable(int variable) const {
  const ptx::Space space = listing_->module().variables[variable].space;
  if (space == ptx::Space::global || space == ptx::Space::constant) return variables_[variable];
  const uint64_t offset = listing_->kernel().preparation().program.variable_offsets[variable];
  return space == ptx::Space::shared && offset != 0 ? kSharedWindow + offset : 0;
}

void Replay::start_afresh() {
  journal_.reset();
  placed_.emplace(inputs_, &listing_->module());
  placed_->device.load(listing_->module());
  turn_ = turn_asked_for_ = time_at_turn_ = 0;
  is_lost_ = false;
}

void Replay::run(Observer& observer, Journal* journal) try {
  WriteCounter counter(time_ = time_at_turn_);
  launch::simulate(listing_->kernel(), placed_->launch, placed_->device, gpu_,
                   {.timing = launch::Timing::off,
                    .checks = false,
                    .instruction_budget = instruction_budget_,
                    .journal = journal,
                    .progress = progress,
                    .onlookers = {&counter, &observer},
                    .first_turn = turn_});
} catch (const Enough&) {
  return;
}

// Returns the turn that would have served, if other blocks were still resident at this one.
uint64_t Replay::skip_to(uint64_t turn) {
  if (turn == turn_) return turn;
  Skipper skipper(shape(), turn);
  is_lost_ = true;
  run(skipper, nullptr);
  if (!skipper.has_arrived)
    refuse("debug.never_starts"_id, {{"block", shape().grid.name_of(shape().block_in_turn(turn))}});
  is_lost_ = skipper.quiet_turn != turn;
  turn_ = turn;
  time_at_turn_ = time_;
  return skipper.quiet_turn;
}

void Replay::go_to(uint64_t turn) {
  // The journal cannot take back a malloc.
  const bool allocates = listing_->kernel().preparation().program.allocates;
  if (journal_) journal_->undo();
  journal_.reset();
  if (is_lost_ || allocates || turn < turn_) start_afresh();
  if (turn != turn_asked_for_ && !allocates) {
    const uint64_t quiet_turn = skip_to(turn);
    if (is_lost_) {
      start_afresh();
      skip_to(quiet_turn);
    }
    turn_asked_for_ = turn;
  }
  journal_.emplace(device());
}

void Replay::visit(uint64_t first, uint64_t end, Visitor& visitor) {
  go_to(first);
  Guide guide(*this, first, end, visitor);
  run(guide, &*journal_);
  guide.leave_the_rest();
}

void Replay::observe(Observer& observer) {
  go_to(0);
  run(observer, &*journal_);
}

}  // namespace warploom::debug
