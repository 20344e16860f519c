// What the views ask about a run. Each answer is worked out once.
#include <algorithm>

#include "app/run/figures.h"
#include "app/session/explorer.h"
#include "app/session/pictures.h"
#include "sim/ptx/matrices.h"
#include "sim/ptx/roles.h"
#include "sim/source/declarations.h"

namespace warploom::app {
namespace {

constexpr uint64_t kLargestContents = 1 << 20;

template <typename Map, typename Make>
const Map::mapped_type& remembered(Map& map, const typename Map::key_type& key, Make make) {
  const auto known = map.find(key);
  return known != map.end() ? known->second : map.emplace(key, make()).first->second;
}

bool starts_a_copy(const ptx::Instruction& it) {
  return (it.is(ptx::Opcode::cp) || it.is(ptx::Opcode::st) || it.is(ptx::Opcode::red)) && it.has("async") &&
         it.operands.size() > 1;
}

bool has_a_matrix(const ptx::Instruction& it) { return ptx::matrix_form_of(it).has_value(); }

}  // namespace

const analysis::Story& Explorer::story(const Side& side) {
  return remembered(stories_, {&side, selection_.block, selection_.warp}, [&] {
    const WarpDetail* warp = warp_in(side);
    return warp == nullptr
               ? analysis::Story()
               : analysis::tell_story(*side.kernel(), *warp, side.trace.shape.lanes_of_warp(selection_.warp));
  });
}

const analysis::LaneComparison& Explorer::comparison_of_warp() {
  return remembered(warp_comparisons_, {nullptr, selection_.block, selection_.warp}, [&] {
    const Kernel* kernel = threads_->common_kernel();
    if (kernel == nullptr) return analysis::LaneComparison();
    return analysis::compare_warp(*kernel, threads_->simulated->trace, threads_->measured->trace, selection_.block,
                                  selection_.warp);
  });
}

const std::optional<analysis::Comparison>& Explorer::comparison() {
  if (!comparison_) comparison_.emplace((threads_ != nullptr ? *threads_ : run_->main).comparison());
  return *comparison_;
}

const analysis::Owners& Explorer::owners(const Side& side, const std::string& buffer) {
  return owners_.try_emplace({&side, buffer}, side.kernel(), side.trace, buffer).first->second;
}

const std::vector<LineFigures>& Explorer::lines() {
  if (!lines_)
    lines_ = simulated() != nullptr ? figures_by_line(*simulated(), *run_->scenario) : std::vector<LineFigures>();
  return *lines_;
}

const std::vector<LineChange>& Explorer::changes_since(const Explorer& baseline) {
  return remembered(changes_, baseline.run_, [&] {
    if (baseline.simulated() == nullptr || simulated() == nullptr) return std::vector<LineChange>();
    return changes_by_line(*baseline.simulated(), *baseline.run_->scenario, *simulated(), *run_->scenario);
  });
}

const Settings& Explorer::figures() {
  if (!figures_) figures_ = figures_of(*run_);
  return *figures_;
}

const std::optional<analysis::Roofline>& Explorer::roofline() {
  if (!roofline_)
    roofline_.emplace(simulated() != nullptr ? roofline_of(*threads_, *simulated(), run_->gpu) : std::nullopt);
  return *roofline_;
}

bool Explorer::has_run(bool (*is_of_kind)(const ptx::Instruction&)) {
  return simulated() != nullptr && remembered(kinds_run_, is_of_kind, [&] {
           bool has = false;
           const Kernel& kernel = *simulated()->kernel();
           kernel.flow.for_each_instruction(
               [&](int i) { has |= simulated()->trace.totals[i].executions > 0 && is_of_kind(kernel.instruction(i)); });
           return has;
         });
}

bool Explorer::has_copies() { return has_run(starts_a_copy); }
bool Explorer::has_matrices() { return has_run(has_a_matrix); }

const analysis::Pipeline& Explorer::pipeline() {
  return remembered(pipelines_, selection_.block, [&] {
    const Trace& trace = simulated()->trace;
    const BlockDetail* block = trace.detail_of(selection_.block);
    return block != nullptr && trace.run_of(selection_.block, 0) != nullptr ? analysis::pipeline_of(trace, *block)
                                                                            : analysis::Pipeline();
  });
}

const std::vector<WarpEvent>& Explorer::matrix_events() {
  return remembered(matrix_events_, selection_.block, [&] {
    std::vector<WarpEvent> found;
    const BlockDetail* block = simulated()->trace.detail_of(selection_.block);
    for (int warp = 0; block != nullptr && warp < std::ssize(block->warps); ++warp) {
      const std::vector<Event>& events = block->warps[warp].events;
      for (int i = 0; i < std::ssize(events); ++i) {
        if (events[i].executed != 0 && has_a_matrix(simulated()->kernel()->instruction(events[i].instruction)))
          found.push_back({warp, i});
      }
    }
    std::ranges::stable_sort(found, {},
                             [&](const WarpEvent& it) { return block->warps[it.warp].events[it.event].cycle; });
    return found;
  });
}

const std::vector<analysis::LoweredPart>& Explorer::lowered_parts() {
  return remembered(lowered_parts_, {selection_.tile_block, selection_.tile_event}, [&] {
    if (tile_event() == nullptr || !run_->beneath || !run_->beneath->simulated)
      return std::vector<analysis::LoweredPart>();
    const Side& threads = *run_->beneath->simulated;
    return analysis::parts_of(tiles()->trace, *tile_block(), selection_.tile_event, *threads.kernel(), threads.trace);
  });
}

std::optional<LaneMask> Explorer::working_lanes(const Side& side, uint64_t block, int warp) {
  const WarpDetail* detail = side.trace.detail_of(block, warp);
  if (detail == nullptr) return std::nullopt;
  return remembered(working_, {&side, block, warp}, [&] {
    return analysis::working_lanes(*side.kernel(), *detail, side.trace.shape.lanes_of_warp(warp));
  });
}

const std::set<uint64_t>& Explorer::elements_of_tile(const std::string& buffer) {
  return remembered(tile_elements_, buffer, [&] {
    std::set<uint64_t> elements;
    if (tile_event() == nullptr) return elements;
    const int region = analysis::region_named(tiles()->trace, buffer);
    // Arithmetic works on the tiles that were loaded last, which is how a product marches along K.
    const int first = tile_event()->places.empty() ? 0 : selection_.tile_event;
    for (int i = selection_.tile_event; region != Place::kUnknown && i >= first && elements.empty(); --i) {
      for (const Place& place : tile_block()->tile_events[i].places) {
        if (place.region == region) elements.insert(place.offset / tiles()->trace.regions[region].element_bytes);
      }
    }
    return elements;
  });
}

LaneMask Explorer::lanes_on_tile(uint64_t block, int warp) {
  return remembered(on_tile_, {nullptr, block, warp}, [&] {
    LaneMask lanes = 0;
    const WarpDetail* detail = simulated()->trace.detail_of(block, warp);
    if (detail == nullptr) return lanes;
    for (const Lanes<Place>& places : detail->places) {
      for (const int lane : LanesOf(~lanes)) {
        if (places[lane].region == Place::kUnknown) continue;
        const Region& region = simulated()->trace.regions[places[lane].region];
        if (region.space == ptx::Space::global &&
            elements_of_tile(region.name).contains(places[lane].offset / region.element_bytes))
          lanes |= lane_bit(lane);
      }
    }
    return lanes;
  });
}

std::set<uint64_t> Explorer::elements_of_access(const Side& side, int region, int element_bytes) const {
  std::set<uint64_t> elements;
  const WarpDetail* warp = warp_in(side);
  const int access = warp != nullptr ? analysis::nearest_access(*warp, event_in(side)) : -1;
  if (access < 0 || region == Place::kUnknown) return elements;
  const Event& event = warp->events[access];
  const int bytes =
      std::max(ptx::memory_use_of(side.kernel()->instruction(event.instruction)).value_or(ptx::MemoryUse{}).bytes, 1);
  for (const Place& place : warp->places[event.places]) {
    for (int at = 0; place.region == region && at < bytes; at += element_bytes)
      elements.insert((place.offset + at) / element_bytes);
  }
  return elements;
}

const analysis::Contents* Explorer::contents(int region) {
  const Trace& trace = simulated()->trace;
  const Region& it = trace.regions[region];
  if (it.bytes > kLargestContents) return nullptr;
  if (!contents_.contains(region)) {
    std::vector<std::byte> before(it.bytes);
    const Scenario& scenario = *run_->scenario;
    const Plan& plan = threads_ != &run_->main && scenario.tile ? *scenario.tile : scenario.main;
    for (const Buffer& buffer : make_job(scenario, plan, run_->settings, false, {UINT64_MAX, UINT64_MAX}).buffers) {
      if (it.space != ptx::Space::shared && buffer.name == it.name && buffer.fill && buffer.bytes() <= it.bytes)
        buffer.fill(std::span(before).first(buffer.bytes()));
    }
    contents_.try_emplace(region, *simulated()->kernel(), trace, region, std::move(before));
  }
  analysis::Contents& contents = contents_.at(region);
  contents.move_to({selection_.block, selection_.warp, selection_.event, selection_.cycle});
  return &contents;
}

Pictures& Explorer::pictures() {
  if (!pictures_) pictures_ = std::make_shared<Pictures>(run_, simulated() != nullptr ? threads_ : nullptr);
  return *pictures_;
}

// PTX gives shared variables no type, so the source is searched for it.
Element Explorer::element_of(int region) {
  return remembered(elements_, region, [&] {
    const Region& it = simulated()->trace.regions[region];
    const auto array = std::ranges::find(threads_->arrays, it.name, &Sides::Array::name);
    if (array != threads_->arrays.end() && it.space != ptx::Space::shared) return array->element;
    const source::Syntax syntax(run_->scenario->files.at(run_->scenario->main.at(run_->settings).source));
    Element element = Element::u32;
    for (const source::Variable& declared : source::variables_in(syntax.root())) {
      const bool is_named = declared.name == it.name && (declared.is("__constant__") || declared.is("__device__"));
      if (it.space != ptx::Space::shared
              ? !is_named
              : !declared.is("__shared__") || (declared.name != it.name && !declared.is("extern")))
        continue;
      element = source::numbers_of(declared.type).value_or(source::Numbers{Element::f32}).element;
      if (declared.name == it.name) break;
    }
    return element;
  });
}

}  // namespace warploom::app
