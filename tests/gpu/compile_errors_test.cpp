// What a failed compile tells an editor.
#include "app/text/language.h"
#include "sim/os/packed_message.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Places = std::vector<std::string>;

InputError failure_of(const std::string& name, const std::string& text) {
  const gpu::CompileRequest request{{{name, text}}, 90};
  const gpu::Compiler& compiler = runner().compiler();
  try {
    name.ends_with(".ptx") ? compiler.compile_ptx(request, nullptr) : compiler.compile(request, nullptr);
  } catch (const InputError& error) {
    return error;
  }
  return InputError(Message());
}

Places places_of(const InputError& error) {
  Places places;
  for (const Remark& remark : error.remarks) places.push_back(fmt::format("{}:{}", remark.file, remark.line));
  places.erase(std::ranges::unique(places).begin(), places.end());
  return places;
}

}  // namespace

TEST_CASE("Compile errors: each has its line and the compiler's words, and a warning is not one") {
  const InputError error =
      failure_of("my (2).cu", "__global__ void k(int* out) {\nint unused;\n*out = a;\n*out = b; }");
  REQUIRE(places_of(error) == Places{"my (2).cu:3", "my (2).cu:4"});
  CHECK(error.remarks[0].message.english() == "error: identifier \"a\" is undefined");
  CHECK_THAT(error.what(), ContainsSubstring("my (2).cu:3: error: identifier"));
  CHECK(places_of(failure_of("k.cu", "\n#include \"absent.h\"")) == Places{"k.cu:2"});
}

TEST_CASE("Compile errors: one inside a library is put on the line that used it") {
  CHECK(places_of(
            failure_of("k.cu", "#include <cuda/std/array>\n\n__global__ void k() { cuda::std::array<void, 2> a; }")) ==
        Places{"k.cu:3"});
}

TEST_CASE("Compile errors: the assembler's are put on the asm statement, or on the line of PTX") {
  const std::string statement = GENERATE("frob.b32 %0, %0;", "add.s32 %0 %0 1;");
  CHECK(places_of(failure_of("k.cu", "__global__ void k(int* out) {\nint x = *out;\nasm(\"" + statement +
                                         "\" : \"+r\"(x));\n*out = x; }")) == Places{"k.cu:3"});
  CHECK(places_of(failure_of("k.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n.entry k() {\nfrob;\n}")) ==
        Places{"k.ptx:5"});
}

TEST_CASE("A child's message keeps its id and arguments, and so can be said in any language") {
  const Message inner("compile.timed_out"_id, {{"tool", "compile.the_compiler"_id}, {"seconds", 1.5}});
  const Message sent("text.at_line"_id, {{"file", "a.cu"}, {"line", -3}, {"problem", inner}, {"spare", UINT64_MAX}});
  const Message received = os::unpack_message(os::packed(sent));
  CHECK(received == sent);
  CHECK_THAT(received.in(chinese_catalogue()), ContainsSubstring("编译器在 1.5 秒内"));
  CHECK_THROWS_AS(os::unpack_message("plain words"), InputError);
}

}  // namespace warploom::test
