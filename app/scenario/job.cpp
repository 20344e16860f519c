#include "app/scenario/job.h"

#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>
#include <mutex>

#include "app/scenario/data/data_file.h"
#include "app/scenario/data/picture.h"
#include "app/scenario/records.h"
#include "sim/core/bytes.h"
#include "sim/core/error.h"
#include "sim/device/occupancy.h"

namespace warploom::app {
namespace {

constexpr int64_t kMostElements = int64_t{1} << 36;
constexpr uint32_t kTensorMapAlignment = 128;  // as cuda.h declares it

std::string digest(std::string_view bytes) { return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size())); }

std::string describe_source(const Job& job) {
  std::string text = fmt::format("{} {} {} {}", job.kernel, fmt::join(job.request.defines, ","),
                                 job.request.max_registers, job.request.as_written);
  for (const gpu::SourceFile& file : job.request.files) text += fmt::format(" {} {}", file.name, digest(file.text));
  return text;
}

void add_source(const Scenario& scenario, const Plan& plan, const std::string& name, const std::string& path,
                std::vector<gpu::SourceFile>& files) {
  if (!scenario.files.contains(path) || std::ranges::count(files, name, &gpu::SourceFile::name) > 0) return;
  files.push_back({name, scenario.files.at(path)});
  for (const auto& [written, header] : includes_of(path, scenario.files.at(path), plan.include))
    add_source(scenario, plan, written, header, files);
}

Dim3 evaluate_sizes(const std::vector<Expression>& sizes, const Scope& scope, MessageId what) {
  const auto size = [&](size_t axis) {
    return axis < sizes.size() ? uint32_t(sizes[axis].evaluate_within(scope, what, 1, INT32_MAX)) : 1;
  };
  return {size(0), size(1), size(2)};
}

// Each element becomes the sum of those before it.
void accumulate(Element element, std::span<std::byte> bytes) {
  std::array<double, 1> total{};
  for (size_t at = 0; at < bytes.size(); at += bytes_of(element)) {
    const double value = load_element(element, &bytes[at]);
    store_elements(element, total, &bytes[at]);
    total[0] += value;
  }
}

class JobMaker {
 public:
  JobMaker(const Scenario& scenario, const Settings& settings, const Limits& limits)
      : scenario_(scenario), limits_(limits), scope_{settings} {}

  Job make(const Plan& plan, bool as_written) {
    job_.place = plan.place;
    name_sizes_of_pictures(plan.variables);
    name_sizes_of_pictures(plan.arguments);
    for (const Argument& variable : plan.variables) {
      if (!variable.into.empty() || variable.offset || variable.tensor_map)
        variable.place.refuse("job.variable_keys"_id);
      job_.buffers[add_buffer(variable)].variable = variable.name;
    }
    for (const Argument& argument : plan.arguments) job_.arguments.push_back(pass(argument));
    settle_shape(plan);
    settle_source(plan, as_written);
    const LaunchShape& shape = job_.shape;
    for (const Passed& argument : job_.arguments) inputs_ += argument.bytes;
    if (shape.cluster_size() > 1) inputs_ += shape.cluster.to_string();
    job_.fingerprint = digest(fmt::format("{} {} {} {} {}", describe_source(job_), shape.grid.to_string(),
                                          shape.block.to_string(), shape.dynamic_shared_bytes, inputs_));
    for (size_t i = 0; i < origins_.size(); ++i) add_expectation(*origins_[i], i);
    return std::move(job_);
  }

 private:
  // So that any expression can say `photo.rows`.
  void name_sizes_of_pictures(const std::vector<Argument>& arguments) {
    for (const Argument& it : arguments) {
      name_sizes_of_pictures(it.fields);
      if (it.file.empty() || !is_picture(it.file, scenario_.files.at(it.file), scenario_.format)) continue;
      const PictureSize size = size_of_picture(it.file, scenario_.files.at(it.file));
      scope_.names[it.name + ".rows"] = Number::of(size.rows);
      scope_.names[it.name + ".columns"] = Number::of(size.columns);
    }
  }

