#include "app/debug/tiles.h"

#include "app/run/execute.h"

namespace warploom::debug {
namespace {

constexpr uint64_t kTileCellsKept = 16'000'000;

class TileStoreFinder final : public Observer {
 public:
  TileStoreFinder(uint64_t address, Element element, History& history)
      : address_(address), element_(element), history_(history) {}

  void block_starts(uint64_t block, size_t /*seat*/, Attention attention) override {
    block_ = block;
    line_ = 0;
    passes_.clear();
    attention.listen(Topic::tile_values);
  }

  void gives_tile(const TileValues& tile) override {
    if (tile.line != 0 && std::exchange(line_, tile.line) != tile.line) ++passes_[tile.line];
    for (size_t cell = 0; tile.kind >= TileEvent::Kind::store && cell < tile.addresses.size(); ++cell) {
      if (tile.addresses[cell] != address_) continue;
      Writing& it =
          history_.writes.emplace_back(Writing{.line = line_, .block = block_, .thread = -1, .stop = passes_[line_]});
      uint64_t bits = 0;
      store_elements(element_, std::array{tile.value_of(cell)}, reinterpret_cast<std::byte*>(&bits));
      it.value = tile.kind == TileEvent::Kind::store ? number_datum(number_type(element_), bits)
                                                     : Datum{.why = "absent.not_seen"_id};
    }
  }

 private:
  uint64_t address_;
  Element element_;
  History& history_;
  uint64_t block_ = 0;
  int line_ = 0;
  std::map<int, int> passes_;  // by line
};

}  // namespace

std::vector<TilePass> passes_in(const std::vector<TileEvent>& events) {
  std::vector<TilePass> passes;
  for (int at = 0; at < int(events.size()); ++at) {
    if (passes.empty() || (events[at].line != 0 && events[at].line != passes.back().line))
      passes.push_back({events[at].line, at});
    passes.back().end = at + 1;
  }
  return passes;
}

std::shared_ptr<const app::Code> tile_code_of(const Subject& subject, const gpu::Compiler& compiler,
                                              Progress* progress) {
  if (!gpu::has_tile_code(subject.job.request)) return nullptr;
  const std::shared_ptr<const app::Code> code = app::compile(subject.job, subject.gpu.architecture, compiler, progress);
  return code->tiles != nullptr ? code : nullptr;
}

BlockDetail tiles_of_block(const Subject& subject, const app::Code& code, uint64_t block, Progress* progress) {
  PlacedInputs placed(app::bind(subject.job, code), nullptr);
  const Trace trace = app::execute(subject.job, code, placed, subject.gpu,
                                   {.instruction_budget = subject.instruction_budget,
                                    .detailed_blocks = {block},
                                    .event_budget = kTileCellsKept,
                                    .focus = block,
                                    .progress = progress});
  if (trace.detail_of(block) == nullptr) refuse("debug.never_starts"_id, {{"block", trace.shape.grid.name_of(block)}});
  return *trace.detail_of(block);
}

History tile_history(const Subject& subject, const app::Code& code, size_t buffer, uint64_t index, Progress* progress) {
  const Buffer& it = subject.job.buffers[buffer];
  History history{.element = fmt::format("{}[{}]", it.name, index)};
  if (index >= it.count) refuse("why.outside"_id, {{"element", history.element}});
  PlacedInputs placed(app::bind(subject.job, code), nullptr);
  const uint64_t offset = index * bytes_of(it.element);
  TileStoreFinder finder(placed.device.allocations()[buffer].address + offset, it.element, history);
  app::execute(subject.job, code, placed, subject.gpu,
               {.instruction_budget = subject.instruction_budget, .progress = progress, .onlookers = {&finder}});
  history.value =
      number_datum(number_type(it.element), read_bits(&placed.bytes_of(buffer)[offset], bytes_of(it.element)));
  history.start = history.writes.empty() ? History::Start::input : History::Start::written;
  for (Writing& writing : history.writes) writing.file = code.file;
  return history;
}

}  // namespace warploom::debug
