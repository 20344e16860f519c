#include "app/workspace/phrasebook.h"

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

}  // namespace warploom::test
