#include "app/terminal/request.h"

#include <thread>

#include "app/native/nvcc_flags.h"
#include "app/terminal/options.h"
#include "app/terminal/terminal.h"
#include "app/text/recognition.h"
#include "sim/os/surroundings.h"
#include "sim/os/system.h"

namespace warploom::app {
namespace {

// The help and the parser's complaints need it, so it is looked for before the rest is parsed.
std::string language_in(std::span<char*> arguments) {
  constexpr std::string_view kJoined = "--lang=";
  std::string asked = os::environment("WARPLOOM_LANG").value_or("");
  for (size_t i = 1; i < arguments.size(); ++i) {
    const std::string_view word = arguments[i];
    if (word == "--lang" && i + 1 < arguments.size()) asked = arguments[i + 1];
    if (word.starts_with(kJoined)) asked = word.substr(kJoined.size());
  }
  return asked.empty() ? "" : code_of(choose_language(asked));
}

// Commands inherit all this.
void word_the_help(CLI::App& app, const Request& request) {
  app.description(request.say("help.warploom"_id));
  app.group(request.say("help.subcommands"_id));
  app.option_defaults()->group(request.say("help.options"_id));
  app.set_help_flag("-h,--help", request.say("help.help"_id));
  CLI::FormatterBase& formatter = *app.get_formatter();
  formatter.label("POSITIONALS", request.say("help.positionals"_id));
  formatter.label("OPTIONS", request.say("help.options"_id));
  formatter.label("SUBCOMMAND", request.say("help.subcommand"_id));
  if (request.terminal_language() == Language::english) return;
  // CLI11 counts bytes and breaks only at spaces, which would cut a short line of Chinese in two.
  constexpr size_t kNoLimit = 1000;
  formatter.description_paragraph_width(kNoLimit);
  formatter.footer_paragraph_width(kNoLimit);
}

// CLI11 gives only its English.
Message complaint_of(const CLI::Error& error) {
  return Recogniser({"parser.required"_id, "parser.unexpected"_id, "parser.unexpected_several"_id,
                     "parser.of_option"_id, "parser.no_value"_id, "parser.repeated"_id, "parser.not_among"_id,
                     "parser.out_of_range"_id, "parser.not_understood"_id})
      .recognise(error.what());
}

int parse_and_perform(std::span<char*> arguments, Request& request, const Describe& describe, const Action& perform) {
  const auto dashes = std::ranges::find(arguments, std::string_view("--"));
  request.language = language_in({arguments.begin(), dashes});
  request.run.simulation.host_threads = std::max(int(std::thread::hardware_concurrency()), 1);
  std::vector<std::string> words(arguments.begin() + 1, arguments.end());
  if (!words.empty() && words.front() == "exec") {
    if (dashes != arguments.end()) request.program_arguments.assign(dashes + 1, arguments.end());
    words = runtime::as_options_of_exec({arguments.begin() + 1, dashes});
  } else if (!words.empty() && words.front() == "nvcc") {
    request.program_arguments.assign(words.begin() + 1, words.end());
    words.resize(1);
  }
  if (!words.empty() && words.front() == "run") request.command = "run";
  CLI::App app("", "warploom");
  word_the_help(app, request);
  describe(app, request);
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& done) {
    return app.exit(done);
  }
  return perform(request);
}

}  // namespace

int with_request(int count, char** arguments, const Describe& describe, const Action& perform) {
  if constexpr (os::kIsWindows) os::set_up_console();
  Request request;
  const auto complain = [&](int status, const Message& message) {
    print_error(request.say(message));
    return status;
  };
  try {
    return parse_and_perform({arguments, size_t(count)}, request, describe, perform);
  } catch (const CLI::Error& error) {
    const Message problem = complaint_of(error);
    return complain(kBadInput, {"command.see_help"_id, {{"problem", problem}}});
  } catch (const InputError& error) {
    return complain(kBadInput, error.message);
  } catch (const gpu::GpuError& error) {
    return complain(kNoGpu, error.message);
  } catch (const Cancelled&) {
    return complain(kInterrupted, "command.stopped"_id);
  } catch (const std::bad_alloc&) {
    return complain(kBadInput, "command.no_memory"_id);
  } catch (const std::exception& error) {
    return complain(kOurBug, {"command.our_bug"_id, {{"text", error.what()}}});
  }
}

}  // namespace warploom::app
