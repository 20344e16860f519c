#include "app/debug/history.h"

#include <algorithm>
#include <deque>
#include <ranges>

namespace warploom::debug {
namespace {

constexpr uint32_t kSeveral = UINT32_MAX;
constexpr size_t kMostWrites = 4096;
constexpr int kMostReruns = 16;  // for all that lies below the root
constexpr size_t kMostReadsKept = 4'000'000;

// Tells of each write to global memory, by any block.
class WriteListener final : public Observer {
 public:
  using Hear = std::function<void(uint64_t block, const Area& area, const Extent& bytes)>;
  explicit WriteListener(Hear hear) : hear_(std::move(hear)) {}

  void block_starts(uint64_t block, size_t /*seat*/, Attention attention) override {
    block_ = block;
    attention.listen(Topic::accesses);
    attention.listen(Topic::asynchrony);
  }
  void block_resumes(uint64_t block, size_t /*seat*/) override { block_ = block; }

  void accesses(const Access& access) override {
    if (access.area.space != ptx::Space::global || access.site->kind == ptx::MemoryUse::Kind::load) return;
    if (access.is_contiguous) return hear_(block_, access.area, {uint64_t(access.first()), uint64_t(access.end())});
    for (const int lane : LanesOf(access.lanes))
      hear_(block_, access.area, {uint64_t(access.offset(lane)), uint64_t(access.offset(lane) + access.site->bytes)});
  }

  void starts(const AsyncOperation& operation) override {
    for (const Piece& piece : operation.writes) {
      for (const Extent& run : piece.runs) {
        if (piece.area.space == ptx::Space::global) hear_(block_, piece.area, run);
      }
    }
  }

