#include "app/terminal/request.h"

#include <thread>

#include "app/terminal/options.h"
#include "app/terminal/terminal.h"

namespace warploom::app {

int with_request(int count, char** arguments, const Describe& describe, const Action& perform) {
  const auto complain = [](int status, std::string_view message) {
    print_error(message);
    return status;
  };
  try {
    CLI::App app("Warploom shows what a CUDA kernel does with its threads.", "warploom");
    Request request;
    request.run.simulation.host_threads = std::max(int(std::thread::hardware_concurrency()), 1);
    describe(app, request);
    char** const dashes = std::find(arguments, arguments + count, std::string_view("--"));
    const bool runs_a_program = count > 1 && arguments[1] == std::string_view("exec");
    if (runs_a_program && dashes != arguments + count) {
      request.program_arguments.assign(dashes + 1, arguments + count);
      count = int(dashes - arguments);
    }
    try {
      app.parse(count, arguments);
    } catch (const CLI::Success& done) {
      return app.exit(done);
    }
    return perform(request);
  } catch (const CLI::Error& error) {
    return complain(kBadInput, fmt::format("{}. See --help", error.what()));
  } catch (const InputError& error) {
    return complain(kBadInput, error.what());
  } catch (const gpu::GpuError& error) {
    return complain(kNoGpu, error.what());
  } catch (const Cancelled&) {
    return complain(kInterrupted, "stopped");
  } catch (const std::bad_alloc&) {
    return complain(kBadInput,
                    "this machine has too little memory for that. Try smaller buffers, --checks off or --timing off");
  } catch (const std::exception& error) {
    return complain(kOurBug, fmt::format("this is a bug in Warploom: {}", error.what()));
  }
}

}  // namespace warploom::app
