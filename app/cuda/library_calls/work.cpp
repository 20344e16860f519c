#include "app/cuda/library_calls/work.h"

#include "app/cuda/checks/fill_checks.h"
#include "app/cuda/checks/launch_checks.h"
#include "app/cuda/checks/mistakes.h"
#include "app/cuda/checks/unwritten.h"
#include "app/cuda/costs.h"
#include "sim/analysis/roofline.h"

namespace warploom::runtime {

void LibraryWork::abandon(FindingKind kind, const Message& message, const Matrix& matrix, bool faults) {
  if (!message.empty())
    runtime_.report(kind, Severity::error, message.with({"call", runtime_.call()}).with({"name", matrix.name}));
  faults_ = faults;
  throw Abandoned();
}

// Like a kernel, the library faults only if it strays from all memory.
End LibraryWork::find(const Matrix& matrix) {
  const uint64_t size = bytes_of(matrix.element);
  Buffer* const buffer = runtime_.modules.find_buffer(matrix.address);
  const End end{
      {}, {matrix.address, size * std::abs(matrix.leading)}, {size * matrix.rows, size_t(matrix.columns), 1}, buffer};
  if (buffer == nullptr) {
    abandon(matrix.address == 0 ? FindingKind::null_pointer : FindingKind::host_pointer,
            matrix.address == 0 ? "library.null"_id : "library.host_memory"_id, matrix, true);
  }
  if (buffer->freed_at)
    abandon(FindingKind::use_after_free, {"library.freed"_id, {{"freed", describe_freeing(*buffer)}}}, matrix, false);
  const double span = double(end.rows.pitch) * double(matrix.columns - 1) + double(end.size.width);
  if (!buffer->holds(matrix.address) || span > double(buffer->address + buffer->bytes - matrix.address)) {
    const Message facts("cuda.past_the_end"_id, {{"bytes", end.span()},
                                                 {"place", buffer->place_of(matrix.address)},
                                                 {"buffer", buffer->name},
                                                 {"size", buffer->bytes}});
    abandon(FindingKind::out_of_bounds, {"library.past_the_end"_id, {{"facts", facts}}}, matrix, false);
  }
  if (!check_within_reach(runtime_, *buffer, runtime_.timeline.device_of(stream_), runtime_.call()))
    abandon(FindingKind::other_device, {}, matrix, true);
  if (buffer->kind == Buffer::Kind::registered) runtime_.host.read(buffer->address, runtime_.memory.bytes_of(*buffer));
  return end;
}

std::byte* LibraryWork::column(const End& end, const Matrix& matrix, int64_t number) const {
  return runtime_.device.at(end.row(matrix.leading < 0 ? matrix.columns - 1 - number : number), end.size.width);
}

Dense LibraryWork::read(const Matrix& matrix) {
  if (matrix.rows == 0 || matrix.columns == 0) return {matrix.rows, matrix.columns};
  const End& end = read_.emplace_back(find(matrix));
  if (end.buffer->filled.empty()) {
    runtime_.report(FindingKind::unwritten_input, Severity::warning,
                    {"slip.reads_unwritten"_id, {{"kernel", runtime_.call()}, {"buffer", end.buffer->name}}});
  }
  Dense dense{matrix.rows, matrix.columns};
  const int size = bytes_of(matrix.element);
  for (int64_t x = 0; x < matrix.columns; ++x) {
    const std::byte* first = column(end, matrix, x);
    for (int64_t y = 0; y < matrix.rows; ++y)
      dense.cells[x * matrix.rows + y] = load_element(matrix.element, first + y * size);
  }
  return dense;
}

void LibraryWork::write(const Matrix& matrix, std::span<const double> cells) {
  if (matrix.rows == 0 || matrix.columns == 0) return;
  End end = find(matrix);
  for (int64_t x = 0; x < matrix.columns; ++x)
    store_elements(matrix.element, cells.subspan(x * matrix.rows, matrix.rows), column(end, matrix, x));
  if (end.buffer->kind == Buffer::Kind::registered)
    runtime_.host.write(end.buffer->address, runtime_.memory.bytes_of(*end.buffer));
  if (end.span() == end.bytes()) end.size = {end.bytes(), 1, 1};
  follow_written_bytes(end, nullptr);
  forget_fill(*end.buffer, end.extent());
  written_.push_back(end);
}

void LibraryWork::count(Arithmetic kind, double operations) {
  arithmetic_microseconds_ += 1e6 * operations / (costs::kLibraryEfficiency * analysis::peak_of(kind, runtime_.gpu));
}

void LibraryWork::follow(const Ticket& ticket) {
  runtime_.stream_order.add_transfer(runtime_, ticket, written_, read_);
  const Message user("slip.the_launch"_id, {{"kernel", runtime_.call()}, {"site", runtime_.site().name()}});
  for (const std::vector<End>* ends : {&read_, &written_}) {
    for (const End& end : *ends) {
      if (end.span() == end.bytes() && runtime_.options.simulation.checks)
        runtime_.guards.add(*end.buffer, end.extent(), ends == &written_, ticket, user);
    }
  }
}

void LibraryWork::perform(const Message& label, const std::function<void(LibraryWork&)>& work) {
  if (runtime_.fault) return;
  try {
    work(*this);
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): it has been reported
  }
  double bytes = 0;
  for (const std::vector<End>* ends : {&read_, &written_}) {
    for (const End& end : *ends) bytes += double(end.bytes());
  }
  const Profile& gpu = runtime_.gpu;
  const double microseconds =
      runtime_.timeline.time_to_start() +
      std::max(arithmetic_microseconds_, bytes / (1000 * gpu.dram_gb_per_second * gpu.dram_efficiency));
  const Ticket ticket = runtime_.timeline.enqueue(stream_, {Timeline::Engine::kernels, microseconds});
  ++runtime_.record.totals.library_calls;
  runtime_.record.totals.library_microseconds += microseconds;
  follow(ticket);
  if (faults_) runtime_.fault = {cudaErrorIllegalAddress, ticket};
  runtime_.log({.kind = HostEvent::Kind::library, .label = label, .is_estimated = true}, ticket);
}

void give_work(Runtime& runtime, cudaStream_t stream, double host_microseconds, const Message& label,
               const std::function<void(LibraryWork&)>& work) {
  const auto perform = [=](Runtime& it, Queue in) {
    it.timeline.spend(host_microseconds);
    LibraryWork(it, it.stream(in.stream).number).perform(label, work);
  };
  const Queue queue{stream, true};
  if (!defer(runtime, queue, cudaGraphNodeTypeKernel, perform)) perform(runtime, queue);
}

}  // namespace warploom::runtime