  // It is filled just as an input is, but does not change what is run.
  void add_expectation(const Argument& argument, size_t index) {
    const Argument like_an_input{.name = argument.name,
                                 .place = argument.place,
                                 .count = Expression(Number::of(int64_t(job_.buffers[index].count)), argument.place),
                                 .init = argument.expected,
                                 .file = argument.expected_file};
    Buffer buffer{argument.name, job_.buffers[index].element, job_.buffers[index].count};
    choose_contents(like_an_input, buffer);
    if (buffer.fill || !argument.expected_source.empty() || !argument.expected_kernel.empty())
      job_.expectations.push_back({index, buffer.fill, argument.expected_source, argument.expected_kernel});
  }

  void settle_shape(const Plan& plan) {
    LaunchShape& shape = job_.shape = {evaluate_sizes(plan.grid, scope_, "job.grid_size"_id),
                                       evaluate_sizes(plan.block, scope_, "job.block_size"_id)};
    job_.names_block = !plan.block.empty();
    if (plan.shared_bytes)
      shape.dynamic_shared_bytes =
          plan.shared_bytes->evaluate_within(scope_, Message::as_is("shared_bytes"), 0, 1 << 30);
    try {
      require_valid(shape);
    } catch (const InputError& error) {
      const bool blames_block = job_.names_block && error.message.id() != ("launch.grid_size"_id).name;
      (blames_block ? plan.block : plan.grid).front().place().refuse(error.message);
    }
    shape.cluster = evaluate_sizes(plan.cluster, scope_, "tensor_map.cluster_size"_id);
    try {
      require_valid(shape);
    } catch (const InputError& error) {
      plan.cluster.front().place().refuse(error.message);
    }
    if (shape.grid.volume() > limits_.threads / shape.block.volume()) {
      plan.grid.front().place().refuse({"job.many_threads"_id, {{"most", limits_.threads}}});
    }
  }

  void settle_source(const Plan& plan, bool as_written) {
    gpu::CompileRequest& request = job_.request;
    add_source(scenario_, plan, os::Path(plan.source).filename().string(), plan.source, request.files);
    job_.kernel = plan.kernel;
    if (plan.kernel.find('<') != std::string::npos) request.instance = plan.kernel;
    for (const auto& [name, value] : plan.defines)
      request.defines.push_back(name + "=" + value.evaluate(scope_).to_string());
    if (plan.max_registers)
      request.max_registers =
          int(plan.max_registers->evaluate_within(scope_, Message::as_is("max_registers"), 0, kMostRegisters));
    request.as_written = as_written || plan.as_written;
  }

  // A struct is laid out as C lays it out.
  Passed pass(const Argument& argument) {
    Passed passed{argument.name,        argument.place,  std::string(sizeof(uint64_t), '\0'), {}, std::nullopt,
                  argument.is_buffer(), sizeof(uint64_t)};
    if (argument.is_buffer() || !argument.into.empty()) {
      passed.is_buffer = true;
      passed.pointers = {{0, argument.into.empty() ? add_buffer(argument) : earlier_buffer(argument)}};
      if (argument.offset)
        write_as(passed.bytes.data(),
                 argument.offset->evaluate_within(scope_, Message::as_is("offset"), -kMostElements, kMostElements));
      if (argument.tensor_map) make_tensor_map(argument, passed);
    } else if (argument.value) {
      if (!argument.repeat) {
        argument.value->evaluate(scope_);  // here `i` is a mistake
        passed.scalar = argument.element;
      }
      passed.alignment = bytes_of(argument.element);
      passed.bytes.resize(passed.alignment * repeats_of(argument, scope_));
      argument.value->fill(scope_, argument.element, std::as_writable_bytes(std::span(passed.bytes)));
    } else {
      passed.bytes.clear();
      passed.alignment = 1;
      for (const Argument& field : argument.fields) {
        const Passed part = pass(field);
        passed.bytes.resize(round_up(passed.bytes.size(), part.alignment));
        for (const Inputs::Pointer& pointer : part.pointers)
          passed.pointers.push_back({uint32_t(passed.bytes.size() + pointer.offset), pointer.buffer});
        for (const uint32_t map : part.tensor_maps) passed.tensor_maps.push_back(passed.bytes.size() + map);
        passed.bytes += part.bytes;
        passed.alignment = std::max(passed.alignment, part.alignment);
      }
      passed.bytes.resize(round_up(passed.bytes.size(), passed.alignment));
    }
    return passed;
  }

  void make_tensor_map(const Argument& argument, Passed& passed) const {
    passed.bytes = settle_tensor_map(*argument.tensor_map, argument.name, job_.buffers[passed.pointers.front().buffer],
                                     read_as<int64_t>(passed.bytes.data()), scope_)
                       .bytes();
    passed.is_buffer = false;
    passed.alignment = kTensorMapAlignment;
    passed.tensor_maps = {0};
  }

