// Loading device code, and finding its kernels and variables. A library is a module here, and its kernel a function.
#include "app/cuda/driver_calls/table.h"
#include "app/cuda/images.h"

namespace warploom::runtime {
namespace {

// The options of a load, each with a place in an array of values that the driver may write to.
class JitOptions {
 public:
  JitOptions(Runtime& runtime, unsigned count, Pointer<int> options, Pointer<uint64_t> values) : runtime_(runtime) {
    for (unsigned i = 0; i < count; ++i) places_[runtime.take(options + i)] = values + i;
  }

  uint64_t value_of(CUjit_option option) const {
    return places_.contains(option) ? runtime_.take(places_.at(option)) : 0;
  }

  void write_log(CUjit_option buffer, CUjit_option size, std::string_view text) const {
    const auto room = uint32_t(value_of(size));
    if (value_of(buffer) == 0 || room == 0) return;
    give_text(runtime_, value_of(buffer), room, text);
    runtime_.give(places_.at(size), std::min<uint64_t>(text.size(), room - 1));
  }

 private:
  Runtime& runtime_;
  std::map<int, Pointer<uint64_t>> places_;
};

void load_module(Runtime& runtime, Pointer<Address> result, Address image, unsigned count, Pointer<int> names,
                 Pointer<uint64_t> values) {
  const JitOptions options(runtime, count, names, values);
  options.write_log(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
  try {
    DeviceCode code = read_image(runtime, image, int(options.value_of(CU_JIT_MAX_REGISTERS)));
    runtime.give(result, runtime.modules.add_image(std::move(code)));
  } catch (const Failure& failure) {
    options.write_log(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, failure.message.english());
    throw;
  }
  options.write_log(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, "");
}

// Programs look for what may not be there, so that is no mistake.
cudaError_t find_variable(Runtime& runtime, Pointer<Address> address, Pointer<size_t> bytes, Address module,
                          Address name) {
  const Buffer* buffer = runtime.modules.variable_of_image(module, take_text(runtime, name), runtime.current_device());
  if (buffer == nullptr) return cudaErrorSymbolNotFound;
  if (address.address != 0) runtime.give(address, buffer->address);
  if (bytes.address != 0) runtime.give(bytes, buffer->bytes);
  return cudaSuccess;
}

}  // namespace

void add_module_calls(DriverTable& table) {
  constexpr auto kInAnyContext = DriverTable::Needs::start;
  table.add("cuModuleLoadDataEx", load_module);
  table.add("cuModuleLoadData", [](Runtime& runtime, Pointer<Address> result, Address image) {
    load_module(runtime, result, image, 0, {}, {});
  });
  for (const char* name : {"cuModuleLoad", "cuModuleLoadFatBinary"}) table.add_like(name, "cuModuleLoadData");
  table.add(
      "cuLibraryLoadData",
      [](Runtime& runtime, Pointer<Address> result, Address image, Pointer<int> names, Pointer<uint64_t> values,
         unsigned count, Address, Address, unsigned) { load_module(runtime, result, image, count, names, values); },
      kInAnyContext);
  table.add_like("cuLibraryLoadFromFile", "cuLibraryLoadData", kInAnyContext);
  for (const char* name : {"cuModuleUnload", "cuLibraryUnload"})
    table.add(name, [](Runtime& runtime, Address module) { runtime.modules.remove_image(module); }, kInAnyContext);
  for (const char* name : {"cuModuleGetFunction", "cuLibraryGetKernel"}) {
    table.add(
        name,
        [](Runtime& runtime, Pointer<Address> result, Address module, Address symbol) {
          runtime.give(result,
                       runtime.modules.kernel_of_image(module, take_text(runtime, symbol), runtime.current_device()));
        },
        kInAnyContext);
  }
  for (const char* name : {"cuModuleGetGlobal", "cuLibraryGetGlobal"}) table.add(name, find_variable);
  for (const char* name : {"cuLibraryGetModule", "cuKernelGetFunction"})
    table.add(name, [](Runtime& runtime, Pointer<Address> result, Address same) { runtime.give(result, same); });
}

}  // namespace warploom::runtime
