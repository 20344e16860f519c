#include "sim/checks/race_reports.h"

namespace warploom::checks {
namespace {

// Of one pair of instructions. If none of so many reads was used, the rest are taken to be alike.
constexpr int kMostLateWrites = 1 << 16;
constexpr int kWidestAccess = 32;

// True if the store leaves its bytes as memory, or an earlier lane of the same store, has them.
bool changes_nothing(const Access& access, int lane) {
  if (access.stored == nullptr) return false;
  const int bytes = access.site->bytes;
  const std::byte* before = access.at(lane);
  for (const int earlier : LanesOf(access.lanes & lanes_below(lane))) {
    if (access.offset(earlier) == access.offset(lane)) before = access.stored + earlier * bytes;
  }
  return std::memcmp(before, access.stored + lane * bytes, bytes) == 0;
}

// Triton's compiler alone decides what goes there, and in a reduction it has many threads store the same value.
constexpr std::string_view kTritonsSharedMemory = "global_smem";

bool is_plain_read_of_atomic(const Party& a, const Party& b) {
  return a.writes != b.writes && (a.writes ? a : b).is_strong;
}

Severity severity_of(const Party& a, const Party& b, bool is_harmless) {
  return is_harmless || is_plain_read_of_atomic(a, b) ? Severity::warning : Severity::error;
}

uint64_t key_of(const Access& access, int lane, const Watch& watch) {
  return Foresight::key_of({access.offset(lane), access.area.region}, access.area.space == ptx::Space::shared
                                                                          ? std::optional(watch.owner_of(access.area))
                                                                          : std::nullopt);
}

}  // namespace

uint64_t Foresight::key_of(Place place, std::optional<uint64_t> block) {
  const uint64_t span = place.offset / kWidestAccess;
  return block ? uint64_t{1} << 63 | *block << 24 | uint64_t(place.region) << 16 | span
               : uint64_t(place.region) << 40 | span;
}

void Foresight::add(uint64_t key, const LateWrite& write) {
  int& count = counts_[{write.writer.who.instruction, write.reader}];
  if (count == kMostLateWrites) return;
  std::vector<LateWrite>& known = writes_[key];
  if (!known.empty() && known.back() == write) return;
  known.push_back(write);
  ++count;
}

void Foresight::take_open(const Foresight& other, const Kernel& kernel, Findings& findings) {
  for (const auto& [key, writes] : other.writes_) {
    for (const LateWrite& write : writes) {
      const int writer = write.writer.who.instruction;
      if (findings.find(FindingKind::race, Severity::error, kernel.module->file_of(writer),
                        kernel.instruction(writer).source.line) == nullptr)
        writes_[key].push_back(write);
    }
  }
}

std::span<const LateWrite> Foresight::at(uint64_t key) const {
  const auto found = writes_.find(key);
  return found == writes_.end() ? std::span<const LateWrite>() : found->second;
}

RaceReports::Reach RaceReports::reach_between(const Culprit& a, const Culprit& b) const {
  if (a.block == b.block) return a.thread / kWarpSize == b.thread / kWarpSize ? Reach::warp : Reach::block;
  return watch_.shape.peer_of(a.block, 0) == watch_.shape.peer_of(b.block, 0) ? Reach::cluster : Reach::grid;
}

void RaceReports::describe(Finding& finding, Place place, const Party& later, const Party& earlier,
                           bool is_harmless) const {
  const Reporter& reporter = watch_.reporter;
  const auto verb = [](const Party& it) { return it.writes ? "kernel.writes"_id : "kernel.reads"_id; };
  MessageId cure =
      later.who.thread / kWarpSize == earlier.who.thread / kWarpSize ? "race.in_one_warp"_id : "race.in_one_block"_id;
  if (reach_between(later.who, earlier.who) == Reach::block && watch_.survey.has_mbarriers)
    cure = "race.among_mbarriers"_id;
  if (reporter.share_a_line(earlier.who.instruction, later.who.instruction)) cure = "race.on_one_line"_id;
  if (later.writes && earlier.writes) cure = "race.two_writes"_id;
  if (later.writes && earlier.writes && later.is_strong != earlier.is_strong) cure = "race.store_and_atomic"_id;
  if (later.who.block != earlier.who.block)
    cure = later.writes && earlier.writes && later.is_strong != earlier.is_strong
               ? "race.store_and_atomics_of_others"_id
               : "race.between_blocks"_id;
  if (reach_between(later.who, earlier.who) == Reach::cluster) cure = "race.in_one_cluster"_id;
  if (is_harmless) cure = "race.same_value"_id;
  if (is_plain_read_of_atomic(later, earlier)) cure = "race.plain_read"_id;
  watch_.describe(finding, later.who, place,
                  {"race.unordered"_id,
                   {{"verb", verb(later)},
                    {"other", reporter.thread_name(earlier.who)},
                    {"other_verb", verb(earlier)},
                    {"place", reporter.line_name(earlier.who.instruction, later.who.instruction)},
                    {"cure", cure}}});
}

void RaceReports::note_reach(const Culprit& a, const Culprit& b) {
  reach_.resize(watch_.kernel.module->instructions.size());
  const Reach reach = reach_between(a, b);
  for (const int instruction : {a.instruction, b.instruction})
    reach_[instruction] = std::max(reach_[instruction], reach);
}

void RaceReports::read_after_write(const Access& read, int lane, uint32_t bytes, const Party& writer) {
  const Party reader{watch_.culprit(read, lane), false, read.site->is_strong};
  const Place place{read.offset(lane), read.area.region};
  note_reach(reader.who, writer.who);
  watch_.doubt(FindingKind::race, severity_of(reader, writer, false), reader.who, bytes,
               [=, this](Finding& finding) { describe(finding, place, reader, writer, false); });
}

void RaceReports::write_after(const Access& write, int lane, const Party& earlier, uint32_t barriers) {
  const Party writer{watch_.culprit(write, lane), true, write.site->is_strong};
  // A store that happens to give what is there would still wipe out what the atomics of a real run had added.
  const bool is_harmless = !(earlier.writes && earlier.is_strong) && changes_nothing(write, lane);
  if (is_harmless && watch_.regions[write.area.region].name == kTritonsSharedMemory) return;
  const Severity severity = severity_of(writer, earlier, is_harmless);
  note_reach(writer.who, earlier.who);
  if (earlier.writes || (!plan_.can_run_again && !foresees())) {
    return watch_.reporter.report(FindingKind::race, severity, writer.who, [&](Finding& finding) {
      describe(finding, {write.offset(lane), write.area.region}, writer, earlier, is_harmless);
    });
  }
  watch_.doubts.count({FindingKind::race, severity, writer.who.instruction});
  if (!foresees())
    late_writes_.add(key_of(write, lane, watch_), {writer, barriers, earlier.who.instruction, severity, is_harmless,
                                                   write.offset(lane), write.site->bytes});
}

void RaceReports::check_foreseen(const Access& read, int lane, uint32_t barriers, std::optional<Culprit> last_writer) {
  const Party reader{watch_.culprit(read, lane), false, read.site->is_strong};
  for (const LateWrite& late : plan_.foreseen->at(key_of(read, lane, watch_))) {
    const Culprit& writer = late.writer.who;
    const int64_t first = std::max<int64_t>(late.offset - read.offset(lane), 0);
    const int64_t end = std::min<int64_t>(late.offset + late.bytes - read.offset(lane), read.site->bytes);
    const bool is_in_its_block = writer.block == reader.who.block;
    if (first >= end || last_writer == writer || (reader.is_strong && late.writer.is_strong)) continue;
    if (is_in_its_block && (late.barriers != barriers || writer.thread == reader.who.thread)) continue;
    // Only two readers of a word are remembered, so a third may have raced unseen.
    if (late.reader != reader.who.instruction && (!is_in_its_block || writer.thread / kWarpSize == read.warp)) continue;

    const Concern concern{FindingKind::race, late.severity, writer.instruction};
    if (watch_.doubts.is_reported(concern)) continue;
    const DoubtId doubt =
        watch_.doubts.raise(concern, reader.who.thread, writer, [=, this, region = read.area.region](Finding& finding) {
          describe(finding, {late.offset, region}, late.writer, reader, late.is_harmless);
        });
    watch_.follower.receive(read.warp, lane, reader.who.instruction, lanes_below(int(end)) & ~lanes_below(int(first)),
                            doubt);
  }
}

void RaceReports::widen_cures(std::vector<Finding>& findings) const {
  for (Finding& finding : findings) {
    if (reach_.empty() || finding.message.id() != Message("race.unordered"_id).id()) continue;
    Reach reach = Reach::warp;
    watch_.kernel.flow.for_each_instruction([&](int i) {
      if (watch_.reporter.share_a_line(i, *finding.instruction)) reach = std::max(reach, reach_[i]);
    });

    std::vector<Message::Argument> arguments(finding.message.arguments().begin(), finding.message.arguments().end());
    auto& cure = std::get<Message>(std::ranges::find(arguments, "cure", &Message::Argument::name)->value);
    if (cure == "race.in_one_warp"_id && reach > Reach::warp) cure = "race.in_one_block"_id;
    const bool is_local =
        cure == "race.in_one_block"_id || cure == "race.on_one_line"_id || cure == "race.in_one_cluster"_id;
    if (is_local && reach >= Reach::cluster)
      cure = reach == Reach::grid ? "race.between_blocks"_id : "race.in_one_cluster"_id;
    if (cure == "race.store_and_atomic"_id && reach == Reach::grid) cure = "race.store_and_atomics_of_others"_id;
    finding.message = Message::from_parts(std::string(finding.message.id()), std::move(arguments));
  }
}

}  // namespace warploom::checks
