// warploom serve: the site, and compilers for it.
#include <algorithm>
#include <thread>

#include "app/cli/commands.h"
#include "app/serve/access.h"
#include "app/serve/clerk.h"
#include "app/serve/server.h"
#include "app/terminal/options.h"
#include "app/terminal/terminal.h"
#include "gpu/compile/remote.h"
#include "sim/os/surroundings.h"

namespace warploom::app {
namespace {

// If the compilers are missing or cannot be confined, the teacher should hear it before the students do.
void try_the_compiler(const serve::Limits& limits, const Progress& progress) {
  const gpu::CompileRequest trial{.files = {{"trial.cu", "__global__ void trial() {}"}}, .architecture = 90};
  gpu::read_answer(serve::ask_clerk(gpu::order_of(trial).pack(), limits, progress));
}

int serve_command(const Request& request, serve::Options options) {
  if (options.site.empty()) options.site = os::data_folder() / "web";
  if (!exists(options.site / "index.html")) refuse("serve.no_site"_id, {{"folder", options.site.string()}});
  const bool is_public = !serve::is_loopback(options.address);
  options.token = os::environment("WARPLOOM_TOKEN").value_or(is_public ? serve::new_token() : "");
  if (!options.token.empty()) serve::require_good_token(options.token);
  Progress life;
  const Interruptible interruptible(life);
  try_the_compiler(options.limits, life);
  serve::run_server(options, life, [&](int port) {
    const bool is_ipv6 = options.address.find(':') != std::string::npos;
    const std::string link = fmt::format("http://{}:{}/{}", is_ipv6 ? '[' + options.address + ']' : options.address,
                                         port, options.token.empty() ? "" : "?token=" + options.token);
    print(link + '\n' + request.say(is_public ? "serve.for_a_class"_id : "serve.for_you"_id) + '\n');
  });
  return kFine;
}

}  // namespace

void describe_serve(CLI::App& app, Request& request) {
  const auto options = std::make_shared<serve::Options>();
  const auto is_clerk = std::make_shared<bool>();
  CLI::App& command = add_command(app, request, "serve", "serve.help"_id, {}, [=](Request& asked) {
    if (!*is_clerk) return serve_command(asked, *options);
    serve::act_as_clerk(installed_toolkit());
    return int(kFine);
  });
  command.add_flag("--clerk", *is_clerk)->group("");
  command.add_option("SITE", options->site, request.say("serve.site_help"_id))->type_name("");
  command.add_option("--listen", options->address, request.say("serve.listen_help"_id))
      ->type_name("ADDRESS")
      ->capture_default_str();
  command.add_option("--port", options->port, request.say("serve.port_help"_id))
      ->type_name("N")
      ->check(CLI::Range(0, 65535).description(""))
      ->capture_default_str();

  serve::Limits& limits = options->limits;
  limits.at_once = std::max(int(std::thread::hardware_concurrency()), 1);
  const std::string group = request.say("help.limits"_id);
  add_limit(command, "--compile-seconds", limits.seconds, request.say("help.compile_seconds"_id))->group(group);
  add_mebibytes(command, "--compile-memory", limits.memory_bytes, request.say("help.compile_memory"_id))->group(group);
  add_limit(command, "--at-once", limits.at_once, request.say("serve.at_once_help"_id))->group(group);
  add_limit(command, "--waiting", limits.waiting, request.say("serve.waiting_help"_id))->group(group);
  add_limit(command, "--per-minute", limits.per_minute, request.say("serve.per_minute_help"_id))->group(group);
}

}  // namespace warploom::app