  int earlier_buffer(const Argument& argument) {
    const auto found = std::ranges::find(job_.buffers, argument.into, &Buffer::name);
    if (found == job_.buffers.end()) argument.place.refuse({"expression.no_buffer"_id, {{"name", argument.into}}});
    inputs_ += fmt::format("{} into {};", argument.name, argument.into);
    return int(found - job_.buffers.begin());
  }

  int add_buffer(const Argument& argument) {
    if (scope_.arrays.contains(argument.name)) argument.place.refuse({"job.same_name"_id, {{"name", argument.name}}});
    Buffer buffer{argument.name, argument.element, 1};
    for (const Expression& size : argument.shape) {
      buffer.count *= buffer.shape.emplace_back(
          size.evaluate_within(scope_, "job.this_size"_id, 1, kMostElements / int64_t(buffer.count)));
    }
    const uint64_t shaped = buffer.count;
    const bool has_shape = !buffer.shape.empty();
    if (argument.count)
      buffer.count = argument.count->evaluate_within(scope_, Message::as_is("count"), 0, kMostElements);
    if (argument.repeat) buffer.count = repeats_of(argument, scope_);
    if (argument.fields.empty()) choose_contents(argument, buffer);
    if (has_shape && shaped != buffer.count)
      argument.place.refuse(
          {"job.wrong_shape"_id, {{"name", buffer.name}, {"count", buffer.count}, {"shaped", shaped}}});
    if (!argument.fields.empty()) make_records(argument, buffer);
    if (argument.texture) make_texture(argument, buffer);
    bytes_ += buffer.bytes();
    if (bytes_ > limits_.machine_bytes && limits_.machine_bytes < limits_.buffer_bytes) {
      argument.place.refuse(
          {"job.small_machine"_id,
           {{"name", buffer.name}, {"size", divide_up(bytes_, 1 << 20)}, {"most", limits_.machine_bytes >> 20}}});
    }
    if (bytes_ > limits_.buffer_bytes) {
      argument.place.refuse(
          {"job.much_memory"_id,
           {{"name", buffer.name}, {"size", divide_up(bytes_, 1 << 20)}, {"most", limits_.buffer_bytes >> 20}}});
    }
    inputs_ += fmt::format("{} {} {} {};", buffer.name, name_of(buffer.element), buffer.count, argument.prefix_sum);
    scope_.arrays[buffer.name] = [buffer, array = std::make_shared<Scope::Array>(buffer.element),
                                  once = std::make_shared<std::once_flag>()]() -> const Scope::Array& {
      std::call_once(*once, [&] {
        array->bytes.resize(buffer.bytes());
        if (buffer.fill) buffer.fill(array->bytes);
      });
      return *array;
    };
    job_.buffers.push_back(std::move(buffer));
    origins_.push_back(&argument);
    return int(job_.buffers.size()) - 1;
  }

  std::vector<std::byte> read_file(const Argument& argument, Buffer& buffer) {
    const bool has_size = argument.count || !argument.shape.empty();
    Data data = read_data(argument.file, scenario_.files.at(argument.file),
                          {buffer.element, scenario_.format, argument.name, argument.array, argument.header,
                           has_size ? std::optional(buffer.count) : std::nullopt, limits_.buffer_bytes, buffer.shape,
                           argument.channels, argument.has_characters});
    if (buffer.shape.empty()) buffer.shape = data.shape;
    if (!data.warning.empty()) job_.warnings.push_back(data.warning);
    return std::move(data.bytes);
  }

  std::vector<std::byte> listed_values(const Argument& argument) const {
    const size_t size = bytes_of(argument.element);
    std::vector<std::byte> bytes(argument.values.size() * size);
    for (size_t i = 0; i < argument.values.size(); ++i) {
      argument.values[i].evaluate(scope_);  // here `i` is a mistake
      argument.values[i].fill(scope_, argument.element, std::span(bytes).subspan(i * size, size));
    }
    return bytes;
  }

