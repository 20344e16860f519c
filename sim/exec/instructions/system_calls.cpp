// The functions that the driver provides to kernels.
#include "sim/core/bytes.h"
#include "sim/core/kernel_printf.h"
#include "sim/core/printf.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/memory.h"

namespace warploom::exec {
namespace {

struct Call {
  Warp& warp;
  int lane;
  int instruction;
  std::array<uint64_t, 5> arguments{};

  Context& context() const { return *warp.context; }
  Culprit culprit() const { return Context::culprit(warp, instruction, lane); }

  uint64_t read(uint64_t address, int bytes) const {
    const std::byte* data = peek(warp, lane, address, bytes);
    return data == nullptr ? 0 : read_bits(data, bytes);
  }

  std::string text_at(uint64_t address) const {
    if (address == 0) return "(null)";
    std::string text;
    while (const char letter = char(read(address++, 1))) text += letter;
    return text;
  }
};

MessageId cure_for(std::string_view conversion) {
  const auto has = [&](std::string_view part) { return conversion.find(part) != std::string_view::npos; };
  if (has(".*")) return "printf.write_precision"_id;
  if (has("hh")) return "printf.use_int"_id;
  return has("z") || has("j") || has("t") || has("q") ? "printf.use_long_long"_id : "printf.use_plain"_id;
}

std::optional<Message> flaw_in(const KernelPrintf& printed, bool has_arguments) {
  if (!printed.unsupported.empty())
    return Message("printf.unsupported"_id,
                   {{"conversion", printed.unsupported}, {"cure", cure_for(printed.unsupported)}});
  if (printed.arguments > kMostPrintfArguments)
    return Message("printf.too_many"_id, {{"count", printed.arguments}, {"limit", kMostPrintfArguments}});
  if (printed.arguments > 0 && !has_arguments) return "printf.no_arguments"_id;
  return std::nullopt;
}

// Returns the number of arguments used, or -1 if there is no format.
uint64_t print(const Call& call) {
  if (call.arguments[0] == 0) return ~uint64_t{0};
  uint64_t at = call.arguments[1];
  const auto next = [&](int bytes) {
    at = round_up(at, bytes) + bytes;
    tell_of_printing(call.warp, call.lane, call.instruction, at - bytes, bytes);
    return call.read(at - bytes, bytes);
  };
  const std::string format = call.text_at(call.arguments[0]);
  const KernelPrintf printed =
      print_as_a_gpu_does(format, next, [&](uint64_t address) { return call.text_at(address); });
  append_printed(call.context().printed, printed.text);
  if (const std::optional<Message> flaw = flaw_in(printed, call.arguments[1] != 0)) {
    call.context().reporter.report(FindingKind::printf_format, Severity::error, call.culprit(),
                                   [&](Finding& it) { it.message = *flaw; });
  }
  return std::min(printed.arguments, kMostPrintfArguments);
}

uint64_t fail_assertion(const Call& call) {
  call.context().stop(FindingKind::assertion, call.culprit(),
                      {"stop.assertion"_id, {{"code", call.text_at(call.arguments[0])}}});
}

uint64_t allocate(const Call& call) {
  Device& device = call.context().state.device;
  const uint64_t bytes = call.arguments[0];
  if (bytes == 0 || bytes > device.heap_bytes_left) return 0;
  device.heap_bytes_left -= bytes;
  Allocation& allocation = device.allocate({kHeapName, ptx::Space::global, bytes, 4});
  allocation.written.emplace(bytes);
  return allocation.address;
}

uint64_t release(const Call& call) {
  Device& device = call.context().state.device;
  const uint64_t address = call.arguments[0];
  if (address == 0) return 0;
  const Allocation* allocation = device.near(address);
  if (allocation == nullptr || allocation->region.name != kHeapName || !device.free(address)) {
    call.context().stop(FindingKind::out_of_bounds, call.culprit(), "address.bad_free"_id);
  }
  device.heap_bytes_left += allocation->region.bytes;
  return 0;
}

}  // namespace

void decode_system_call(Decoder& d, std::string_view name) {
  static const std::map<std::string_view, uint64_t (*)(const Call&)> functions{
      {"vprintf", print}, {"__assertfail", fail_assertion}, {"malloc", allocate}, {"free", release}};
  const auto function = functions.find(name);
  if (function == functions.end()) {
    const bool launches = name.find("cudaCDP") != std::string_view::npos || name.starts_with("cudaLaunch") ||
                          name.starts_with("cudaGetParam");
    d.unsupported({launches ? "unsupported.dynamic_parallelism"_id : "unsupported.undefined_function"_id,
                   {{"name", ptx::readable_name(std::string(name))}}});
  }
  d.program().allocates |= name == "malloc" || name == "free";
  d.emit([run = function->second, instruction = d.index(), arguments = d.segment().arguments,
          results = d.segment().results](Warp& warp) {
    for (const int lane : LanesOf(warp.active)) {
      std::byte* frame = warp.local + lane * warp.context->state.program.local_bytes + warp.frame;
      Call call{warp, lane, instruction};
      for (size_t i = 0; i < std::min(arguments.size(), call.arguments.size()); ++i) {
        call.arguments[i] = read_bits(frame + arguments[i].offset, std::min(arguments[i].bytes, 8U));
      }
      const uint64_t result = run(call);
      if (!results.empty()) std::memcpy(frame + results[0].offset, &result, std::min(results[0].bytes, 8U));
    }
  });
}

}  // namespace warploom::exec
