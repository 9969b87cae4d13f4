#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>

#include "common/course/classroom/intake/archives.hpp"
#include "common/support/process.hpp"

namespace classes {
namespace {

namespace fs = std::filesystem;
using Reader = std::unique_ptr<archive, decltype(&archive_read_free)>;

[[noreturn]] void fail(archive* reader) {
  const char* cause = archive_error_string(reader);
  throw Unreadable(fmt::format("is not an archive that can be read ({})",
                               sys::trimmed(cause != nullptr ? cause : "it is damaged")));
}

Reader open_archive(const Path& file, const std::string& encoding) {
  Reader reader(archive_read_new(), archive_read_free);
  // Not all that libarchive knows: some formats start programs, or read this machine's files.
  for (const auto support : {archive_read_support_format_zip, archive_read_support_format_tar,
                             archive_read_support_format_7zip, archive_read_support_format_rar,
                             archive_read_support_format_rar5, archive_read_support_filter_gzip,
                             archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                             archive_read_support_filter_zstd}) {
    support(reader.get());
  }
  if (!encoding.empty() &&
      archive_read_set_format_option(reader.get(), "zip", "hdrcharset", encoding.c_str()) != 0) {
    throw std::runtime_error(fmt::format("there is no encoding called '{}'", encoding));
  }
  if (archive_read_open_filename(reader.get(), file.c_str(), 1 << 16) != 0) fail(reader.get());
  return reader;
}

// The entry's path without the parts that could lead out of a folder.
Path safe_path(archive_entry* entry) {
  const char* pathname = archive_entry_pathname(entry);
  if (pathname == nullptr) throw Unreadable("holds a name that cannot be decoded");
  std::string text = pathname;
  std::ranges::replace(text, '\\', '/');
  if (text.size() > 2000) throw Unreadable("holds a path of more than 2000 bytes");
  Path path;
  for (const Path& part : Path(text).relative_path()) {
    if (part.string().size() > 255)
      throw Unreadable("holds too long a name: " + text.substr(0, 60));
    // Litter is not unpacked, but the folder around it may be all that a student handed in.
    if (is_litter(part)) return path / "";
    if (!part.empty() && part != "." && part != "..") path /= part;
  }
  return path;
}

Path unused_name(const Path& wanted) {
  Path path = wanted;
  for (int copy = 2; exists(symlink_status(path)); ++copy) {
    if (copy == 100) throw Unreadable("holds a hundred files of one name");
    path.replace_filename(
        fmt::format("{} ({}){}", wanted.stem().string(), copy, wanted.extension().string()));
  }
  return path;
}

void write_entry(archive* reader, archive_entry* entry, const Path& wanted, Allowance& allowance) {
  const bool is_folder = archive_entry_filetype(entry) == AE_IFDIR || !wanted.has_filename();
  create_directories(is_folder ? wanted : wanted.parent_path());
  if (is_folder) return;
  const Path path = unused_name(wanted);
  if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr) {
    return fs::create_symlink("/dev/null", path);
  }

  std::ofstream file(path, std::ios::binary);
  std::array<char, 1 << 16> buffer;
  std::int64_t paid_for = archive_entry_size(entry);
  const bool whole = is_archive(path) || is_gradescope_metadata(path);
  // A source is cut off once it is plainly too large.
  for (std::int64_t size = 0; whole || (may_hold_code(path) && size <= largest_source);) {
    const la_ssize_t count = archive_read_data(reader, buffer.data(), buffer.size());
    if (count < 0) fail(reader);
    if (count == 0) break;
    size += count;
    // The size in the header may be missing, or a lie.
    allowance.spend(0, std::max(size, paid_for) - paid_for);
    paid_for = std::max(size, paid_for);
    file.write(buffer.data(), count);
  }
  file.close();
  if (!file)
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

}  // namespace

void Allowance::spend(std::int64_t files, std::int64_t bytes) {
  files_spent_ += files;
  if (files_spent_ > files_) throw Unreadable(fmt::format("holds more than {} files", files_));
  if (bytes < 0 || bytes > (gigabytes_ << 30) - bytes_spent_) {
    throw Unreadable(fmt::format("unpacks to more than {} GB", gigabytes_));
  }
  bytes_spent_ += bytes;
}

sys::Recogniser archive_with(const std::set<Path>& names) {
  return [names](const Path& file) {
    std::set<Path> missing = names;
    try {
      const Reader reader = open_archive(file, "");
      for (archive_entry* entry = nullptr;
           archive_read_next_header(reader.get(), &entry) == ARCHIVE_OK;)
        missing.erase(safe_path(entry));
    } catch (const Unreadable&) {
      return false;
    }
    return missing.empty();
  };
}

void unpack(const Path& file, const Path& folder, Allowance& allowance,
            const std::string& encoding) try {
  const Reader reader = open_archive(file, encoding);
  create_directories(folder);
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
    sys::throw_if_interrupted();
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail(reader.get());
    allowance.spend(1, archive_entry_size(entry));
    const Path path = safe_path(entry);
    if (!path.empty()) write_entry(reader.get(), entry, folder / path, allowance);
  }
} catch (const std::system_error& error) {
  // Anything else, such as a full disk, is this machine's fault.
  if (error.code() == std::errc::filename_too_long) throw Unreadable("holds too long a name");
  if (error.code() != std::errc::not_a_directory && error.code() != std::errc::file_exists) throw;
  throw Unreadable("uses one name for both a folder and a file or link");
}

}  // namespace classes
