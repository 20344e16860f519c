#include "app/cuda/images.h"

#include <algorithm>

#include "sim/core/text.h"
#include "sim/sass/elf.h"

namespace warploom::runtime {
namespace {

constexpr uint64_t kLargestImage = 256 << 20;
constexpr uint64_t kLargestTileIr = 16 << 20;
constexpr std::string_view kFatBinaryStart = "\x50\xed\x55\xba";
constexpr std::string_view kWrapperStart = "\xb1\x43\x62\x46";

// It goes a page at a time, since the next may not be there.
template <typename IsEnough>
std::string take_until(Runtime& runtime, Address from, IsEnough is_enough) {
  std::string all = runtime.take_bytes(from, kPageBytes - from % kPageBytes);
  for (std::string page = all; !is_enough(page, all.size()); all += page) {
    page.resize(kPageBytes);
    if (!runtime.memory.read(from + all.size(), std::as_writable_bytes(std::span(page)))) break;
  }
  return all;
}

// The file ends with its table of sections or with that of segments.
std::string take_cubin(Runtime& runtime, Address from) {
  constexpr size_t kSegmentsOffset = 32;
  const auto header = runtime.take(Pointer<sass::Elf::Header>{from});
  const auto [own_bytes, segment_bytes, segments, section_bytes] = header.sizes;
  const uint64_t end =
      std::max(header.sections_offset + uint64_t{header.sections} * section_bytes,
               runtime.take(Pointer<uint64_t>{from + kSegmentsOffset}) + uint64_t{segments} * segment_bytes);
  if (end > kLargestImage) fail(cudaErrorInvalidKernelImage, kFailedCall, "driver_api.not_code"_id);
  return runtime.take_bytes(from, end);
}

// The cubin's line table counts lines of the PTX, of which it keeps a copy with no comments or source positions.
bool has_lines_of(std::string_view cubin, std::string_view ptx) {
  const auto letters_of = [](std::string_view line) {
    std::string letters(line);
    std::erase_if(letters, [](char it) { return std::isspace(uint8_t(it)) != 0; });
    return letters;
  };
  const std::string copy = sass::embedded_ptx(cubin);
  const std::vector<std::string_view> copied = split(copy, '\n');
  const std::vector<std::string_view> lines = split(ptx, '\n');
  for (size_t i = 0; i < copied.size(); ++i) {
    if (!letters_of(i < lines.size() ? lines[i] : "").starts_with(letters_of(copied[i]))) return false;
  }
  return !trimmed(copy).empty();
}

DeviceCode assembled(Runtime& runtime, std::string ptx, int max_registers) {
  DeviceCode code{{ptx_with_shown_names(std::move(ptx), runtime.host)}};
  try {
    code.cubin = runtime.compiler.assemble(code.ptx.front(), runtime.gpu.architecture, max_registers, false,
                                           runtime.options.simulation.progress);
  } catch (const gpu::ToolMissing&) {
    throw;
  } catch (const gpu::ToolFailed&) {
    throw;
  } catch (const InputError& error) {
    fail(cudaErrorInvalidPtx, kFailedCall, error.message);
  }
  return code;
}

DeviceCode with_its_ptx(Runtime& runtime, std::string cubin) {
  const auto handed = runtime.modules.ptx_of_cubins.find(std::hash<std::string>()(cubin));
  std::string ptx = handed != runtime.modules.ptx_of_cubins.end() ? handed->second : sass::embedded_ptx(cubin);
  if (trimmed(ptx).empty()) refuse("driver_api.only_machine_code"_id);
  for (const auto& [symbol, kernel] : sass::read_cubin(cubin)) {
    if (kernel.architecture / 10 == runtime.gpu.architecture / 10 && kernel.architecture <= runtime.gpu.architecture)
      continue;
    fail(cudaErrorNoKernelImageForDevice, kFailedCall,
         {"native.architecture"_id, {{"asked", kernel.architecture}, {"architecture", runtime.gpu.architecture}}});
  }
  if (!has_lines_of(cubin, ptx)) return assembled(runtime, std::move(ptx), 0);
  return {.ptx = {ptx_with_shown_names(std::move(ptx), runtime.host)}, .cubin = std::move(cubin)};
}

}  // namespace

std::string take_text(Runtime& runtime, Address from) {
  const std::string text = take_until(runtime, from, [](const std::string& page, size_t all) {
    return page.find('\0') != std::string::npos || all > kLargestImage;
  });
  return text.substr(0, text.find('\0'));
}

void hand_over(Runtime& runtime, Address cubin, std::string ptx) {
  runtime.modules.ptx_of_cubins[std::hash<std::string>()(take_cubin(runtime, cubin))] = std::move(ptx);
}

DeviceCode read_image(Runtime& runtime, Address image, int max_registers) {
  const std::string start = take_text(runtime, image);
  if (start.starts_with(kWrapperStart)) return read_fat_binary(runtime.memory, runtime.host, image);
  if (start.starts_with(kFatBinaryStart)) return read_bare_fat_binary(runtime.memory, runtime.host, image);
  if (start.starts_with("\177ELF")) return with_its_ptx(runtime, take_cubin(runtime, image));
  if (start == "\177TileIR") {
    const auto is_enough = [](const std::string&, size_t all) { return all >= kLargestTileIr; };
    return {.tile_ir = tile_ir_with_shown_names(take_until(runtime, image, is_enough), runtime.host)};
  }
  if (start.find(".version") == std::string::npos)
    fail(cudaErrorInvalidKernelImage, kFailedCall, "driver_api.not_code"_id);
  return assembled(runtime, start, max_registers);
}

}  // namespace warploom::runtime
