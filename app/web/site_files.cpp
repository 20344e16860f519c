#include "app/web/site_files.h"

#include "sim/core/error.h"
#include "sim/os/browser.h"
#include "sim/os/surroundings.h"

namespace warploom::app {

void SiteFiles::add(const Bundle& bundle) {
  for (const auto& [path, bytes] : bundle.files) os::write_quietly(os::data_folder() / path, bytes);
  later_.insert(bundle.later.begin(), bundle.later.end());
}

// A folder's bundle says where each of its files is, so the folders come first.
void SiteFiles::bring(const os::Path& path) {
  os::Path so_far;
  for (const os::Path& part : path.lexically_normal().lexically_relative(os::data_folder())) {
    const auto awaited = later_.find(so_far /= part);
    if (awaited == later_.end()) continue;
    const std::string address = awaited->second;
    const os::WebAnswer answer = os::fetch({address});
    if (answer.status != 200)
      throw os::NotFetched({answer.status == 0 ? "site.unreached"_id : "site.lacks"_id, {{"file", address}}});
    add(Bundle::unpack(answer.body));
    std::erase_if(later_, [&](const auto& it) { return it.second == address; });
  }
}

}  // namespace warploom::app
