#include "app/guess/tryout.h"

#include <algorithm>
#include <cmath>

#include "sim/launch/launch.h"
#include "sim/trace/observer.h"

namespace warploom::app {
namespace {

// Work is counted in warp instructions, and not in time, so that every machine makes the same guess.
constexpr uint64_t kMostWorkOfOneTry = 1'500'000;
constexpr uint64_t kMostWorkOfAllTries = 8'000'000;
constexpr uint64_t kWorkOfSettingUp = 40'000;
constexpr uint64_t kMostThreadsTried = 1 << 18;
constexpr int64_t kMostBytesTried = 32 << 20;
constexpr int64_t kFirstRoom = 16 << 10;
constexpr int64_t kMostRoomBefore = 64 << 10;
constexpr int64_t kSharedBytesTried = 32 << 10;
constexpr int64_t kWidestAccess = 32;
constexpr int kMostStrays = 20'000;

struct TooMuchWork {};
struct Outgrown {
  std::string buffer;
  int64_t offset;
};
struct TooManyStrays {};

// Notes which bytes of each region are used.
class Surveyor : public Observer {
 public:
  struct Survey {
    int64_t first = INT64_MAX;
    int64_t end = 0;
    std::vector<bool> stored;  // by byte
  };

  Surveyor(const Kernel& kernel, const std::vector<Region>& regions, const Proposal& proposal, uint64_t& work)
      : kernel_(kernel), regions_(regions), proposal_(proposal), work_(work), most_work_(work + kMostWorkOfOneTry) {}

  void block_starts(uint64_t /*block*/, size_t /*seat*/, Attention attention) override {
    attention.listen(Topic::segments);
    attention.listen(Topic::accesses);
  }

  void segment_starts(int /*warp*/, int segment, LaneMask /*lanes*/) override {
    work_ += kernel_.flow.segments[segment].end - kernel_.flow.segments[segment].first;
    if (work_ > most_work_) throw TooMuchWork();
  }

  void accesses(const Access& access) override {
    if (access.area.space == ptx::Space::local) return;
    Survey& survey = surveys[access.area.region];
    survey.first = std::min(survey.first, access.first());
    survey.end = std::max(survey.end, access.end());
    if (access.site->kind == ptx::MemoryUse::Kind::load) return;
    survey.stored.resize(survey.end);
    for (const int lane : LanesOf(access.lanes))
      std::fill_n(survey.stored.begin() + access.offset(lane), access.site->bytes, true);
  }

  void strays(int /*warp*/, int /*lane*/, Place place) override {
    if (++strays_ > kMostStrays) throw TooManyStrays();
    if (size_t(place.region) >= regions_.size()) return;
    const std::string& name = regions_[place.region].name;
    const int64_t offset = place.offset;
    const bool is_outside =
        offset < 0 || offset + kWidestAccess > int64_t(regions_[place.region].bytes);  // or misaligned
    const bool can_grow = offset < 0 ? proposal_.open_starts.contains(name) && -offset < kMostRoomBefore
                                     : proposal_.open_sizes.contains(name) && offset < kMostBytesTried;
    if (is_outside && can_grow) throw Outgrown{name, offset};
  }

  std::map<int, Survey> surveys;  // by region