 private:
  Hear hear_;
  uint64_t block_ = 0;
};

// A bit for each byte of its word.
uint32_t bytes_in_word(uint64_t address, uint64_t bytes) { return ((1U << bytes) - 1) << (address % 8); }

// Its time; 0 if the block made none.
uint64_t last_write_before(const Ledger& ledger, const Object& element, uint64_t time) {
  uint64_t last = 0;
  for (const Ledger::Write* it : ledger.writes_to(element.address, element.type->bytes))
    last = it->time < time ? it->time : last;
  return last;
}

}  // namespace

Object Historian::element_of(const Question& question) const {
  const std::optional<Object> whole = atlas_.near(question.address);
  const std::vector<Object> elements =
      atlas_.elements_in(question.address, question.as ? bytes_of(*question.as) : 1, question.as);
  if (!whole || !whole->holds(question.address) || elements.empty())
    refuse("why.outside"_id,
           {{"element", elements.empty() ? fmt::format("{:#x}", question.address) : elements[0].name}});
  return elements.front();
}

const Ledger& Historian::ledger_of(uint64_t block) {
  if (ledgers_.contains(block)) return ledgers_.at(block);
  size_t kept = 0;
  for (const auto& [number, ledger] : ledgers_) kept += ledger.reads.size() + ledger.walk.stops.size();
  if (kept > kMostReadsKept) ledgers_.clear();
  --reruns_left_;
  return ledgers_[block] = keep_ledger(replay_, block);
}

void Historian::survey() {
  std::vector<std::vector<uint32_t>> all;
  WriteListener listener([&](uint64_t block, const Area& area, const Extent& bytes) {
    if (all.size() <= size_t(area.allocation)) all.resize(area.allocation + 1);
    std::vector<uint32_t>& words = all[area.allocation];
    words.resize(divide_up(area.bytes, 4));
    const auto own = uint32_t(std::min<uint64_t>(block + 1, kSeveral));
    for (uint64_t at = bytes.first / 4; at < divide_up(bytes.end, 4); ++at)
      words[at] = words[at] == 0 || words[at] == own ? own : kSeveral;
  });
  replay_.observe(listener);
  writers_ = std::move(all);
}

// In the order in which they start. Nothing if it would take a rerun, and there are none left.
std::optional<std::vector<uint64_t>> Historian::writers_of(const Question& question, const Object& element) {
  if (is_shared(element.address)) return std::vector{question.block};
  if (replay_.shape().grid.volume() == 1) return std::vector<uint64_t>{0};
  if (!writers_) survey();
  const Allocation& allocation = *replay_.device().near(element.address);
  const uint64_t offset = element.address - allocation.address;
  if (size_t(allocation.index) >= writers_->size() || (*writers_)[allocation.index].empty())
    return std::vector<uint64_t>();
  const std::vector<uint32_t>& words = (*writers_)[allocation.index];
  const uint32_t first = words[offset / 4];
  if (first != kSeveral && first == words[(offset + element.type->bytes - 1) / 4])
    return first == 0 ? std::vector<uint64_t>() : std::vector<uint64_t>{first - 1};
  if (several_writers_.contains(element.address)) return several_writers_[element.address];
  if (reruns_left_-- <= 0) return std::nullopt;
  std::set<uint64_t> turns;
  WriteListener listener([&](uint64_t block, const Area& area, const Extent& bytes) {
    if (area.address + bytes.first < element.address + element.type->bytes &&
        element.address < area.address + bytes.end)
      turns.insert(replay_.shape().turn_of(block));
  });
  replay_.observe(listener);
  std::vector<uint64_t>& blocks = several_writers_[element.address];
  for (const uint64_t turn : turns) blocks.push_back(replay_.shape().block_in_turn(turn));
  return blocks;
}

// The tables in which the toolkit's own functions look things up are left out.
Writing Historian::describe(const Ledger& ledger, const Ledger::Write& write, const Object& element) {
  Writing it{.block = ledger.walk.block, .thread = write.thread, .stop = write.stop};
  it.value = write.knows_value ? atlas_.value_of(element, write.word) : Datum{.why = "absent.not_seen"_id};
  if (write.stop >= 0) {
    const Stop& stop = ledger.walk.stops[write.stop];
    it.file = replay_.listing().file_of(stop.line);
    it.line = replay_.listing().lines()[stop.line].place.line;
    it.round = ledger.walk.loop_round(stop).number;
  }
  const auto [reads, has_unfollowed] = ledger.reads_in(write.sources);
  it.has_unfollowed = has_unfollowed;
  std::set<std::tuple<uint64_t, uint64_t, std::string>> listed;  // two reads of the same write are one
  for (const Ledger::Touch* read : reads) {
    for (const Object& source : atlas_.elements_in(read->address, read->bytes, read->as)) {
      Datum value = atlas_.value_of(source, read->word);
      if (source.name.starts_with("__") ||
          !listed.emplace(source.address, last_write_before(ledger, source, read->time), value.text).second)
        continue;
      it.from.push_back({{source.address, it.block, read->time, read->as}, source.name, std::move(value)});
    }
  }
  reads_left_ -= std::ssize(it.from);
  return it;
}

void Historian::list_all_writes(History& history) {
  const Object element = element_of(history.question);
  history.element = element.name;
  std::map<uint64_t, Writing> latest;  // by time
  reruns_left_ = 1;
  const std::vector<uint64_t> blocks = writers_of(history.question, element).value_or(std::vector<uint64_t>());
  for (const uint64_t block : blocks) {
    const Ledger& ledger = ledger_of(block);
    std::vector<const Ledger::Write*> writes = ledger.writes_to(element.address, element.type->bytes);
    std::erase_if(writes, [&](const Ledger::Write* it) { return it->time >= history.question.time; });
    history.earlier_writes += writes.size();
    for (const Ledger::Write* write : std::span(writes).last(std::min(writes.size(), kMostWrites)))
      latest[write->time] = describe(ledger, *write, element);
    while (latest.size() > kMostWrites) latest.erase(latest.begin());
  }
  history.earlier_writes -= latest.size();
  for (auto& [time, writing] : latest) history.writes.push_back(std::move(writing));
}

// Finds the last write to each of the element's bytes.
void Historian::explore(History& history) {
  const Object element = element_of(history.question);
  const std::optional<std::vector<uint64_t>> blocks = writers_of(history.question, element);
  if (!blocks ||
      std::ranges::count_if(*blocks, [&](uint64_t it) { return !ledgers_.contains(it); }) > std::max(reruns_left_, 0))
    return;
  std::map<uint64_t, Found, std::greater<>> found;  // by time
  for (const uint64_t block : *blocks) {
    uint32_t open = bytes_in_word(element.address, element.type->bytes);
    const std::vector<const Ledger::Write*> writes = ledger_of(block).writes_to(element.address, element.type->bytes);
    for (auto it = writes.rbegin(); it != writes.rend() && open != 0; ++it) {
      if ((*it)->time >= history.question.time) continue;
      found.emplace((*it)->time, Found{**it, block});
      open &= ~bytes_in_word((*it)->address, (*it)->bytes);
    }
  }
  uint32_t open = bytes_in_word(element.address, element.type->bytes);
  for (const auto& [time, it] : found) {
    if (std::exchange(open, open & ~bytes_in_word(it.write.address, it.write.bytes)) != open)
      history.writes.insert(history.writes.begin(), describe(ledger_of(it.block), it.write, element));
  }
  history.start = start_of(history);
}

History::Start Historian::start_of(const History& history) const {
  if (!history.writes.empty()) return History::Start::written;
  if (!is_shared(history.question.address)) return History::Start::input;
  return replay_.shape().cluster_size() > 1 ? History::Start::unseen : History::Start::unwritten;
}

History Historian::ask(const Question& question, int most_depth, size_t most_reads) {
  History root{question};
  reads_left_ = int64_t(most_reads);
  list_all_writes(root);
  root.start = start_of(root);
  root.value = root.writes.empty() ? Datum{.why = "absent.not_set"_id} : root.writes.back().value;
  if (root.start == History::Start::input) {
    replay_.rewind();
    const Object element = element_of(question);
    const uint64_t bits = read_bits(replay_.device().at(element.address, element.type->bytes), element.type->bytes);
    root.value = atlas_.value_of(element, bits << (8 * (element.address % 8)));
  }

  // The latest write matters most, so it is the first to be followed.
  reruns_left_ = kMostReruns;
  std::deque<std::pair<History*, int>> open{{&root, 1}};
  for (; !open.empty(); open.pop_front()) {
    const auto [history, depth] = open.front();
    if (history != &root && depth <= most_depth && reads_left_ > 0) explore(*history);
    for (auto& write : std::views::reverse(history->writes)) {
      for (History& source : write.from) open.emplace_back(&source, depth + 1);
    }
  }
  return root;
}

}  // namespace warploom::debug
