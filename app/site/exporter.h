// Makes a folder that any web server can serve: the page, and bundles of what it shows.
#pragma once

#include "app/site/shelf.h"
#include "gpu/compile/compiler.h"

namespace warploom::app {

struct SiteOptions {
  gpu::Compiler::Options compiler;
  bool precompiles = true;  // otherwise the page has only the code that its traces and recordings hold
  int threads = 1;
};

// The folder must be new, or empty, or a site that this made. Throws InputError and Cancelled.
void export_site(const Shelf& shelf, const os::Path& folder, const SiteOptions& options, Progress& progress);

}  // namespace warploom::app
