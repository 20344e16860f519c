#include "app/site/exporter.h"

#include <xxhash.h>

#include <ranges>

#include "app/files/trace_file.h"
#include "app/installed/installed.h"
#include "app/marking/marker.h"
#include "app/site/bundle.h"
#include "app/site/precompiling.h"
#include "sim/os/surroundings.h"

namespace warploom::app {
namespace {

using Files = std::map<std::string, std::string>;

constexpr const char* kBundlesFolder = "bundles";
constexpr size_t kBytesOfAHeader = 32;

std::string name_by_contents(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

// Returns its address, which changes when it does, so that no browser keeps an old one.
std::string add_bundle(Files& site, std::string packed) {
  const std::string address = fmt::format("{}/{}.bundle", kBundlesFolder, name_by_contents(packed));
  site[address] = std::move(packed);
  return address;
}

// Takes out of a cache the entries that have been marked as prepared since the last time.
Bundle take_prepared(const os::Path& cache) {
  Bundle bundle;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(cache, ignored)) {
    const std::string name = entry.path().filename().string();
    if (!name.ends_with("-prepared")) continue;
    bundle.files[fmt::format("{}/{}", kCompiledFolder, name)] = os::read_file(entry.path(), kLargestTrace);
    remove(entry.path(), ignored);
  }
  return bundle;
}

// One for each architecture. The file has a cache of its own, so that what is prepared there is what it needs.
std::vector<Bundle> compiled_for(const os::Path& file, gpu::Compiler::Options options, Progress* progress) {
  options.cache /= os::Path("sites") / name_by_contents(canonical(file).string());
  options.prepares = true;
  take_prepared(options.cache);
  const ProfileFolders shipped{installed_profiles().shipped, {}};
  std::map<int, Profile> gpus;
  for (const std::string& name : profile_names(shipped)) {
    const Profile gpu = load_profile(name, shipped);
    gpus.emplace(gpu.architecture, gpu);
  }
  std::vector<Bundle> bundles;
  for (const auto& [architecture, gpu] : gpus) {
    precompile(file, gpu, {installed_toolkit(), options}, progress);
    bundles.push_back(take_prepared(options.cache));
  }
  return bundles;
}

// Returns a bundle that only says which of the others has what.
Bundle add_compiled(Files& site, const std::vector<os::Path>& shown, const SiteOptions& options, Progress& progress) {
  std::vector<std::vector<Bundle>> compiled(shown.size());
  share_out(shown.size(), options.threads, progress, [&](size_t i, Progress* part) {
    progress.stage = "stage.compiling"_id;
    compiled[i] = compiled_for(shown[i], options.compiler, part);
  });
  Bundle index;
  for (Bundle& bundle : std::views::join(compiled)) {
    std::erase_if(bundle.files, [&](const auto& file) { return index.later.contains(file.first); });
    if (bundle.files.empty()) continue;
    const std::string address = add_bundle(site, bundle.pack());
    for (const auto& [path, bytes] : bundle.files) index.later[path] = address;
  }
  return index;
}

// Traces are nearly all of a course's size. Until one is needed the page has only its header, which tells its kind.
Bundle first_bundle(Files& site, const Shelf& shelf) {
  Bundle first{shelf.files};
  for (auto& [path, bytes] : first.files) {
    if (!is_trace_file(path)) continue;
    first.later[path] = add_bundle(site, Bundle{{{path, bytes}}}.pack());
    bytes.resize(std::min(bytes.size(), kBytesOfAHeader));
  }
  return first;
}

void fill_in_index(Files& site) {
  const std::string fetched = site.at("warploom.js.gz") + site.at("warploom.wasm.gz") + site.at(kFirstBundle);
  std::string& page = site.at("index.html");
  for (const auto& [blank, text] :
       Files{{"@FIRST_BYTES@", std::to_string(fetched.size())}, {"@EDITION@", name_by_contents(fetched)}})
    page.replace(page.find(blank), blank.size(), text);
}

}  // namespace

void export_site(const Shelf& shelf, const os::Path& folder, const SiteOptions& options, Progress& progress) {
  const os::Path page = os::data_folder() / "page";
  if (!exists(page / "index.html")) refuse("site.no_page"_id);
  if (exists(folder) && !(is_directory(folder) && (is_empty(folder) || exists(folder / kFirstBundle))))
    refuse("site.folder_in_use"_id, {{"folder", folder.string()}});

  Files site;
  for (const auto& entry : std::filesystem::directory_iterator(page))
    site[entry.path().filename().string()] = os::read_file(entry.path(), kLargestTrace);
  Bundle first = first_bundle(site, shelf);
  if (options.precompiles)
    first.later[kCompiledFolder] = add_bundle(site, add_compiled(site, shelf.shown, options, progress).pack());
  site[kFirstBundle] = first.pack();
  fill_in_index(site);

  std::error_code ignored;
  create_directories(folder / kBundlesFolder, ignored);
  for (const auto& entry : std::filesystem::directory_iterator(folder / kBundlesFolder, ignored)) {
    if (entry.path().extension() == ".bundle") remove(entry.path(), ignored);
  }
  for (const auto& [name, bytes] : site) os::write_file(folder / name, bytes);
}

}  // namespace warploom::app
