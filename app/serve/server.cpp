#include "app/serve/server.h"

#include <httplib.h>

#include <thread>

#include "app/serve/access.h"
#include "app/serve/clerk.h"
#include "app/serve/line.h"
#include "app/terminal/terminal.h"
#include "gpu/compile/remote.h"

namespace warploom::serve {
namespace {

using httplib::Request;
using httplib::Response;
using httplib::StatusCode;

constexpr const char* kCompilePath = "/compile";
constexpr size_t kThreadsForFiles = 64;

// The page reads an order's refusal, and a person any other.
void turn_away(const Request& request, Response& response, StatusCode status, const InputError& why) {
  response.status = status;
  if (request.method == "POST") return response.set_content(gpu::failure_of(why).pack(), gpu::kOrderType);
  const app::Language language = app::choose_language(request.get_header_value("Accept-Language", "en"));
  response.set_content(why.message.in(app::catalogue_of(language)) + '\n', "text/plain; charset=utf-8");
}

// The token leaves the address bar, so that no link which a student copies from there has it.
void trade_for_cookie(const Request& request, Response& response, const std::string& token) {
  httplib::Params others = request.params;
  others.erase("token");
  response.set_header("Set-Cookie", fmt::format("{}{}; Path=/; HttpOnly; SameSite=Lax", kTokenCookie, token));
  response.set_redirect(others.empty() ? "./" : httplib::append_query_params("./", others), StatusCode::SeeOther_303);
}

// False if the request has had its response.
bool admit(const Request& request, Response& response, const std::string& token) {
  // Another site can point a name of its own at 127.0.0.1, and a browser would take us for that site.
  if (token.empty() && !is_loopback(request.get_header_value("Host"))) {
    turn_away(request, response, StatusCode::Forbidden_403, InputError("serve.other_name"_id));
    return false;
  }
  if (token.empty()) return true;
  if (request.method == "GET" && is_the_token(request.get_param_value("token"), token)) {
    trade_for_cookie(request, response, token);
    return false;
  }
  if (is_the_token(token_in_cookies(request.get_header_value("Cookie")), token) ||
      is_the_token(token_in_authorization(request.get_header_value("Authorization")), token))
    return true;
  turn_away(request, response, StatusCode::Unauthorized_401, InputError("serve.needs_token"_id));
  return false;
}

void take_order(const Request& request, Response& response, Line& line, const Limits& limits,
                const Progress& life) try {
  if (request.get_header_value("Content-Type") != gpu::kOrderType)
    return turn_away(request, response, StatusCode::UnsupportedMediaType_415, InputError("serve.not_an_order"_id));
  const Line::Turn turn(line, request.remote_addr);
  Progress progress;
  const std::jthread watcher([&](const std::stop_token& stop) {
    app::keep_ticking(stop, [&](double) { progress.cancelled = life.cancelled || request.is_connection_closed(); });
  });
  turn.await(progress);
  response.set_content(ask_clerk(request.body, limits, progress), gpu::kOrderType);
} catch (const TooOften& why) {
  turn_away(request, response, StatusCode::TooManyRequests_429, why);
} catch (const LineIsFull& why) {
  turn_away(request, response, StatusCode::ServiceUnavailable_503, why);
} catch (const InputError& why) {
  turn_away(request, response, StatusCode::InternalServerError_500, why);
} catch (const Cancelled&) {
  turn_away(request, response, StatusCode::ServiceUnavailable_503, InputError("serve.stopping"_id));
}

void set_limits(httplib::Server& server, const Limits& limits) {
  // An order holds its thread while it waits in the line.
  const size_t threads = limits.at_once + limits.waiting + kThreadsForFiles;
  server.new_task_queue = [threads] { return new httplib::ThreadPool(kThreadsForFiles / 8, threads, 4 * threads); };
  // So an idle browser holds no thread, and the body of a request that was turned away is never read as the next one.
  server.set_keep_alive_max_count(1);
  server.set_payload_max_length(kLargestOrder);
  server.set_error_handler([](const Request& request, Response& response) {
    if (response.status != StatusCode::PayloadTooLarge_413) return;
    turn_away(request, response, StatusCode::PayloadTooLarge_413,
              InputError({"serve.large_order"_id, {{"most", kLargestOrder >> 20}}}));
  });
}

int bind_to(httplib::Server& server, const Options& options) {
  // The library's own choice would let two servers share one port without a word.
  server.set_socket_options([](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
  const int port = options.port == 0                                    ? server.bind_to_any_port(options.address)
                   : server.bind_to_port(options.address, options.port) ? options.port
                                                                        : -1;
  if (port < 0) refuse("serve.cannot_listen"_id, {{"address", options.address}, {"port", options.port}});
  return port;
}

}  // namespace

void run_server(const Options& options, const Progress& life, const std::function<void(int port)>& announce) {
  Line line(options.limits);
  httplib::Server server;
  set_limits(server, options.limits);
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    using enum httplib::Server::HandlerResponse;
    return admit(request, response, options.token) ? Unhandled : Handled;
  });
  server.set_mount_point("/", options.site, {{"Cache-Control", "no-cache"}});
  server.Get(kCompilePath,
             [](const Request&, Response& response) { response.set_content(gpu::kServerGreeting, "text/plain"); });
  server.Post(kCompilePath, [&](const Request& request, Response& response) {
    take_order(request, response, line, options.limits, life);
  });
  announce(bind_to(server, options));
  const std::jthread watcher([&](const std::stop_token& stop) {
    app::keep_ticking(stop, [&](double) {
      if (life.cancelled) server.stop();
    });
  });
  server.listen_after_bind();
}

}  // namespace warploom::serve
