// `warploom inspect`: the debugger in a terminal.
#include <fmt/ranges.h>

#include "app/cli/commands.h"
#include "app/cli/inspect_report.h"
#include "app/cli/performer.h"
#include "app/files/inspection_json.h"
#include "app/files/opened.h"
#include "app/program/kept_scenario.h"
#include "app/terminal/options.h"
#include "app/terminal/terminal.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kReadsInJson = 20'000;
constexpr size_t kReadsInText = 150;
constexpr int kDeepestHistory = 200;

struct Inquiry {
  int line = 0;
  int pass = 1;
  std::string header;
  std::vector<int64_t> block;
  std::vector<std::string> expressions;
  std::string element;
  int depth = kDeepestHistory;
  uint64_t launch = 0;
};

debug::Subject subject_in_program(const Request& request, uint64_t launch) {
  const ProgramTrace program = load_program(request.file, request.most_trace_bytes);
  const runtime::KeptLaunch* kept = program.kept(launch != 0 ? launch : first_usable_launch(program));
  if (kept == nullptr)
    refuse("inspect.not_kept"_id, {{"file", request.file.string()}, {"launch", std::max<uint64_t>(launch, 1)}});
  const std::shared_ptr<const Scenario> scenario = scenario_of(program, *kept).scenario;
  debug::Subject subject{
      make_job(*scenario, scenario->main, scenario->settings_with(request.run.changes), false, request.run.limits),
      request.model.empty() ? program.gpu : load_profile(request.model)};
  subject.job.request.defines = program.defines;
  return subject;
}

debug::Subject subject_of(const Request& request, const Inquiry& inquiry) {
  if (is_program_trace(request.file)) return subject_in_program(request, inquiry.launch);
  if (inquiry.launch != 0) refuse("inspect.no_program"_id, {{"file", request.file.string()}});
  const Opened opened = open_for(request, request.file, nullptr);
  Settings changes = request.run.changes;
  changes.insert(opened.settings.begin(), opened.settings.end());
  const Scenario& scenario = *opened.scenario;
  return {make_job(scenario, scenario.main, scenario.settings_with(changes), false, request.run.limits),
          opened.profile(request.model)};
}

uint64_t block_of(const Inquiry& inquiry, const Dim3& grid) {
  std::array<uint32_t, 3> place{};
  for (size_t axis = 0; axis < inquiry.block.size(); ++axis) {
    if (axis >= place.size() || uint64_t(inquiry.block[axis]) >= grid[int(axis)])
      refuse("inspect.no_block"_id,
             {{"block", fmt::to_string(fmt::join(inquiry.block, ","))}, {"grid", grid.to_string()}});
    place[axis] = inquiry.block[axis];
  }
  return grid.number_of({place[0], place[1], place[2]});
}

class Inspector {
 public:
  Inspector(const Request& request, const Inquiry& inquiry, Progress* progress)
      : request_(request),
        inquiry_(inquiry),
        progress_(progress),
        subject_(subject_of(request, inquiry)),
        block_(block_of(inquiry, subject_.job.shape.grid)),
        compiler_(installed_toolkit(), request.compiler) {
    subject_.instruction_budget = request.run.simulation.instruction_budget;
  }

  std::string answer() const {
    if (const std::shared_ptr<const Code> tiles = debug::tile_code_of(subject_, compiler_, progress_))
      return inquiry_.element.empty() ? tiles_of_line(*tiles) : stores_of_tiles(*tiles);
    debug::Debugger debugger(subject_, compiler_, progress_);
    if (inquiry_.element.empty()) return values_at_line(debugger);
    return told(debugger.why(debugger.about(inquiry_.element, block_), inquiry_.depth,
                             request_.json || inquiry_.depth != kDeepestHistory ? kReadsInJson : kReadsInText));
  }

 private:
  Message moment(MessageId id) const {
    return {id, {{"line", inquiry_.line}, {"pass", inquiry_.pass}, {"block", subject_.job.shape.grid.name_of(block_)}}};
  }

  std::string told(const debug::History& history) const {
    return request_.json ? to_json(history, subject_.job.shape) : report_on(history, subject_, request_);
  }

