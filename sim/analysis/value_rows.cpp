// Lays a flow of values out as a network: time runs down, and each element keeps its column.
#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "sim/analysis/value_flow.h"

namespace warploom::analysis {
namespace {

using FlowNode = ValueFlow::Node;

// Rows are drawn in this order.
struct RowKey {
  int phase;
  int level;
  int region;
  bool is_made;  // or else it is a row of inputs, just above that one
  int input_region;
  auto operator<=>(const RowKey&) const = default;
};

RowKey key_of(const Dated& when, int level, int region) { return {when.phase, level, region, true, 0}; }

bool is_result(const Trace& trace, const FlowNode& node) {
  return !node.is_input && node.region != ValueFlow::kRegisters &&
         trace.regions[node.region].space != ptx::Space::shared;
}

void mark_ancestors(const ValueFlow& flow, std::vector<int> open, std::vector<bool>& marked) {
  while (!open.empty()) {
    const int node = open.back();
    open.pop_back();
    if (marked[node]) continue;
    marked[node] = true;
    open.insert(open.end(), flow.nodes[node].sources.begin(), flow.nodes[node].sources.end());
  }
}

std::set<int> regions_written(const ValueFlow& flow) {
  std::set<int> written;
  for (const FlowNode& node : flow.nodes) {
    if (!node.is_input) written.insert(node.region);
  }
  return written;
}

// A loop's bounds are compared too, but only an array that the block writes can be sorted.
void drop_idle_comparisons(ValueFlow& flow) {
  const std::set<int> written = regions_written(flow);
  std::erase_if(flow.comparisons, [&](const auto& it) { return !written.contains(flow.nodes[it.first].region); });
}

// One warp may have more to do than another before both store their results. Those still belong in one row.
void align_results(ValueFlow& flow, const Trace& trace, const BlockDetail& block) {
  std::map<std::pair<int, int64_t>, int> lasts;  // by region and index
  std::vector<bool> is_used(flow.nodes.size());
  for (int i = 0; i < std::ssize(flow.nodes); ++i) {
    const FlowNode& node = flow.nodes[i];
    if (is_result(trace, node)) lasts[{node.region, node.index}] = i;
    for (const int source : node.sources) is_used[source] = true;
  }
  struct Store {
    std::map<int, int> events;  // by warp
    bool is_in_a_loop = false;
    int level = 0;
    std::vector<int> nodes;
  };
  std::map<std::pair<int, int>, Store> stores;  // by phase and instruction
  for (const auto& [element, index] : lasts) {
    const Dated& when = flow.nodes[index].when;
    Store& store = stores[{when.phase, block.warps[when.warp].events[when.event].instruction}];
    store.is_in_a_loop |= store.events.try_emplace(when.warp, when.event).first->second != when.event;
    store.level = std::max(store.level, flow.nodes[index].level);
    if (!is_used[index]) store.nodes.push_back(index);
  }
  for (const auto& [key, store] : stores) {
    for (const int node : store.nodes) {
      if (!store.is_in_a_loop) flow.nodes[node].level = store.level;
    }
  }
}

// An input that nothing is made of, such as an index, gets no row.
void make_rows(ValueFlow& flow, const Kernel& kernel, const BlockDetail& block) {
  std::vector<std::optional<RowKey>> keys(flow.nodes.size());
  const auto note_use = [&](int source, const RowKey& user) {
    const RowKey above{user.phase, user.level, user.region, false, flow.nodes[source].region};
    if (flow.nodes[source].is_input) keys[source] = std::min(keys[source].value_or(above), above);
  };
  std::map<RowKey, ValueFlow::Row> rows;
  const auto row_for = [&](const RowKey& key, const Dated& when) -> ValueFlow::Row& {
    const int line = kernel.instruction(block.warps[when.warp].events[when.event].instruction).source.line;
    const ValueFlow::Row row{key.is_made ? key.region : key.input_region, !key.is_made, key.phase, line};
    return rows.try_emplace(key, row).first->second;
  };
  for (size_t i = 0; i < flow.nodes.size(); ++i) {
    FlowNode& node = flow.nodes[i];
    if (node.is_input) continue;
    std::ranges::sort(node.sources);
    node.sources.erase(std::ranges::unique(node.sources).begin(), node.sources.end());
    const RowKey key = keys[i].emplace(key_of(node.when, node.level, node.region));
    row_for(key, node.when).edges += node.sources.size();
    for (const int source : node.sources) note_use(source, key);
  }
  for (int i = 0; i < std::ssize(flow.comparisons); ++i) {
    const ValueFlow::Comparison& it = flow.comparisons[i];
    const RowKey key = key_of(it.when, it.level, flow.nodes[it.first].region);
    row_for(key, it.when).comparisons.push_back(i);
    for (const int source : {it.first, it.second}) note_use(source, key);
  }
  for (int i = 0; i < std::ssize(flow.nodes); ++i) {
    if (const std::optional<RowKey>& key = keys[i]) row_for(*key, flow.nodes[i].when).nodes.push_back(i);
  }
  for (auto& [key, row] : rows) {
    std::ranges::stable_sort(row.nodes, {}, [&](int node) { return flow.nodes[node].index; });
    for (const int node : row.nodes) flow.nodes[node].row = int(flow.rows.size());
    for (const int comparison : row.comparisons) flow.comparisons[comparison].row = int(flow.rows.size());
    flow.rows.push_back(std::move(row));
  }
}

// Arrays of about one size share a pitch and a centre, so that a halo stands out on both sides. A much smaller one is
// spread over the width, and a lone result lies under its source. An array that is only read has no columns to keep
// from row to row, so each of its tiles takes the whole width.
void place_columns(ValueFlow& flow) {
  using Track = std::pair<int, int>;
  const std::set<int> written = regions_written(flow);
  const auto track_of = [&](const FlowNode& it) { return Track(it.region, written.contains(it.region) ? 0 : it.row); };
  std::map<Track, std::map<int64_t, int>> ranks;  // by index
  for (const ValueFlow::Row& row : flow.rows) {
    for (const int node : row.nodes) ranks[track_of(flow.nodes[node])][flow.nodes[node].index];
  }
  for (auto& [track, indices] : ranks) {
    int next = 0;
    for (auto& [index, rank] : indices) rank = next++;
    flow.columns = std::max(flow.columns, next);
  }
  std::map<Track, float> lone;
  for (const ValueFlow::Row& row : flow.rows) {
    for (const int index : row.nodes) {
      FlowNode& node = flow.nodes[index];
      const Track track = track_of(node);
      const auto count = float(ranks[track].size());
      const float width = 2 * count > float(flow.columns) ? float(flow.columns) : count;
      node.x = (float(ranks[track][node.index]) + 0.5F + (width - count) / 2) / width;
      const bool is_under_source = node.sources.size() == 1 || node.sources.size() == 2;
      if (count == 1)
        node.x = lone.try_emplace(track, is_under_source ? flow.nodes[node.sources[0]].x : node.x).first->second;
    }
  }
}

void find_clear_ways(ValueFlow& flow) {
  std::map<int64_t, int> next_row;  // by column
  const auto column_of = [&](int node) { return std::llround(flow.nodes[node].x * 2 * float(flow.columns)); };
  for (int row = int(flow.rows.size()) - 1; row >= 0; --row) {
    for (const int node : flow.rows[row].nodes)
      flow.nodes[node].clear_until = next_row.try_emplace(column_of(node), int(flow.rows.size())).first->second - 1;
    for (const int node : flow.rows[row].nodes) next_row[column_of(node)] = row;
  }
}

void find_needed(ValueFlow& flow, const Trace& trace) {
  std::vector<int> results;
  for (int i = 0; i < std::ssize(flow.nodes); ++i) {
    if (is_result(trace, flow.nodes[i])) results.push_back(i);
  }
  // Where the trail breaks off, nothing can be said to be in vain.
  std::vector<bool> is_needed(flow.nodes.size(), results.empty() || flow.is_cut || flow.has_gaps || flow.is_racy);
  mark_ancestors(flow, results, is_needed);
  for (size_t i = 0; i < flow.nodes.size(); ++i) flow.nodes[i].is_needed = is_needed[i];
}

}  // namespace

std::vector<bool> ValueFlow::ancestry_of(int node) const {
  std::vector<bool> marked(nodes.size());
  mark_ancestors(*this, {node}, marked);
  return marked;
}

void arrange(ValueFlow& flow, const Kernel& kernel, const Trace& trace, const BlockDetail& block) {
  drop_idle_comparisons(flow);
  align_results(flow, trace, block);
  make_rows(flow, kernel, block);
  place_columns(flow);
  find_clear_ways(flow);
  find_needed(flow, trace);
}

}  // namespace warploom::analysis
