#include "app/run/python_code.h"

#include <fmt/ranges.h>
#include <xxhash.h>

#include <charconv>

#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kBytesOnALine = 60;

// Line ends do not count, since git may change them.
std::string digest_of_script(std::string_view source) {
  std::string text(source);
  std::erase(text, '\r');
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string as_hexadecimal(std::string_view bytes) {
  std::string text;
  for (size_t at = 0; at < bytes.size(); ++at)
    text += fmt::format("{:02x}{}", uint8_t(bytes[at]), (at + 1) % kBytesOnALine == 0 ? "\n" : "");
  return text + '\n';
}

std::string from_hexadecimal(std::string digits) {
  std::erase_if(digits, [](char it) { return std::isxdigit(uint8_t(it)) == 0; });
  std::string bytes;
  for (size_t at = 0; at + 1 < digits.size(); at += 2) {
    uint8_t byte = 0;
    std::from_chars(&digits[at], &digits[at + 2], byte, 16);
    bytes += char(byte);
  }
  return bytes;
}

}  // namespace

// The first line says what the rest is, the source's digest, and the kernel's symbol.
std::string as_compiled_file(const Code& code, std::string_view source) {
  return fmt::format("{} {} {}\n{}", code.tile_ir.empty() ? "ptx" : "tile_ir", digest_of_script(source), code.symbol,
                     code.tile_ir.empty() ? code.ptx : as_hexadecimal(code.tile_ir));
}

gpu::Compiled read_compiled_file(const gpu::CompileRequest& request, const gpu::Compiler& compiler,
                                 Progress* progress) {
  const gpu::SourceFile& source = request.files.front();
  if (request.as_written) refuse("script.as_written"_id, {{"file", source.name}});
  const std::string_view text = request.files.size() > 1 ? std::string_view(request.files[1].text) : "";
  const size_t end = std::min(text.find('\n'), text.size());
  const std::vector<std::string_view> words = split(trimmed(text.substr(0, end)), ' ');
  if (words.size() != 3 || words[1] != digest_of_script(source.text))
    refuse("script.not_compiled"_id, {{"file", source.name}});
  gpu::Compiled compiled{.compiler = "Python", .instance_symbol = std::string(words[2])};
  const std::string rest(text.substr(std::min(end + 1, text.size())));
  if (words[0] == "tile_ir") {
    compiled.tile_ir = from_hexadecimal(rest);
  } else {
    compiled.ptx = rest;
    compiled.cubin = compiler.assemble(rest, request.architecture, request.max_registers, false, progress);
  }
  return compiled;
}

}  // namespace warploom::app
