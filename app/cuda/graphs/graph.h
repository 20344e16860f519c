// A graph is work that has been written down and not done, with the order that it must be done in.
#pragma once

#include <driver_types.h>

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "app/cuda/host.h"

namespace warploom::runtime {

class Runtime;
struct Graph;

// A function of the program's own, which the client calls.
struct HostCall {
  Address function = 0;
  Address data = 0;
};

struct Node {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  std::function<void(Runtime&, cudaStream_t)> perform;  // if it has work for a stream
  HostCall host_call;
  std::shared_ptr<const Graph> inner;
  std::string call;  // that described it, and where
  Site site;
};

// What cannot be done throws Failure.
struct Graph {
  struct Edge {
    Address from;
    Address to;
    bool operator==(const Edge&) const = default;
  };

  void add(Address handle, Node node, const std::vector<Address>& after);
  void remove(Address node);
  void connect(const Edge& edge);
  void disconnect(const Edge& edge);

  std::vector<Address> before(Address node) const;
  std::vector<Address> after(Address node) const;
  // Each comes after all that it depends on, and otherwise in the order that they were made.
  std::vector<Address> in_order() const;

  std::map<Address, Node> nodes;
  std::vector<Edge> edges;
};

// A graph that is ready to launch. It is a copy, and has the nodes of its inner graphs among its own.
struct Plan {
  struct Step {
    Address handle;
    Node node;
    std::vector<size_t> after;  // earlier steps
    size_t branch;              // steps that could run side by side are on different branches
  };

  explicit Plan(const Graph& graph);

  std::vector<Step> steps;
  size_t branches = 1;
};

// All of a program's graphs and plans, by handle. An unknown one is a Failure.
class Graphs {
 public:
  Address add(Graph graph = {});
  Address add(Plan plan);
  Address clone(Address graph);
  Address add_node(Address graph, Node node, const std::vector<Address>& after);

  Graph& graph(Address handle);
  Graph& holder_of(Address node);
  Plan& plan(Address handle);

  void remove_graph(Address handle) { graph(handle), graphs_.erase(handle); }
  void remove_plan(Address handle) { plan(handle), plans_.erase(handle); }

 private:
  std::map<Address, Graph> graphs_;
  std::map<Address, Plan> plans_;
  Address last_ = 0x6700'0000;
};

}  // namespace warploom::runtime
