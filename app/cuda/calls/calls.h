// The table of the calls that the runtime serves. Each is a function of the Runtime and of the call's own
// arguments, with an Address or a Pointer where the program had a pointer. It returns nothing, or
// throws Failure; one that returns a code does so without setting the thread's last error.
#pragma once

#include <texture_types.h>

#include "app/cuda/end.h"
#include "app/cuda/launchable.h"
#include "app/cuda/queue.h"

namespace warploom::runtime {

class Calls {
 public:
  enum class AfterAFault : uint8_t { fails, works };
  struct Call {
    std::function<cudaError_t(Runtime&, ByteReader&)> serve;
    size_t argument_bytes;
    AfterAFault after_a_fault;
    std::optional<int> library_status;
    bool is_the_drivers = false;  // so it leaves the thread's last error alone
  };

  Calls();

  // Serves a call that is in the table. Its arguments come one after another, with no padding.
  // Throws InputError if the program cannot go on, and Cancelled.
  cudaError_t answer(Runtime& runtime, const Caller& caller, std::string_view arguments) const;

  template <typename Serve>
  void add(const char* name, Serve serve, AfterAFault after_a_fault = AfterAFault::fails) {
    using Signature = decltype(std::function(serve));
    table_[name] = bind(std::move(serve), after_a_fault, static_cast<Signature*>(nullptr));
  }

  // A library's call has codes of its own, and leaves the thread's last error alone. `status` is for a Failure that
  // names none.
  template <typename Serve>
  void add_library_call(const char* name, int status, Serve serve, AfterAFault after_a_fault = AfterAFault::fails) {
    add(name, std::move(serve), after_a_fault);
    table_[name].library_status = status;
  }

  // For hints, which change nothing that a program can see.
  template <typename... Arguments>
  void accept(const char* name) {
    add(name, [](Runtime&, Arguments...) {});
  }

  void put(const char* name, Call call) { table_[name] = std::move(call); }
  const Call* find(std::string_view name) const {
    const auto found = table_.find(name);
    return found == table_.end() ? nullptr : &found->second;
  }

 private:
  template <typename Serve, typename Result, typename... Arguments>
  static Call bind(Serve serve, AfterAFault after_a_fault, std::function<Result(Runtime&, Arguments...)>*) {
    const auto unpack = [serve = std::move(serve)](Runtime& runtime, [[maybe_unused]] ByteReader& bytes) {
      const std::tuple<Runtime&, Arguments...> arguments{runtime, bytes.read<Arguments>()...};
      if constexpr (std::is_void_v<Result>) {
        return std::apply(serve, arguments), cudaSuccess;
      } else {
        return std::apply(serve, arguments);
      }
    };
    return {unpack, (sizeof(Arguments) + ... + 0), after_a_fault};  // NOLINT(bugprone-sizeof-expression)
  }

  std::map<std::string_view, Call> table_;
};

void add_device_calls(Calls& calls);
void add_memory_calls(Calls& calls);
void add_copy_calls(Calls& calls);
void add_texture_calls(Calls& calls);
void add_stream_calls(Calls& calls);
void add_kernel_calls(Calls& calls);
void add_tensor_map_calls(Calls& calls);
void add_graph_calls(Calls& calls);
void add_cublas_calls(Calls& calls);
void add_curand_calls(Calls& calls);
void add_driver_calls(Calls& calls);  // once the others are there

// What several families need. Each throws Failure.
Buffer& allocate(Runtime& runtime, Buffer::Kind kind, uint64_t bytes);
Buffer& add_buffer(Runtime& runtime, Buffer::Kind kind, uint64_t bytes, Address address = 0);  // in no time
void allocate_in_stream(Runtime& runtime, Pointer<Address> result, size_t bytes, cudaStream_t stream);
void allocate_pitched(Runtime& runtime, Pointer<Address> result, Pointer<size_t> pitch, size_t width, size_t height);
void free_after_waiting(Runtime& runtime, Address address, std::initializer_list<Buffer::Kind> kinds);
void release(Runtime& runtime, Buffer& buffer);
cudaFuncCache cache_preference(unsigned number);
void reset_device(Runtime& runtime, int device);
void wait_for_device(Runtime& runtime, int device);
void enable_peer(Runtime& runtime, int peer, unsigned flags);
void disable_peer(Runtime& runtime, int peer);
Address add_array(Runtime& runtime, const cudaChannelFormatDesc& format, cudaExtent size, unsigned flags);
Buffer& array_at(Runtime& runtime, Address handle);
// Here x and the width count bytes.
Rows in_array(Runtime& runtime, Address array, const cudaPos& at, const cudaExtent& size);
Texture texture_in(Runtime& runtime, const cudaResourceDesc& resource);
uint64_t add_texture(Runtime& runtime, const cudaResourceDesc& where, const cudaTextureDesc& wishes);
LaunchAttributes attributes_of(Runtime& runtime, const cudaLaunchConfig_t& configuration);
cudaFuncAttributes attributes_of_kernel(Runtime& runtime, Address stub);
void set_attribute(Runtime& runtime, Address stub, int attribute, int value);
int resident_clusters_of(Runtime& runtime, Address stub, const cudaLaunchConfig_t& it);
void launch_kernel(Runtime& runtime, const Queue& queue, Address stub, const cudaLaunchConfig_t& sizes,
                   Address arguments, const LaunchAttributes& attributes = {});
void copy_1d(Runtime& runtime, Queue queue, Address to, Address from, size_t bytes, int kind);
void copy_3d(Runtime& runtime, Queue queue, Pointer<cudaMemcpy3DParms> parameters);
Node host_node(Runtime& runtime, const HostCall& call);
// These two are nodes of a graph, and do not just join its branches.
void record_for_the_host(Runtime& runtime, Queue queue, Address event);
void wait_for_an_outside_event(Runtime& runtime, Queue queue, Address event);

}  // namespace warploom::runtime
