// The manual's commands work, and its links lead somewhere.
#include <regex>

#include "app/cli/commands.h"
#include "sim/core/text.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Words = std::vector<std::string>;

std::map<os::Path, std::string> manual_pages() {
  std::map<os::Path, std::string> pages;
  for (const char* folder : {"..", "../docs"}) {
    for (const auto& entry : std::filesystem::directory_iterator(in_tests(folder))) {
      if (entry.path().extension() == ".md") pages[entry.path()] = os::read_file(entry.path(), 1 << 20);
    }
  }
  return pages;
}

// The first group of each match.
Words all_of_pattern(std::string_view text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::cregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

Words shell_lines(std::string_view page) {
  Words lines;
  bool is_shell = false;
  for (const std::string_view line : split(page, '\n')) {
    if (line.starts_with("```")) is_shell = line == "```sh";
    if (is_shell && line.starts_with("./dev run ")) lines.push_back("warploom" + std::string(line.substr(9)));
    if (is_shell && (line.starts_with("warploom ") || line.starts_with("cp ") || line.starts_with("cd ")))
      lines.emplace_back(line);
  }
  return lines;
}

// What a link writes after its # to reach each heading: "What `run` can write" is what-run-can-write.
Words anchors_of(const std::string& page) {
  Words anchors = all_of_pattern("\n" + lower_case(page), "\n#+ ([^\n]+)");
  for (std::string& anchor : anchors) {
    anchor = std::regex_replace(anchor, std::regex("[^a-z0-9_ -]"), "");
    std::ranges::replace(anchor, ' ', '-');
  }
  return anchors;
}

os::Process::Ending in_shell(const std::string& script, const os::Path& folder) {
  os::Process shell({"bash", "-c", script},
                    {.folder = folder, .environment = {"PATH=" + os::program_folder().string() + ":/usr/bin:/bin"}});
  shell.allow(std::chrono::minutes(5));
  return shell.wait();
}

// Whether the command can be carried out here: with no GPU, no one at a window, and no file of the reader's own.
bool parses_and_can_run(const std::string& line, const os::Path& folder) {
  const std::string words = in_shell("printf '%s\\n' " + line.substr(0, line.find_first_of("|>")), folder).output;
  Words arguments;
  for (const std::string_view word : split(words, '\n')) arguments.emplace_back(word);
  std::vector<char*> pointers;
  for (std::string& word : arguments) pointers.push_back(word.data());
  bool can_run = true;
  const int status = app::with_request(
      int(pointers.size()), pointers.data(), app::describe_commands, [&](const app::Request& request) {
        const bool has_file = exists(folder / request.file);
        CHECK((has_file || !request.file.string().starts_with("scenarios/")));
        const bool needs_gpu = request.measures || request.command == "record" || request.command == "calibrate";
        const bool needs_the_page = request.command == "serve" || line.find("--web") != std::string::npos;
        can_run = has_file && !needs_gpu && !needs_the_page && request.worker.remote.empty() &&
                  !request.command.empty() && (request.command != "shot" || os::environment("DISPLAY"));
        return 0;
      });
  CHECK(status == 0);
  return status == 0 && can_run;
}

}  // namespace

TEST_CASE("The manual's commands run") {
  int commands = 0;
  for (const auto& [path, text] : manual_pages()) {
    const Words lines = shell_lines(text);
    if (lines.empty()) continue;
    const Folder scratch;
    os::Path folder = scratch.path("");
    copy(in_tests("../scenarios"), folder / "scenarios", std::filesystem::copy_options::recursive);
    for (const std::string& line : lines) {
      CAPTURE(path, line);
      if (line.starts_with("cd ")) {
        if (exists(folder / line.substr(3))) folder /= line.substr(3);
      } else if (line.starts_with("cp ") || parses_and_can_run(line, folder)) {
        const os::Process::Ending ending = in_shell("set -o pipefail; " + line, folder);
        CAPTURE(ending.errors);
        CHECK(ending.status <= (line.starts_with("cp ") ? 0 : 1));
        ++commands;
      }
    }
  }
  CHECK(commands > 0);
}

TEST_CASE("The manual's commands, options and links exist") {
  std::string help = warploom({"--help"}).output;
  const Words commands = all_of_pattern(help.substr(help.find("SUBCOMMANDS")), R"(\n  (\w+) )");
  for (const std::string& command : commands) help += warploom({command, "--help"}).output;
  const Words options = all_of_pattern(help, "(--[a-z-]+)");
  for (const auto& [path, text] : manual_pages()) {
    CAPTURE(path);
    for (const std::string& command : all_of_pattern(text, "`warploom ([a-z]+)[ `]")) {
      CAPTURE(command);
      CHECK(std::ranges::count(commands, command) > 0);
    }
    for (const std::string& option : all_of_pattern(text, "`(?:warploom [^`\n]*?)?(--[a-z-]+)")) {
      CAPTURE(option);
      CHECK(std::ranges::count(options, option) > 0);
    }
    for (const std::string& link : all_of_pattern(text, R"(\]\(([^):#]+)[)#])")) {
      CAPTURE(link);
      CHECK(exists(path.parent_path() / link));
    }
  }
}

TEST_CASE("The manual's links to headings lead to one") {
  std::map<os::Path, Words> anchors;
  for (const auto& [path, text] : manual_pages()) anchors[path.lexically_normal()] = anchors_of(text);
  for (const auto& [path, text] : manual_pages()) {
    for (const std::string& link : all_of_pattern(text, R"(\]\(([^):#]*#[^)]+)\))")) {
      CAPTURE(path, link);
      const size_t mark = link.find('#');
      const os::Path page = mark == 0 ? path : path.parent_path() / link.substr(0, mark);
      CHECK(std::ranges::count(anchors[page.lexically_normal()], link.substr(mark + 1)) > 0);
    }
  }
}

}  // namespace warploom::test
