#include "app/cuda/graphs/graph.h"

#include <algorithm>
#include <set>

#include "app/cuda/failure.h"

namespace warploom::runtime {
namespace {

// A step goes on with the branch of one before it, unless another step has done so already.
void add_step(Plan& plan, Address handle, const Node& node, std::vector<size_t> after, std::set<size_t>& branch_ends) {
  const auto free_end = std::ranges::find_if(after, [&](size_t step) { return branch_ends.erase(step) > 0; });
  const size_t branch = free_end != after.end() ? plan.steps[*free_end].branch
                        : plan.steps.empty()    ? 0
                                                : plan.branches++;
  branch_ends.insert(plan.steps.size());
  plan.steps.push_back({handle, node, std::move(after), branch});
}

void add_steps(Plan& plan, const Graph& graph, const std::vector<size_t>& start, std::set<size_t>& branch_ends) {
  std::multimap<Address, Address> sources;
  for (const Graph::Edge& edge : graph.edges) sources.emplace(edge.to, edge.from);
  std::map<Address, size_t> steps;
  for (const Address handle : graph.in_order()) {
    const Node& node = graph.nodes.at(handle);
    std::vector<size_t> after;
    for (auto [it, end] = sources.equal_range(handle); it != end; ++it) after.push_back(steps.at(it->second));
    if (after.empty()) after = start;
    if (node.inner) {
      const size_t first = plan.steps.size();
      add_steps(plan, *node.inner, after, branch_ends);
      for (size_t step = first; step < plan.steps.size(); ++step) after.push_back(step);
    }
    steps[handle] = plan.steps.size();
    add_step(plan, handle, node, std::move(after), branch_ends);
  }
}

[[noreturn]] void fail_for_handle(MessageId why) { fail(cudaErrorInvalidValue, FindingKind::bad_handle, why); }

}  // namespace

void Graph::add(Address handle, Node node, const std::vector<Address>& after) {
  for (const Address it : after) {
    require_argument(nodes.contains(it), "graph.foreign_node"_id);
    require_argument(std::ranges::count(after, it) == 1, "graph.edge_exists"_id);
  }
  nodes[handle] = std::move(node);
  for (const Address it : after) edges.push_back({it, handle});
}

void Graph::remove(Address node) {
  nodes.erase(node);
  std::erase_if(edges, [&](const Edge& it) { return it.from == node || it.to == node; });
}

void Graph::connect(const Edge& edge) {
  require_argument(nodes.contains(edge.from) && nodes.contains(edge.to), "graph.foreign_node"_id);
  require_argument(edge.from != edge.to, "graph.cycle"_id);
  require_argument(std::ranges::count(edges, edge) == 0, "graph.edge_exists"_id);
  edges.push_back(edge);
}

void Graph::disconnect(const Edge& edge) { require_argument(std::erase(edges, edge) > 0, "graph.no_edge"_id); }

std::vector<Address> Graph::before(Address node) const {
  std::vector<Address> found;
  for (const Edge& it : edges) {
    if (it.to == node) found.push_back(it.from);
  }
  return found;
}

std::vector<Address> Graph::after(Address node) const {
  std::vector<Address> found;
  for (const Edge& it : edges) {
    if (it.from == node) found.push_back(it.to);
  }
  return found;
}

std::vector<Address> Graph::in_order() const {
  std::map<Address, int> waits;
  std::multimap<Address, Address> targets;
  for (const Edge& edge : edges) ++waits[edge.to], targets.emplace(edge.from, edge.to);
  std::set<Address> ready;
  for (const auto& [handle, node] : nodes) {
    if (waits[handle] == 0) ready.insert(handle);
  }
  std::vector<Address> order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (auto [it, end] = targets.equal_range(order.back()); it != end; ++it) {
      if (--waits[it->second] == 0) ready.insert(it->second);
    }
  }
  require_argument(order.size() == nodes.size(), "graph.cycle"_id);
  return order;
}

Plan::Plan(const Graph& graph) {
  std::set<size_t> branch_ends;
  add_steps(*this, graph, {}, branch_ends);
}

Address Graphs::add(Graph graph) { return graphs_.emplace(++last_, std::move(graph)).first->first; }
Address Graphs::add(Plan plan) { return plans_.emplace(++last_, std::move(plan)).first->first; }

Address Graphs::clone(Address graph) {
  const Graph& original = this->graph(graph);
  Graph copy;
  std::map<Address, Address> twins;
  for (const auto& [handle, node] : original.nodes) copy.nodes[twins[handle] = ++last_] = node;
  for (const Graph::Edge& edge : original.edges) copy.edges.push_back({twins[edge.from], twins[edge.to]});
  return add(std::move(copy));
}

Address Graphs::add_node(Address graph, Node node, const std::vector<Address>& after) {
  this->graph(graph).add(++last_, std::move(node), after);
  return last_;
}

Graph& Graphs::graph(Address handle) {
  if (!graphs_.contains(handle)) fail_for_handle("graph.no_graph"_id);
  return graphs_.at(handle);
}

Graph& Graphs::holder_of(Address node) {
  const auto found = std::ranges::find_if(graphs_, [&](const auto& it) { return it.second.nodes.contains(node); });
  if (found == graphs_.end()) fail_for_handle("graph.no_node"_id);
  return found->second;
}

Plan& Graphs::plan(Address handle) {
  if (!plans_.contains(handle)) fail_for_handle("graph.no_plan"_id);
  return plans_.at(handle);
}

}  // namespace warploom::runtime
