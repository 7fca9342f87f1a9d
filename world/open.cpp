#include "world/open.hpp"

#include <algorithm>
#include <charconv>

#include "platform/files.hpp"
#include "world/dat/data_files.hpp"
#include "world/dumps/dumps.hpp"
#include "world/format.hpp"
#include "world/random_world.hpp"
#include "world/spelling.hpp"
#include "world/world_file.hpp"

namespace samestep::world {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRandomPrefix = "random:";

std::shared_ptr<const Source> open_random(const std::string& what) {
  std::string_view digits = std::string_view(what).substr(kRandomPrefix.size());
  const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
  if (is_hex) digits.remove_prefix(2);
  std::uint64_t seed = 0;
  const auto [stop, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), seed, is_hex ? 16 : 10);
  if (failure != std::errc{} || stop != digits.data() + digits.size()) {
    throw Error(what + ": the seed must be a whole number from 0 to 2^64 - 1, as in random:7");
  }
  return source_of(random_world(seed), {.kind = SourceKind::random, .name = formatted("{}{}", kRandomPrefix, seed)});
}

std::shared_ptr<const Source> open_dumps(const fs::path& path) {
  DumpWorld dumps = read_dumps(path);
  return source_of(std::move(dumps.world),
                   {.kind = SourceKind::dumps, .name = to_utf8(path), .notes = std::move(dumps.notes)});
}

/// None for a dump.
std::optional<World> read_unless_dump(const fs::path& file) {
  const JsonDocument document = JsonDocument::read(file);
  const Json root = document.root();
  if (root.kind() == JsonKind::object && root.find("format")) return read_world(root);
  if (is_dump(root)) return std::nullopt;
  root.fail(formatted(R"(it is neither a world file nor a dump: a world file has "format": "{}")", kWorldFormat));
}

[[noreturn]] void fail_missing(const fs::path& path) {
  std::vector<std::string> names;
  std::error_code failure;
  fs::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", failure);
  for (; !failure && entry != fs::directory_iterator(); entry.increment(failure)) {
    names.push_back(to_utf8(entry->path().filename()));
  }
  std::sort(names.begin(), names.end());
  if (!path.has_parent_path()) names.insert(names.begin(), {"town", "random:1"});
  const std::string hint = did_you_mean(to_utf8(path.filename()), names);
  throw Error(formatted("{}: no such file or folder{}", to_utf8(path),
                        hint.empty() ? "; a world is a path, town or random:SEED" : hint));
}

}  // namespace

std::shared_ptr<const Source> open_source(const std::string& what) {
  if (what.empty() || what == "town") return town();
  if (lower_case(what).starts_with(kRandomPrefix)) return open_random(what);
  const fs::path path = path_from_utf8(what);
  std::error_code reported_when_reading;
  const fs::file_status status = fs::status(path, reported_when_reading);
  if (status.type() == fs::file_type::not_found) {
    if (lower_case(what) == "town") return town();
    fail_missing(path);
  }
  if (is_data_files(path)) return open_data_files(path);
  std::optional<World> world = fs::is_directory(status) ? std::nullopt : read_unless_dump(path);
  return world ? source_of(std::move(*world), {.kind = SourceKind::world_file, .name = what}) : open_dumps(path);
}

}  // namespace samestep::world