  // From a file, a list or a text, any of which also gives it a count if it has none.
  void fill_with(std::vector<std::byte> given, const Argument& argument, Buffer& buffer) {
    const auto data = std::make_shared<const std::vector<std::byte>>(std::move(given));
    const uint64_t count = data->size() / bytes_of(buffer.element);
    if (!argument.count && argument.shape.empty()) buffer.count = count;
    if (!argument.file.empty() && count < buffer.count) {
      argument.place.refuse(
          {"job.short_file"_id,
           {{"name", buffer.name}, {"wanted", buffer.count}, {"file", argument.file}, {"count", count}}});
    }
    if (!argument.values.empty() && count != buffer.count)
      argument.place.refuse(
          {"job.value_count"_id, {{"name", buffer.name}, {"wanted", buffer.count}, {"count", count}}});
    buffer.fill = [data](std::span<std::byte> bytes) {
      for (size_t at = 0; at < bytes.size(); at += data->size())
        std::copy_n(data->begin(), std::min(data->size(), bytes.size() - at), &bytes[at]);
    };
    inputs_ += digest(as_text(*data));
  }

  // Adds what an expression reads to `used`, which its buffer will keep.
  void note_use(const Expression& expression, Scope& used) {
    for (const std::string& name : expression.names()) {
      if (scope_.arrays.contains(name)) used.arrays[name] = scope_.arrays[name];
      if (scope_.names.contains(name)) inputs_ += scope_.names[name].to_string() + ",";
    }
    inputs_ += expression.text();
  }

  // So far it counts structs. From here on it counts the numbers in them.
  void make_records(const Argument& argument, Buffer& buffer) {
    const RecordLayout layout(argument.fields, scope_);
    Scope used{scope_.names};
    for (const RecordLayout::Member& it : layout.members) {
      inputs_ += fmt::format(";{} {} {} ", it.offset, name_of(it.argument->element), it.repeats);
      note_use(*it.argument->value, used);
    }
    buffer.element = layout.element();
    const uint64_t width = layout.bytes / bytes_of(buffer.element);
    if (buffer.shape.empty()) buffer.shape = {int64_t(buffer.count)};
    buffer.shape.push_back(int64_t(width));
    buffer.count *= width;
    buffer.fill = filler_of(layout, used);
  }

  void choose_contents(const Argument& argument, Buffer& buffer) {
    if (!argument.file.empty()) {
      fill_with(read_file(argument, buffer), argument, buffer);
    } else if (!argument.values.empty()) {
      fill_with(listed_values(argument), argument, buffer);
    } else if (!argument.text.empty()) {
      fill_with(characters_as(buffer.element, argument.text), argument, buffer);
    } else if (const std::optional<Expression>& init = argument.init ? argument.init : argument.value) {
      Scope used{scope_.names};
      note_use(*init, used);
      buffer.fill = [init = *init, used, element = buffer.element](std::span<std::byte> bytes) {
        init.fill(used, element, bytes);
      };
    }
    if (argument.prefix_sum && buffer.fill) {
      buffer.fill = [fill = buffer.fill, element = buffer.element](std::span<std::byte> bytes) {
        fill(bytes);
        accumulate(element, bytes);
      };
    }
  }

  void make_texture(const Argument& argument, Buffer& buffer) {
    Texture& texture = buffer.texture.emplace(*argument.texture);
    texture.element = buffer.element;
    texture.height = buffer.shape.size() > 1 ? buffer.shape.front() : 1;
    texture.width = int64_t(buffer.count) / texture.height / texture.channels;
    if (texture.width == 0 || bytes_of(buffer.element) > 4 || buffer.element == Element::bf16 ||
        uint64_t(texture.row_bytes() * texture.height) != buffer.bytes()) {
      argument.place.refuse("job.texture"_id);
    }
    inputs_ += fmt::format("{} {} {} {} {}", texture.height, texture.channels, int(texture.sampling.edge),
                           texture.sampling.linear, texture.sampling.normalized);
  }

  const Scenario& scenario_;
  const Limits& limits_;
  Scope scope_;
  Job job_;
  std::vector<const Argument*> origins_;  // by buffer
  uint64_t bytes_ = 0;
  std::string inputs_;  // all that decides what they hold
};

}  // namespace

Job make_job(const Scenario& scenario, const Plan& plan, const Settings& settings, bool as_written,
             const Limits& limits) {
  return JobMaker(scenario, settings, limits)
      .make(plan.at(settings).source.empty() ? plan : plan.at(settings), as_written);
}

std::string code_key(const Job& job, int architecture) {
  return fmt::format("{}-{}", digest(describe_source(job)), architecture);
}

}  // namespace warploom::app
