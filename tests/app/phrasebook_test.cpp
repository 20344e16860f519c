#include "app/course/phrasebook.h"

#include "tests/support/support.h"

namespace warploom::test {

TEST_CASE("A sentence is translated by its pattern, and a user's words are kept") {
  app::Phrasebook book("test.toml", R"toml(
    "{} warp(s)" = "{} 个线程束"
    "{buffer} needs {}" = "{1}用到 {0}")toml");
  CHECK(book.translate("1 warp") == "1 个线程束");
  CHECK(book.translate("2 warps needs 3 warps") == "3 个线程束用到 2 warps");
  CHECK(book.translate(app::as_is("1 warp")) == "1 warp");
  CHECK(book.translate("a needs many lanes") == "a needs many lanes");
  CHECK(book.untranslated() == std::set<std::string>{"a needs many lanes"});
  CHECK_THROWS_WITH(app::Phrasebook("bad.toml", "'{} a' = '{} {}'"), ContainsSubstring("bad.toml:1"));
}

TEST_CASE("A hole takes neither the next clause nor half of a bracket") {
  app::Phrasebook book(app::Language::chinese);
  CHECK(book.translate("line 6: 32 lanes load from a") == "第 6 行：32 个通道从 a 读取");
  CHECK_THAT(book.translate("Thread (0, 1) of block (2, 3) reads a[5], which is before its start."),
             ContainsSubstring("线程块 (2, 3) 的线程 (0, 1) 读取 a[5]"));
}

}  // namespace warploom::test
