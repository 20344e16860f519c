// Capturing, building, changing and launching graphs.
#include "app/cuda/calls/calls.h"
#include "app/cuda/costs.h"
#include "app/cuda/graphs/replay.h"
#include "app/cuda/transfer.h"

namespace warploom::runtime {
namespace {

using Handles = std::vector<Address>;

Handles take_handles(Runtime& runtime, Pointer<Address> first, size_t count) {
  Handles handles;
  for (size_t i = 0; i < count; ++i) handles.push_back(runtime.take(first + i));
  return handles;
}

// With no array, the program learns how many there are. Otherwise `count` says how much room it has.
void give_handles(Runtime& runtime, const Handles& handles, Pointer<Address> first, Pointer<size_t> count) {
  const size_t room = first.address == 0 ? 0 : runtime.take(count);
  for (size_t i = 0; i < room; ++i) runtime.give(first + i, i < handles.size() ? handles[i] : 0);
  runtime.give(count, first.address == 0 ? handles.size() : std::min(room, handles.size()));
}

void require_plain_edges(Address edge_data) {
  if (edge_data != 0) refuse("graph.edge_data"_id);
}

cudaStreamCaptureMode capture_mode(unsigned number) {
  require_argument(number <= cudaStreamCaptureModeRelaxed, "cuda.bad_value"_id);
  return cudaStreamCaptureMode(number);
}

cudaStreamCaptureStatus status_of(const Capture* capture) {
  return capture == nullptr   ? cudaStreamCaptureStatusNone
         : capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                              : cudaStreamCaptureStatusActive;
}

void add_capture_calls(Calls& calls) {
  calls.add("cudaStreamBeginCapture", [](Runtime& runtime, cudaStream_t stream, unsigned mode) {
    runtime.captures.begin(runtime.stream(stream).number, capture_mode(mode), runtime.thread());
  });
  calls.add("cudaStreamEndCapture", [](Runtime& runtime, cudaStream_t stream, Pointer<Address> graph) {
    runtime.give(graph, 0);
    runtime.give(graph, runtime.captures.end(runtime.stream(stream).number, runtime.thread()));
  });
  calls.add("cudaStreamIsCapturing",
            [](Runtime& runtime, cudaStream_t stream, Pointer<cudaStreamCaptureStatus> status) {
              runtime.give(status, status_of(runtime.captures.of(runtime.stream(stream).number)));
            });
  calls.add("cudaStreamGetCaptureInfo",
            [](Runtime& runtime, cudaStream_t stream, Pointer<cudaStreamCaptureStatus> status, Pointer<Address> id,
               Pointer<Address> graph, Address nodes, Address edge_data, Pointer<size_t> count) {
              const int number = runtime.stream(stream).number;
              const Capture* capture = runtime.captures.of(number);
              runtime.give(status, status_of(capture));
              if (capture == nullptr) return;
              if (nodes != 0 || edge_data != 0) refuse("capture.lists_nodes"_id);
              if (id.address != 0) runtime.give(id, capture->graph);
              if (graph.address != 0) runtime.give(graph, capture->graph);
              if (count.address != 0) runtime.give(count, capture->ends.at(number).size());
            });
  calls.add("cudaThreadExchangeStreamCaptureMode", [](Runtime& runtime, Pointer<unsigned> mode) {
    runtime.give(mode,
                 std::exchange(runtime.captures.threads_modes[runtime.thread()], capture_mode(runtime.take(mode))));
  });
}

void change_node(Node& node, Node changed) {
  require_argument(node.type == changed.type, "graph.other_type"_id);
  node = std::move(changed);
}

// One kind of node has a call to add it, and perhaps calls to change it in a graph and in a plan.
template <typename... Arguments>
void add_kind_of_node(Calls& calls, const std::array<const char*, 3>& names,
                      void (*describe)(Runtime&, Queue, Arguments...)) {
  const auto made = [describe](Runtime& runtime, Arguments... arguments) {
    Node node;
    describe(runtime, {.is_async = true, .node = &node}, arguments...);
    return node;
  };
  calls.add(names[0], [made](Runtime& runtime, Pointer<Address> result, Address graph, Pointer<Address> after,
                             size_t count, Arguments... arguments) {
    const Handles nodes = take_handles(runtime, after, count);
    runtime.give(result, runtime.graphs.add_node(graph, made(runtime, arguments...), nodes));
  });
  if (names[1] == nullptr) return;
  calls.add(names[1], [made](Runtime& runtime, Address node, Arguments... arguments) {
    change_node(runtime.graphs.holder_of(node).nodes[node], made(runtime, arguments...));
  });
  calls.add(names[2], [made](Runtime& runtime, Address plan, Address node, Arguments... arguments) {
    std::vector<Plan::Step>& steps = runtime.graphs.plan(plan).steps;
    const auto step = std::ranges::find(steps, node, &Plan::Step::handle);
    require_argument(step != steps.end(), "graph.foreign_node"_id);
    change_node(step->node, made(runtime, arguments...));
  });
}

void describe_kernel_node(Runtime& runtime, Queue queue, Pointer<cudaKernelNodeParams> parameters) {
  const cudaKernelNodeParams it = runtime.take(parameters);
  if (it.extra != nullptr) refuse("graph.extra"_id);
  launch_kernel(runtime, queue, Address(it.func), {it.gridDim, it.blockDim, it.sharedMemBytes},
                Address(it.kernelParams));
}

void describe_fill_node(Runtime& runtime, Queue queue, Pointer<cudaMemsetParams> parameters) {
  const cudaMemsetParams it = runtime.take(parameters);
  require_argument(it.elementSize == 1 || it.elementSize == 2 || it.elementSize == 4, "graph.element_size"_id);
  fill(runtime, {Address(it.dst), it.pitch}, {int(it.value), it.elementSize}, {it.width * it.elementSize, it.height, 1},
       queue);
}

void describe_host_node(Runtime& runtime, Queue queue, Pointer<HostCall> call) {
  *queue.node = host_node(runtime, runtime.take(call));
}

void describe_inner_graph(Runtime& runtime, Queue queue, Address graph) {
  *queue.node = {.type = cudaGraphNodeTypeGraph, .inner = std::make_shared<Graph>(runtime.graphs.graph(graph))};
}

void describe_empty_node(Runtime& /*runtime*/, Queue /*queue*/) {}

void add_node_calls(Calls& calls) {
  add_kind_of_node(calls,
                   {"cudaGraphAddKernelNode", "cudaGraphKernelNodeSetParams", "cudaGraphExecKernelNodeSetParams"},
                   describe_kernel_node);
  add_kind_of_node(
      calls, {"cudaGraphAddMemcpyNode", "cudaGraphMemcpyNodeSetParams", "cudaGraphExecMemcpyNodeSetParams"}, copy_3d);
  add_kind_of_node(calls,
                   {"cudaGraphAddMemcpyNode1D", "cudaGraphMemcpyNodeSetParams1D", "cudaGraphExecMemcpyNodeSetParams1D"},
                   copy_1d);
  add_kind_of_node(calls,
                   {"cudaGraphAddMemsetNode", "cudaGraphMemsetNodeSetParams", "cudaGraphExecMemsetNodeSetParams"},
                   describe_fill_node);
  add_kind_of_node(calls, {"cudaGraphAddHostNode", "cudaGraphHostNodeSetParams", "cudaGraphExecHostNodeSetParams"},
                   describe_host_node);
  add_kind_of_node(calls, {"cudaGraphAddEventRecordNode"}, record_for_the_host);
  add_kind_of_node(calls, {"cudaGraphAddEventWaitNode"}, wait_for_an_outside_event);
  add_kind_of_node(calls, {"cudaGraphAddChildGraphNode"}, describe_inner_graph);
  add_kind_of_node(calls, {"cudaGraphAddEmptyNode"}, describe_empty_node);
  calls.add("cudaGraphDestroyNode",
            [](Runtime& runtime, Address node) { runtime.graphs.holder_of(node).remove(node); });
}

void add_edge_calls(Calls& calls) {
  for (const auto& [name, change] :
       {std::pair("cudaGraphAddDependencies", &Graph::connect), {"cudaGraphRemoveDependencies", &Graph::disconnect}}) {
    calls.add(name, [change](Runtime& runtime, Address graph, Pointer<Address> from, Pointer<Address> to,
                             Address edge_data, size_t count) {
      require_plain_edges(edge_data);
      for (size_t i = 0; i < count; ++i)
        (runtime.graphs.graph(graph).*change)({runtime.take(from + i), runtime.take(to + i)});
    });
  }
  for (const auto& [name, list] :
       {std::pair("cudaGraphNodeGetDependencies", &Graph::before), {"cudaGraphNodeGetDependentNodes", &Graph::after}}) {
    calls.add(name,
              [list](Runtime& runtime, Address node, Pointer<Address> nodes, Address edge_data, Pointer<size_t> count) {
                require_plain_edges(edge_data);
                give_handles(runtime, (runtime.graphs.holder_of(node).*list)(node), nodes, count);
              });
  }
  calls.add("cudaGraphGetEdges", [](Runtime& runtime, Address graph, Pointer<Address> from, Pointer<Address> to,
                                    Address edge_data, Pointer<size_t> count) {
    require_plain_edges(edge_data);
    Handles sources;
    Handles targets;
    for (const Graph::Edge& it : runtime.graphs.graph(graph).edges)
      sources.push_back(it.from), targets.push_back(it.to);
    give_handles(runtime, sources, from, count);
    give_handles(runtime, targets, to, count);
  });
}

void list_nodes(Runtime& runtime, Address handle, Pointer<Address> nodes, Pointer<size_t> count) {
  const Graph& graph = runtime.graphs.graph(handle);
  Handles found;
  for (const auto& [node, it] : graph.nodes) {
    if (runtime.call() == "cudaGraphGetNodes" || graph.before(node).empty()) found.push_back(node);
  }
  give_handles(runtime, found, nodes, count);
}

void instantiate(Runtime& runtime, Pointer<Address> result, Address graph, uint64_t flags) {
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) refuse("graph.device_launch"_id);
  Plan plan(runtime.graphs.graph(graph));
  runtime.timeline.spend(costs::kInstantiateNode * double(plan.steps.size() + 1));
  runtime.log({.kind = HostEvent::Kind::allocate, .label = {"graph.nodes"_id, {{"nodes", plan.steps.size()}}}});
  runtime.give(result, runtime.graphs.add(std::move(plan)));
}

cudaGraphExecUpdateResult compare_plans(const Plan& old, const Plan& now) {
  const auto type_of = [](const Plan::Step& it) { return it.node.type; };
  if (!std::ranges::equal(old.steps, now.steps, {}, &Plan::Step::after, &Plan::Step::after))
    return cudaGraphExecUpdateErrorTopologyChanged;
  return std::ranges::equal(old.steps, now.steps, {}, type_of, type_of) ? cudaGraphExecUpdateSuccess
                                                                        : cudaGraphExecUpdateErrorNodeTypeChanged;
}

void update(Runtime& runtime, Address handle, Address graph, Pointer<cudaGraphExecUpdateResultInfo> result) {
  Plan& plan = runtime.graphs.plan(handle);
  const Plan wanted(runtime.graphs.graph(graph));
  const cudaGraphExecUpdateResult verdict = compare_plans(plan, wanted);
  runtime.give(result, {verdict});
  if (verdict != cudaGraphExecUpdateSuccess) fail(cudaErrorGraphExecUpdateFailure, kFailedCall, "graph.unlike"_id);
  for (size_t i = 0; i < plan.steps.size(); ++i) plan.steps[i].node = wanted.steps[i].node;
}

// The client runs each host node that it is given, and then asks for the rest of the graph.
class GraphLauncher {
 public:
  void launch(Runtime& runtime, Address handle, cudaStream_t in, Pointer<HostCall> next) {
    const Plan& plan = runtime.graphs.plan(handle);
    const int stream = runtime.stream(in).number;
    runtime.captures.forbid_in(stream);
    std::vector<int>& streams = branches_.try_emplace(stream, 1, stream).first->second;
    while (streams.size() < plan.branches)
      streams.push_back(runtime.add_stream(runtime.timeline.device_of(stream), cudaStreamNonBlocking, 0).number);
    runtime.timeline.spend(costs::kGraphLaunch);
    ++runtime.record.totals.graph_launches;
    runtime.log({.kind = HostEvent::Kind::graph, .label = {"graph.nodes"_id, {{"nodes", plan.steps.size()}}}});
    replays_.insert_or_assign(runtime.thread(), Replay(runtime, plan, streams));
    resume(runtime, next);
  }

