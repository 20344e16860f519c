// Puts the site's files in the page's data folder, each bundle of them when it is first needed.
#pragma once

#include "app/site/bundle.h"
#include "sim/os/files.h"

namespace warploom::app {

// Both throw InputError.
class SiteFiles {
 public:
  void add(const Bundle& bundle);
  // Fetches the file, if the site has it and we do not.
  void bring(const os::Path& path);

 private:
  std::map<std::string, std::string> later_;
};

}  // namespace warploom::app