  std::string values_at_line(debug::Debugger& debugger) const {
    const std::string& file = inquiry_.header.empty() ? subject_.job.request.files.front().name : inquiry_.header;
    const debug::Table table =
        debugger.look(block_, debugger.listing().lines_at(file, inquiry_.line), inquiry_.pass, inquiry_.expressions);
    for (const debug::Table::Column& column : table.columns) {
      if (!column.problem.empty()) refuse(column.problem);
    }
    if (request_.json) return to_json(table, debugger.shape());
    if (table.rows.empty()) return request_.say(moment("inspect.nobody"_id)) + '\n';
    return request_.say(moment("inspect.moment"_id)) + '\n' + report_on(table, debugger.shape(), request_);
  }

  std::string tiles_of_line(const Code& code) const {
    if (!inquiry_.expressions.empty()) print_error(request_.say("inspect.tiles_have_no_names"_id));
    const BlockDetail detail = debug::tiles_of_block(subject_, code, block_, progress_);
    std::vector<debug::TilePass> passes = debug::passes_in(detail.tile_events);
    std::erase_if(passes, [&](const debug::TilePass& it) { return it.line != inquiry_.line; });
    const bool is_reached = inquiry_.pass <= std::ssize(passes);
    if (!is_reached && !detail.complete)
      refuse("debug.too_long"_id, {{"block", subject_.job.shape.grid.name_of(block_)}});
    const debug::TilePass pass = is_reached ? passes[inquiry_.pass - 1] : debug::TilePass();
    const auto tiles = std::span(detail.tile_events).subspan(pass.first, pass.end - pass.first);
    if (request_.json) return to_json(tiles);
    return request_.say(moment(is_reached ? "inspect.tiles"_id : "inspect.no_tiles"_id)) + '\n' + report_on(tiles);
  }

  std::string stores_of_tiles(const Code& code) const {
    const std::vector<Buffer>& buffers = subject_.job.buffers;
    const std::string_view text = trimmed(inquiry_.element);
    const size_t open = text.find('[');
    const auto buffer = std::ranges::find(buffers, trimmed(text.substr(0, open)), &Buffer::name);
    if (buffer == buffers.end() || !text.ends_with(']')) refuse("why.not_an_element"_id, {{"text", text}});
    const Expression index(std::string(text.substr(open + 1, text.size() - open - 2)),
                           Where(Message::as_is("--element")));
    return told(debug::tile_history(subject_, code, buffer - buffers.begin(), index.evaluate({}).integer, progress_));
  }

  const Request& request_;
  const Inquiry& inquiry_;
  Progress* progress_;
  debug::Subject subject_;
  uint64_t block_;
  gpu::Compiler compiler_;
};

int inspect(const Request& request, const Inquiry& inquiry) {
  const bool wants_line = inquiry.line > 0;
  if (wants_line != inquiry.element.empty() || (!wants_line && !inquiry.expressions.empty()))
    refuse("inspect.line_or_element"_id);
  std::optional<TerminalProgress> progress(request.terminal_language());
  const std::string text = Inspector(request, inquiry, progress->get()).answer();
  progress.reset();
  request.json ? print_exactly(text) : print(text);
  return kFine;
}

}  // namespace

void describe_inspect(CLI::App& app, Request& request) {
  const auto inquiry = std::make_shared<Inquiry>();
  CLI::App& command = add_command(app, request, "inspect", "inspect.help"_id, "help.any_file"_id,
                                  [inquiry](Request& it) { return inspect(it, *inquiry); });
  const auto add_count = [&](const char* name, auto& value, MessageId help) {
    command.add_option(name, value, request.say(help))->type_name("N")->check(CLI::Range(1, INT32_MAX).description(""));
  };
  command.add_option("EXPRESSION", inquiry->expressions, request.say("inspect.help_expression"_id))->type_name("");
  add_count("--line", inquiry->line, "inspect.help_line"_id);
  add_count("--pass", inquiry->pass, "inspect.help_pass"_id);
  command.add_option("--header", inquiry->header, request.say("inspect.help_header"_id))->type_name("NAME");
  command.add_option("--block", inquiry->block, request.say("inspect.help_block"_id))
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("X,Y,Z");
  command.add_option("--element", inquiry->element, request.say("inspect.help_element"_id))->type_name("'out[5]'");
  add_count("--depth", inquiry->depth, "inspect.help_depth"_id);
  add_count("--launch", inquiry->launch, "inspect.help_launch"_id);
  command.add_flag("--json", request.json, request.say("help.json"_id));
  add_run_options(command, request);
}

}  // namespace warploom::app