  void resume(Runtime& runtime, Pointer<HostCall> next) {
    require_argument(replays_.contains(runtime.thread()), "graph.no_plan"_id);
    runtime.give(next, replays_.at(runtime.thread()).advance(runtime).value_or(HostCall()));
  }

 private:
  std::map<int, std::vector<int>> branches_;  // of the graphs that are launched in each stream
  std::map<uint64_t, Replay> replays_;        // by thread
};

}  // namespace

void add_graph_calls(Calls& calls) {
  add_capture_calls(calls);
  add_node_calls(calls);
  add_edge_calls(calls);
  calls.add("cudaGraphCreate", [](Runtime& runtime, Pointer<Address> graph, unsigned flags) {
    require_argument(flags == 0, "cuda.bad_flags"_id);
    runtime.give(graph, runtime.graphs.add());
  });
  calls.add("cudaGraphClone", [](Runtime& runtime, Pointer<Address> clone, Address graph) {
    runtime.give(clone, runtime.graphs.clone(graph));
  });
  calls.add("cudaGraphDestroy", [](Runtime& runtime, Address graph) { runtime.graphs.remove_graph(graph); });
  for (const char* name : {"cudaGraphGetNodes", "cudaGraphGetRootNodes"}) calls.add(name, list_nodes);
  calls.add("cudaGraphNodeGetType", [](Runtime& runtime, Address node, Pointer<cudaGraphNodeType> type) {
    runtime.give(type, runtime.graphs.holder_of(node).nodes[node].type);
  });

  for (const char* name : {"cudaGraphInstantiate", "cudaGraphInstantiateWithFlags"}) calls.add(name, instantiate);
  calls.add("cudaGraphExecUpdate", update);
  calls.add("cudaGraphExecDestroy", [](Runtime& runtime, Address plan) { runtime.graphs.remove_plan(plan); });
  calls.add("cudaGraphUpload", [](Runtime& runtime, Address plan, cudaStream_t stream) {
    runtime.graphs.plan(plan);
    runtime.stream(stream);
  });
  const auto launcher = std::make_shared<GraphLauncher>();
  calls.add("cudaGraphLaunch", [launcher](Runtime& runtime, Address plan, cudaStream_t stream, Pointer<HostCall> next) {
    launcher->launch(runtime, plan, stream, next);
  });
  calls.add("resume_graph", [launcher](Runtime& runtime, Pointer<HostCall> next) { launcher->resume(runtime, next); });
}

}  // namespace warploom::runtime
