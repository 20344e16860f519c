#include "app/marking/download.h"

#include <algorithm>
#include <array>

#include "app/marking/course_sites.h"
#include "app/marking/submission.h"
#include "app/scenario/data/zip.h"
#include "app/text/encoding.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr uint64_t kLargestNotebook = 32 << 20;
constexpr uint64_t kMostInOwnArchive = 64 << 20;
constexpr uint64_t kBytesForAName = 1024;  // so that empty files too use up an archive's room
constexpr int kDeepestArchive = 4;

// What systems and editors leave behind.
bool is_litter(const os::Path& path) {
  return std::ranges::any_of(path, [](const os::Path& part) {
    const std::string name = lower_case(part.string());
    return name.starts_with('.') || name.starts_with("~$") || name == "__macosx" || name == "thumbs.db" ||
           name == "desktop.ini";
  });
}

bool is_foreign_archive(const os::Path& path) {
  const std::string ending = lower_case(path.extension().string());
  return std::ranges::any_of(std::array{".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz"},
                             [&](const char* it) { return ending == it; });
}

// A member may call itself ../../x or /x.
os::Path inside(const os::Path& archive, const std::string& member) {
  os::Path path = archive;
  for (const std::string_view part : split(member, '/')) {
    if (!part.empty() && part != "." && part != "..") path /= part;
  }
  return path;
}

bool is_a_sites(const os::Path& path) {
  return std::ranges::any_of(path, [](const os::Path& part) { return read_site_name(part.string()).has_value(); });
}

class Lister {
 public:
  using Read = std::function<std::string(uint64_t most_bytes)>;

  explicit Lister(uint64_t most_bytes) : room_(most_bytes), most_bytes_(most_bytes) {}

  void add(HandedFile file, const Read& read, int depth) {
    if (is_litter(file.path)) return keep_folder_of(std::move(file));
    const bool is_own = !file.archive.empty();
    const size_t count = files_.size();
    const uint64_t room = room_;
    try {
      if (file.kind == FileKind::other && is_foreign_archive(file.path))
        refuse("zip.unknown_packing"_id, {{"file", file.path.string()}});
      if (file.kind == FileKind::archive) return add_archive(file, read(room_), depth + 1);
      if (file.kind == FileKind::notebook) file.text = decode_text(read(kLargestNotebook));
      if (file.kind == FileKind::source || file.kind == FileKind::header)
        file.text = decode_text(read(kLargestSubmission));
    } catch (const PastALimit&) {
      if (is_own || file.kind != FileKind::archive) throw;
      files_.resize(count);
      room_ = room;
      file.problem = {"roster.swells"_id,
                      {{"file", file.path.string()}, {"most", kMostInOwnArchive >> 20}, {"depth", kDeepestArchive}}};
    } catch (const InputError& error) {
      file.problem = error.message;
      file.is_unreadable =
          error.message.id() == ("system.cannot_read"_id).name || error.message.id() == ("zip.unknown_packing"_id).name;
    }
    if (file.kind == FileKind::archive && !is_own) file.archive = file.path;
    files_.push_back(std::move(file));
  }

  void add_members(const Zip& zip, const HandedFile& archive, int depth) {
    for (size_t i = 0; i < zip.names().size(); ++i) {
      const std::string& name = zip.names()[i];
      const Read read = [&](uint64_t most) {
        std::string bytes = zip.read(i, most);
        use_up(bytes.size());
        return bytes;
      };
      use_up(kBytesForAName);
      const FileKind kind = name.ends_with('/') ? FileKind::folder : kind_of_file(name);
      add({.path = inside(archive.path, name), .kind = kind, .archive = archive.archive}, read, depth);
    }
  }

  std::vector<HandedFile> sorted() && {
    std::erase_if(files_, [](const HandedFile& it) { return it.path.empty(); });
    std::ranges::stable_sort(files_, {}, &HandedFile::path);
    return std::move(files_);
  }

 private:
  // An archive need not list its folders, and a student whose folder holds only litter must still have a row.
  void keep_folder_of(HandedFile litter) {
    const os::Path folder = litter.path.parent_path();
    if (!is_litter(folder) && read_site_name(folder.filename().string()))
      files_.push_back({folder, FileKind::folder, std::move(litter.archive)});
  }

  void use_up(uint64_t bytes) {
    if (bytes > room_) throw PastALimit({"roster.too_much"_id, {{"most", most_bytes_ >> 20}}});
    room_ -= bytes;
  }

  // One that is not the whole class's download is a student's own, and has only a little of the room.
  void add_archive(HandedFile file, const std::string& bytes, int depth) {
    if (depth > kDeepestArchive) use_up(UINT64_MAX);
    const Zip zip(file.path.generic_string(), bytes);
    const bool is_download = !is_a_sites(file.path) && std::ranges::any_of(zip.names(), is_a_sites);
    if (!file.archive.empty() || is_download) return add_members(zip, file, depth);
    file.archive = file.path;
    files_.push_back(file);
    const uint64_t withheld = room_ - std::min(room_, kMostInOwnArchive);
    room_ -= withheld;
    add_members(zip, file, depth);
    room_ += withheld;
  }

  std::vector<HandedFile> files_;
  uint64_t room_;
  uint64_t most_bytes_;
};

}  // namespace

FileKind kind_of_file(const os::Path& name) {
  // Windows hides the .txt that Notepad adds, and Canvas puts its number before the last ending: kernel.cu-1.txt.
  const os::Path lower = lower_case(without_copy_number(name.filename().string()));
  const os::Path ending = lower.extension();
  if (is_header(lower) || (ending == ".txt" && is_header(lower.stem()))) return FileKind::header;
  if (lower == "cmakelists.txt") return FileKind::other;
  for (const char* source : {".cu", ".cpp", ".cc", ".cxx", ".c", ".cuda", ".txt"}) {
    if (ending == source) return FileKind::source;
  }
  return ending == ".ipynb" ? FileKind::notebook : ending == ".zip" ? FileKind::archive : FileKind::other;
}

std::vector<HandedFile> list_folder(const os::Path& folder, uint64_t most_bytes) try {
  Lister lister(most_bytes);
  const auto options = std::filesystem::directory_options::skip_permission_denied;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, options)) {
    os::Path path;
    for (const os::Path& part : entry.path().lexically_relative(folder)) path /= decode_text(part.string());
    std::error_code ignored;
    const FileKind kind = entry.is_directory(ignored) ? FileKind::folder : kind_of_file(path);
    lister.add({path, kind}, [&](uint64_t most) { return os::read_file(entry.path(), most); }, 0);
  }
  return std::move(lister).sorted();
} catch (const std::filesystem::filesystem_error& error) {
  refuse("check.unreadable_folder"_id, {{"text", error.code().message()}});
}

std::vector<HandedFile> list_archive(const std::string& name, std::string_view bytes, uint64_t most_bytes) {
  Lister lister(most_bytes);
  lister.add_members(Zip(name, bytes), {}, 0);
  return std::move(lister).sorted();
}

}  // namespace warploom::app