 private:
  const Kernel& kernel_;
  const std::vector<Region>& regions_;
  const Proposal& proposal_;
  uint64_t& work_;
  uint64_t most_work_;
  int strays_ = 0;
};

void note_findings(const Trace& trace, Tried& tried) {
  for (const Finding& it : trace.findings) {
    if (it.severity != Severity::error) continue;
    const auto region = std::ranges::find(trace.regions, it.buffer.value_or(""), &Region::name);
    const bool is_global = region != trace.regions.end() && region->space == ptx::Space::global;
    tried.global_races += int(it.kind == FindingKind::race && is_global);
    tried.unwritten_reads += int(it.kind == FindingKind::uninitialized);
    tried.errors += int(it.kind != FindingKind::race && it.kind != FindingKind::uninitialized);
  }
}

void note_survey(const Region& region, const Surveyor::Survey& survey, bool is_dynamic, Tried& tried) {
  const auto stored = double(std::ranges::count(survey.stored, true));
  if (is_dynamic) {
    tried.dynamic_shared_bytes = survey.end;
  } else if (region.space == ptx::Space::shared) {
    tried.unused_shared += 1 - stored / double(region.bytes);
  } else if (stored > 0) {
    tried.gaps += 1 - stored / double(survey.end - survey.first);
  }
}

}  // namespace

int64_t unit_of(const Draft::Argument& buffer) {
  int64_t bytes = 0;
  int64_t alignment = 1;
  for (const Draft::Argument& it : buffer.fields) {
    alignment = std::max<int64_t>(alignment, bytes_of(it.element));
    bytes = round_up(bytes, bytes_of(it.element)) + int64_t{it.repeat} * bytes_of(it.element);
  }
  return buffer.fields.empty() ? bytes_of(buffer.element) : round_up(bytes, alignment);
}

Tryout::Tryout(const Draft& draft, FileReader read, const gpu::Compiler& compiler, Profile gpu, Progress* progress)
    : read_(std::move(read)), gpu_(std::move(gpu)), progress_(progress) {
  const Job job = job_for(draft);
  sources_ = sources_of(job);
  code_ = compile(job, gpu_.architecture, compiler, progress);
}

bool Tryout::has_time_left() const { return work_ < kMostWorkOfAllTries; }

Job Tryout::job_for(const Draft& draft) const {
  const std::shared_ptr<const Scenario> scenario = parse_scenario("", draft.to_toml(), read_);
  return make_job(*scenario, scenario->main, scenario->settings_with({}), false, {});
}

void Tryout::make_room(Proposal& proposal) {
  for (Draft::Argument* it : proposal.draft.inputs()) {
    if (!proposal.open_sizes.contains(it->name)) continue;
    const Room& room = rooms_.try_emplace(it->name, Room{0, kFirstRoom}).first->second;
    it->size = std::to_string(divide_up(room.before + room.after, unit_of(*it)));
    it->offset = room.before > 0 ? std::to_string(room.before) : "";
  }
  if (proposal.draft.guessed.contains("shared_bytes")) proposal.draft.shared_bytes = std::to_string(kSharedBytesTried);
}

Tried Tryout::attempt(const Proposal& proposal) {
  const Job job = job_for(proposal.draft);
  uint64_t bytes = 0;
  for (const Buffer& buffer : job.buffers) bytes += buffer.bytes();
  if (job.shape.grid.volume() * job.shape.block.volume() > kMostThreadsTried || bytes > 2 * kMostBytesTried)
    throw TooMuchWork();
  work_ += kWorkOfSettingUp + bytes / 16;

  const Inputs inputs = bind(job, *code_);
  const PreparedKernel& kernel = *code_->threads;
  const auto simulate = [&](PlacedInputs& placed, launch::Options options) {
    options.timing = launch::Timing::off;
    return launch::simulate(kernel, placed.launch, placed.device, gpu_, options);
  };
  // A stray access names its region by number, and only a trace has the names.
  if (regions_.empty()) {
    PlacedInputs placed(inputs, kernel.module.get());
    regions_ = simulate(placed, {.checks = false, .instruction_budget = 1}).regions;
  }
  for (Region& region : regions_) {
    const auto buffer = std::ranges::find(job.buffers, region.name, &Buffer::name);
    if (buffer != job.buffers.end()) region.bytes = buffer->bytes();
  }
  PlacedInputs placed(inputs, kernel.module.get());
  const std::vector<BufferSummary> before = placed.summaries();
  Surveyor surveyor(kernel, regions_, proposal, work_);
  const Trace trace = simulate(placed, {.instruction_budget = 2 * kMostWorkOfOneTry, .onlookers = {&surveyor}});

  Tried tried;
  note_findings(trace, tried);
  const std::vector<BufferSummary> after = placed.summaries();
  for (size_t i = 0; i < after.size(); ++i) {
    if (after[i].crc32 != before[i].crc32) tried.changed.insert(after[i].name);
    tried.not_finite += int(!std::isfinite(after[i].sum));
  }
  tried.is_idle = tried.changed.empty() && trace.printed.empty();
  for (const auto& [number, survey] : surveyor.surveys) {
    const Region& region = trace.regions[number];
    const bool is_last_shared = region.space == ptx::Space::shared && (number + 1 == std::ssize(trace.regions) ||
                                                                       trace.regions[number + 1].space != region.space);
    note_survey(region, survey, is_last_shared, tried);
    if (!rooms_.contains(region.name) || region.space != ptx::Space::global) continue;
    const int64_t start = rooms_[region.name].before;
    tried.reaches[region.name] = {std::min<int64_t>(survey.first - start, 0), survey.end - start};
  }
  return tried;
}

Tried Tryout::run(Proposal proposal) {
  while (true) {
    if (progress_ != nullptr) progress_->stop_if_cancelled();
    try {
      make_room(proposal);
      return attempt(proposal);
    } catch (const Outgrown& it) {
      Room& room = rooms_[it.buffer];
      if (it.offset < 0) room.before = round_up(2 * (room.before - it.offset), 256);
      if (it.offset >= 0)
        room.after = std::max({std::min(8 * room.after, kMostBytesTried / 8), 2 * room.after, 2 * it.offset});
      if (room.before > 4 * kMostRoomBefore) proposal.open_starts.erase(it.buffer);
    } catch (const TooMuchWork&) {
      rooms_.clear();
      return {.is_too_large = true};
    } catch (const TooManyStrays&) {
      return {.is_idle = false, .errors = kMostStrays};
    } catch (const InputError&) {
      return {.errors = kMostStrays};
    }
  }
}

}  // namespace warploom::app
