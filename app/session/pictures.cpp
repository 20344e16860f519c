#include "app/session/pictures.h"

#include <algorithm>

#include "app/marking/submission.h"
#include "app/program/program_trace.h"
#include "app/run/inactive_lines.h"
#include "app/scenario/python_source.h"
#include "sim/analysis/owners.h"
#include "sim/analysis/shapes.h"

namespace warploom::app {
namespace {

void add_scalars(const std::vector<Argument>& arguments, const Scope& scope,
                 std::vector<analysis::ScalarArgument>& scalars) {
  for (const Argument& it : arguments) {
    add_scalars(it.fields, scope, scalars);
    if (!it.value || is_float(it.element)) continue;
    try {
      if (const Number value = it.value->evaluate(scope); value.integer > 1 && value.integer <= INT32_MAX)
        scalars.push_back({it.name, value.integer});
    } catch (const InputError&) {
      continue;  // it reads a buffer
    }
  }
}

// A tile view or a tensor map states the shape that it takes an array to have.
std::vector<int64_t> shape_in_use(const Trace& trace, const std::string& name) {
  const int region = analysis::region_named(trace, name);
  if (region == Place::kUnknown || trace.details.empty()) return {};
  const BlockDetail& block = trace.details.front();
  for (const TileEvent& event : block.tile_events) {
    if (event.array_shape.size() > 1 && event.places.front().region == region &&
        std::ranges::min(event.array_shape) > 0)
      return event.array_shape;
  }
  for (const AsyncEvent& copy : block.operations) {
    if (copy.map == Event::kNone || (copy.from.region != region && copy.to.region != region)) continue;
    const TensorMap& map = block.maps[copy.map];
    const auto row = int64_t(map.strides[1]) / trace.regions[region].element_bytes;
    if (map.rank > 1 && row > 0) return {int64_t(divide_up(trace.regions[region].bytes, map.strides[1])), row};
  }
  return {};
}

}  // namespace

ArrayShape Pictures::own_shape_of(const Region& region) const {
  using Basis = ArrayShape::Basis;
  const auto count = int64_t(region.bytes) / region.element_bytes;
  if (region.shape.size() > 1) {
    ArrayShape shape{region.shape};
    int64_t& first = shape.extents.front();  // which an extern array leaves open
    first = count;
    for (const int64_t extent : std::span(region.shape).subspan(1)) first = divide_up(first, extent);
    return shape;
  }
  if (!region.shape.empty() && region.shape.front() > 0 && region.space == ptx::Space::shared) return {};
  const std::vector<Sides::Array>& arrays = run_->main.arrays;
  const auto array = std::ranges::find(arrays, region.name, &Sides::Array::name);
  if (region.space != ptx::Space::shared) {
    if (array != arrays.end() && !array->shape.empty())
      return {array->shape.size() > 1 ? array->shape : std::vector<int64_t>()};
    for (const Sides* sides : {run_->tiles(), threads_}) {
      if (sides == nullptr || !sides->simulated) continue;
      if (auto extents = shape_in_use(sides->simulated->trace, region.name); !extents.empty())
        return {extents, Basis::inferred};
    }
  }
  if (threads_ == nullptr) return {};
  const std::vector<Region>& regions = side().trace.regions;
  const auto own = std::ranges::find_if(
      regions, [&](const Region& it) { return it.name == region.name && it.space == region.space; });
  if (own == regions.end()) return {};
  std::vector<analysis::ScalarArgument> scalars;
  add_scalars(run_->scenario->main.at(run_->settings).arguments, {run_->settings}, scalars);
  return {analysis::infer_shape(side().trace, int(own - regions.begin()), scalars), Basis::inferred};
}

// An output that is written in plain order is likely to have the shape of an input of its size.
const ArrayShape& Pictures::shape_of(const Region& region) {
  const auto [entry, is_new] = shapes_.try_emplace({region.name, region.space});
  ArrayShape& shape = entry->second;
  if (!is_new) return shape;
  shape = own_shape_of(region);
  if (shape.basis == ArrayShape::Basis::declared || !shape.extents.empty()) return shape;
  for (const Region& other : side().trace.regions) {
    if (shape.extents.empty() && other.space == ptx::Space::global && region.space == other.space &&
        other.name != region.name && other.bytes / other.element_bytes == region.bytes / region.element_bytes)
      shape.extents = own_shape_of(other).extents;
  }
  return shape;
}

const std::vector<analysis::Dated>& Pictures::order_of(uint64_t block) {
  return order_.at(block, [&] { return analysis::in_order(*side().kernel(), *side().trace.detail_of(block)); });
}

const analysis::Touches& Pictures::touches(uint64_t block, analysis::Threads threads) {
  return touches_.at({block, threads}, [&] {
    return analysis::Touches(*side().kernel(), side().trace, *side().trace.detail_of(block), order_of(block), threads);
  });
}

const std::vector<analysis::Touches::Run>& Pictures::runs_at(const analysis::Moment& now, analysis::Threads threads,
                                                             int region) {
  return runs_[region].at({now, threads}, [&] { return touches(now.block, threads).runs_at(region, now); });
}

const analysis::ValueFlow& Pictures::flow(uint64_t block) {
  return flow_.at(block, [&] {
    return analysis::follow_values(*side().kernel(), side().trace, *side().trace.detail_of(block), order_of(block));
  });
}

const std::vector<bool>& Pictures::ancestry_of(uint64_t block, int node) {
  return ancestry_.at({block, node}, [&] { return flow(block).ancestry_of(node); });
}

const std::vector<bool>& Pictures::inactive_lines(const std::string& path, const std::string& text,
                                                  const ProgramTrace* program) {
  return inactive_[path].at(text, [&] {
    const Scenario& scenario = *run_->scenario;
    const bool is_twin = scenario.tile && scenario.tile->at(run_->settings).source == path;
    const Plan& plan = (is_twin ? *scenario.tile : scenario.main).at(run_->settings);
    if (is_python(path)) return std::vector<bool>();                          // where a # starts a comment
    if (path != plan.source && !is_header(path)) return std::vector<bool>();  // it is another variant's
    Sources others;
    for (const auto& [name, other] : scenario.files) {
      if (name != path && (name == plan.source || is_header(name))) others.files.push_back({name, other});
    }
    for (const auto& [name, value] : plan.defines)
      others.defines.push_back(name + "=" + value.evaluate({run_->settings}).to_string());
    if (program != nullptr) {
      others.defines = program->defines;
      others.may_lack_defines = program->has_own_flags;
    }
    std::vector<bool> lines = app::inactive_lines(text, others, run_->gpu.architecture);
    // The compiler has the last word: if it made code of a line that seems left out, the reading was wrong.
    const Kernel* kernel = run_->main.simulated ? run_->main.simulated->kernel() : nullptr;
    if (kernel == nullptr || !scenario.files.contains(path) || scenario.files.at(path) != text) return lines;
    bool is_refuted = false;
    kernel->flow.for_each_instruction([&](int i) {
      const auto line = size_t(kernel->instruction(i).source.line) - 1;
      is_refuted |= line < lines.size() && lines[line] &&
                    os::Path(kernel->module->file_of(i)).filename() == os::Path(path).filename();
    });
    return is_refuted ? std::vector<bool>() : lines;
  });
}

}  // namespace warploom::app
