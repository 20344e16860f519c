#include "gpu/compile/remote.h"

#include "sim/os/packed_message.h"

namespace warploom::gpu {

os::Parcel order_of(const CompileRequest& request) {
  os::Parcel order{{"instance", request.instance}};
  for (const SourceFile& file : request.files) {
    order.add("name", file.name);
    order.add("text", file.text);
  }
  for (const std::string& define : request.defines) order.add("define", define);
  order.put<int32_t>("architecture", request.architecture);
  order.put<int32_t>("max_registers", request.max_registers);
  order.put<uint8_t>("as_written", request.as_written ? 1 : 0);
  return order;
}

CompileRequest request_in(const os::Parcel& order) {
  const std::vector<std::string_view> names = order.list("name");
  const std::vector<std::string_view> texts = order.list("text");
  const std::vector<std::string_view> defines = order.list("define");
  if (names.empty() || names.size() != texts.size()) refuse("system.damaged_parcel"_id);
  CompileRequest request{.architecture = order.get<int32_t>("architecture"),
                         .instance = order.text("instance"),
                         .defines = {defines.begin(), defines.end()},
                         .max_registers = order.get<int32_t>("max_registers"),
                         .as_written = order.get<uint8_t>("as_written") != 0};
  for (size_t i = 0; i < names.size(); ++i) request.files.push_back({std::string(names[i]), std::string(texts[i])});
  return request;
}

os::Parcel failure_of(const InputError& error) {
  os::Parcel answer{{"failure", os::packed(error.message)}};
  if (dynamic_cast<const ToolMissing*>(&error) != nullptr) answer["kind"] = "missing";
  if (dynamic_cast<const ToolFailed*>(&error) != nullptr) answer["kind"] = "failed";
  for (const Remark& remark : error.remarks) {
    os::Parcel packed{{"file", remark.file}, {"message", os::packed(remark.message)}};
    packed.put<int32_t>("line", remark.line);
    answer.add("remark", packed.pack());
  }
  return answer;
}

os::Parcel read_answer(std::string_view body) {
  os::Parcel answer = os::Parcel::unpack(body);
  if (!answer.has("failure")) return answer;
  const Message message = os::unpack_message(answer.text("failure"));
  if (answer.text("kind") == "missing") throw ToolMissing(message);
  if (answer.text("kind") == "failed") throw ToolFailed(message);
  std::vector<Remark> remarks;
  for (const std::string_view packed : answer.list("remark")) {
    const os::Parcel it = os::Parcel::unpack(packed);
    remarks.push_back({it.text("file"), it.get<int32_t>("line"), os::unpack_message(it.text("message"))});
  }
  throw InputError(message, remarks);
}

}  // namespace warploom::gpu
