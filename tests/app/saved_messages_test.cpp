// What a trace says can be shown in either language, whichever release saved it.
#include <regex>

#include "app/files/saved_message.h"
#include "app/files/trace_file.h"
#include "app/program/program_trace.h"
#include "app/text/language.h"
#include "sim/core/text.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using app::codec::MessageReader;

// Code has English words too, but not side by side, and none of these.
bool has_english_prose(const std::string& chinese) {
  static const std::regex prose(
      R"(\b([a-z]+ [a-z]+|of|is|the|writes|updates|store|source|destination|reading|writing)\b|[{}])");
  return std::regex_search(chinese, prose);
}

std::string chinese_of(const std::string& english, const char* parts = "null") {
  return MessageReader().read(english, nlohmann::json::parse(parts)).in(chinese_catalogue());
}

std::vector<Message> messages_in(const os::Path& trace) {
  std::vector<Message> all;
  if (app::is_program_trace(trace)) {
    for (const Finding& it : app::load_program(trace).findings()) all.push_back(it.message);
    return all;
  }
  for (const app::Run& run : app::load_runs(trace)) {
    for (const Finding& it : run.findings()) all.push_back(it.message);
    if (run.main.simulated && trace_of(run).timing) all.push_back(trace_of(run).timing->bound);
    all.push_back(run.beneath_problem);
  }
  return all;
}

}  // namespace

// If this fails because a sentence was reworded, add its old words to released.toml, in every language.
TEST_CASE("Saved messages: each sentence that the first release saved comes out in both languages") {
  const std::string text = os::read_file(in_tests("formats/sentences_1.txt"), 1 << 20);
  REQUIRE(split(text, '\n').size() > 150);
  MessageReader reader;
  for (const std::string_view english : split(text, '\n')) {
    const Message message = reader.read(std::string(english), {});
    const std::string chinese = message.in(chinese_catalogue());
    CAPTURE(english, chinese);
    CHECK((message.english() == english && chinese != english && !has_english_prose(chinese)));
  }
}

TEST_CASE("Saved messages: a user's words stay as they are, even when they are also ours") {
  CHECK(chinese_of("Thread (1, 2) of block 3 reads writes[1000] after it was freed.") ==
        Message("address.freed"_id, {{"thread", Message("kernel.thread"_id, {{"thread", "(1, 2)"}, {"block", 3}})},
                                     {"verb", "kernel.reads"_id},
                                     {"element", "writes[1000]"}})
            .in(chinese_catalogue()));
  CHECK_THAT(chinese_of("Thread 0 of block 0 fails the assertion `local memory`, which ends the whole launch."),
             ContainsSubstring("`local memory`") && ContainsSubstring("断言"));
  for (const char* own : {"reads", "k<float, 3>", "k.cu:3: error: identifier \"x\" is undefined"})
    CHECK(chinese_of(own) == own);
}

TEST_CASE("Saved messages: parts are used only while they fit the catalogues") {
  const std::string english = "Words of another release.";
  CHECK(chinese_of(english, R"(["text.line", {"line": 4}])") == "第 4 行");
  CHECK(chinese_of(english, R"(["text.list", {"first": ["text.line", {"line": 4}], "next": "x"}])") == "第 4 行、x");
  for (const char* unfit :
       {R"(["text.gone", {}])", R"(["text.line", {"row": 4}])", R"(["figures.cycles", {"cycles": "many"}])",
        R"(["text.as_is", {"text": ["text.gone", {}]}])", R"(["text.line", {"line": null}])", R"([4, {}])", "7",
        "[]"}) {
    CAPTURE(unfit);
    CHECK(chinese_of(english, unfit) == english);
  }
}

TEST_CASE("Saved messages: nesting is bounded, and nothing is lost to it") {
  Message message("text.line"_id, {{"line", -1}});
  nlohmann::json by_hand = app::codec::parts_of(message);
  for (int depth = 1; depth < 40; ++depth) {
    const Message read = MessageReader().read(message.english(), app::codec::parts_of(message));
    CHECK(read.english() == message.english());
    CHECK((MessageReader().read("its English", by_hand).english() == "its English") == (depth > 10));
    message = {"text.list"_id, {{"first", message}, {"next", 0.5}}};
    by_hand = nlohmann::json::array({"text.list", {{"first", by_hand}, {"next", 0.5}}});
  }
}

TEST_CASE("Saved messages: text that fits in countless ways is given up on, and kept") {
  std::string text;
  while (text.size() < 1900) text += "a: b of c, but d. ";
  CHECK(MessageReader().read(text, {}).english() == text);
}

TEST_CASE("Saved messages: a finding keeps its id through a trace") {
  const app::Run run = run_source("__global__ void k(int* out) { out[threadIdx.x] = 1; }",
                                  "grid = 1\nblock = 32\nargs = [{ name = 'out', type = 'i32', count = 8 }]");
  const Message saved =
      app::unpack_runs("saved", app::pack_runs({run}), app::kLargestTrace).front().findings().front().message;
  CHECK(app::codec::parts_of(saved) == app::codec::parts_of(run.findings().front().message));
  CHECK(saved.in(chinese_catalogue()) == run.findings().front().message.in(chinese_catalogue()));
}

TEST_CASE("Saved messages: every trace that we keep or ship shows all that it says in Chinese") {
  size_t messages = 0;
  for (const char* folder : {"formats", "../scenarios"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(in_tests(folder))) {
      if (!app::is_trace_file(entry.path())) continue;
      for (const Message& message : messages_in(entry.path())) {
        CAPTURE(entry.path(), message.english());
        CHECK(!has_english_prose(message.in(chinese_catalogue())));
        messages += message.empty() ? 0 : 1;
      }
    }
  }
  CHECK(messages > 30);
}

}  // namespace warploom::test
