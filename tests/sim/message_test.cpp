#include "app/text/language.h"
#include "sim/core/catalogue.h"
#include "sim/core/error.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

std::string filled_pattern(std::string_view pattern, std::initializer_list<Message::Given> arguments) {
  const std::vector<Catalogue::Patterns::value_type> patterns{{"a.b", pattern}, {"a.warp", "warp {n}"}};
  return Message("a.b"_id, arguments).in(Catalogue(patterns));
}

}  // namespace

TEST_CASE("Messages: a hole shows its argument in its own style") {
  CHECK(filled_pattern("{b} {a} {b}", {{"a", 1024}, {"b", "x"}}) == "x 1024 x");
  CHECK(filled_pattern("{a:,} {b:,} {c:,}", {{"a", -1234567}, {"b", UINT64_MAX}, {"c", 1999.6}}) ==
        "-1,234,567 18,446,744,073,709,551,615 2,000");
  CHECK(filled_pattern("{a:.1f} {b:#x} {b:.3g}", {{"a", 0.26}, {"b", 4096}}) == "0.3 0x1000 4.1e+03");
  CHECK(filled_pattern("{a:warp|warps}, {b:warp|warps}, {c:warp|warps}", {{"a", 0}, {"b", 1}, {"c", 2048}}) ==
        "0 warps, 1 warp, 2,048 warps");
  CHECK(filled_pattern("{a:?is|are} {b:?is|are}", {{"a", 1}, {"b", 2}}) == "is are");
  CHECK(filled_pattern("{a:^} {b:^}", {{"a", Message("a.warp"_id, {{"n", 3}})}, {"b", "线程"}}) == "Warp 3 线程");
  CHECK(filled_pattern("{{{a}}} }}", {{"a", 1}}) == "{1} }");
}

TEST_CASE("Messages: a user's text is never taken for a pattern or an id") {
  CHECK(filled_pattern("{a} {b}", {{"a", "{b} %s"}, {"b", "a.warp"}}) == "{b} %s a.warp");
  CHECK(Message::as_is("line {line}").in(chinese_catalogue()) == "line {line}");
  CHECK(Message::as_is("").empty());
}

TEST_CASE("Messages: an unknown id and a hole with no argument show as they are") {
  CHECK(Message::from_parts("newer.version", {}).english() == "newer.version");
  CHECK(filled_pattern("{a:,} and {b}", {{"b", 2}}) == "{a} and 2");
  CHECK(Message().english().empty());
}

TEST_CASE("Messages: one message is shown in either language, with all that is inside it") {
  const Message line = Message("text.line"_id).with({"line", 7});
  CHECK(line == Message("text.line"_id, {{"line", 7}}));
  CHECK(line != Message("text.line"_id, {{"line", 8}}));
  const Message list = joined("text.list"_id, std::vector{line, {}, Message::as_is("x"), line});
  CHECK(list.english() == "line 7, x, line 7");
  CHECK(list.in(chinese_catalogue()) == "第 7 行、x、第 7 行");
  CHECK(sentences({{}, line, {}}) == line);
}

TEST_CASE("Messages: an error on a line gives the line apart from its words") {
  try {
    refuse_at("a:1.cu", 7, Message::as_is("no"));
  } catch (const InputError& error) {
    CHECK(std::string(error.what()) == "a:1.cu:7: no");
    REQUIRE(error.remarks.size() == 1);
    CHECK((error.remarks[0].file == "a:1.cu" && error.remarks[0].line == 7));
    CHECK(error.remarks[0].message.english() == "no");
  }
}

}  // namespace warploom::test
