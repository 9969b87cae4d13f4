#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <unistd.h>

#include <ctime>
#include <memory>

#include "common/course/classroom/intake/archives.hpp"

namespace classes {

void require_archive_name(const Path& file) {
  if (file.extension() == ".zip" || file.extension() == ".tgz") return;
  if (file.string().ends_with(".tar.gz")) return;
  throw std::runtime_error(fmt::format("'{}' should end in .tar.gz or .zip", file.string()));
}

void pack(const Path& file, const Files& entries) {
  require_archive_name(file);
  std::string packed;
  const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(),
                                                                       archive_write_free);
  const auto check = [&](la_ssize_t status) {
    if (status >= 0) return;
    throw std::runtime_error(
        fmt::format("cannot pack {}: {}", file.string(), archive_error_string(writer.get())));
  };
  if (file.extension() == ".zip") {
    check(archive_write_set_format_zip(writer.get()));
  } else {
    check(archive_write_set_format_pax_restricted(writer.get()));
    check(archive_write_add_filter_gzip(writer.get()));
  }
  const auto append = [](archive*, void* text, const void* bytes, std::size_t count) -> la_ssize_t {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
    return static_cast<la_ssize_t>(count);
  };
  check(archive_write_set_bytes_in_last_block(writer.get(), 1));
  check(archive_write_open(writer.get(), &packed, nullptr, append, nullptr));

  // Ninja never finishes with files from the future, and a zip file's times have no time zone.
  const std::time_t yesterday = std::time(nullptr) - std::time_t{26} * 60 * 60;
  for (const auto& [name, source] : entries) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                              archive_entry_free);
    const bool link = is_symlink(source);
    const std::string content = link ? "" : sys::read_file(source);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_filetype(entry.get(), link ? AE_IFLNK : AE_IFREG);
    archive_entry_set_perm(entry.get(), access(source.c_str(), X_OK) == 0 ? 0755 : 0644);
    archive_entry_set_mtime(entry.get(), yesterday, 0);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
    if (link) archive_entry_set_symlink(entry.get(), read_symlink(source).c_str());
    check(archive_write_header(writer.get(), entry.get()));
    if (!link) check(archive_write_data(writer.get(), content.data(), content.size()));
  }
  check(archive_write_close(writer.get()));
  sys::write_file(file, packed);
}

}  // namespace classes
