/// A data file as a container: it maps 32-bit ids to byte strings, called records, through a B-tree.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "platform/files.hpp"
#include "platform/mapped_file.hpp"

namespace samestep::world::dat {

/// Far above what collision needs, and low enough that a damaged size cannot exhaust memory.
inline constexpr std::size_t kMaxRecordBytes = std::size_t{16} << 20U;

enum class FileKind : std::uint32_t { portal = 1, cell = 2 };

/// The start of a file, as stored.
struct Header {
  static constexpr std::uint32_t kMagic = 0x5442;

  std::array<char, 256> text{};
  std::array<char, 64> journal{};
  std::uint32_t magic = kMagic;
  std::uint32_t block_bytes = 0;
  std::uint32_t file_bytes = 0;
  FileKind kind{};
  std::uint32_t subset = 0;
  std::array<std::uint32_t, 3> free_list{};
  std::uint32_t root = 0;
  std::array<std::uint32_t, 4> cache_and_master_map{};
  std::uint32_t engine_version = 0;
  std::uint32_t game_version = 0;
  std::array<char, 16> version_stamp{};
  std::uint32_t minor_version = 0;
};
static_assert(sizeof(Header) == 0x190);

struct DirectoryEntry {
  static constexpr std::uint16_t kCompressed = 1;

  std::uint16_t flags = 0;
  std::uint16_t version = 0;
  std::uint32_t id = 0;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t date = 0;
  std::uint32_t iteration = 0;
};

/// Only the first `count` entries mean anything, and one child more if it is no leaf.
struct DirectoryNode {
  static constexpr std::size_t kMaxEntries = 61;

  std::array<std::uint32_t, kMaxEntries + 1> children{};
  std::uint32_t count = 0;
  std::array<DirectoryEntry, kMaxEntries> entries{};

  /// DatReaderWriter leaves filler where the game writes 0.
  [[nodiscard]] bool is_leaf() const { return children[0] == 0 || children[0] == 0xCDCDCDCD; }
};
static_assert(sizeof(DirectoryNode) == 1716);

/// Reads a mapped file on demand, from any thread. Damage is an `Error` that starts with the file's path.
class Container {
 public:
  /// Says whether any wanted id lies from `first` to `last`, both included.
  using Wanted = std::function<bool(std::uint32_t first, std::uint32_t last)>;

  explicit Container(const std::filesystem::path& file);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Header& header() const { return header_; }

  /// None for a record that is absent or empty.
  [[nodiscard]] std::optional<std::string> read(std::uint32_t id) const;

  /// The wanted ids in ascending order. Parts of the directory that can hold none are not touched.
  [[nodiscard]] std::vector<std::uint32_t> ids(const Wanted& wanted) const;

 private:
  /// A node's place, and the ids that it may hold: from `first` up to but not including `end`.
  struct Subtree {
    std::uint32_t offset = 0;
    std::uint64_t first = 0;
    std::uint64_t end = std::uint64_t{1} << 32U;
    int depth = 1;

    [[nodiscard]] Subtree child(const DirectoryNode& node, std::size_t index) const;
  };

  [[nodiscard]] std::string read_chain(std::uint32_t offset, std::size_t size) const;
  [[nodiscard]] DirectoryNode read_node(const Subtree& subtree) const;
  [[nodiscard]] std::optional<DirectoryEntry> find(std::uint32_t id) const;
  void collect(const Subtree& subtree, const Wanted& wanted, std::vector<std::uint32_t>& ids) const;

  std::string name_;
  MappedFile file_;
  Header header_;
};

/// Writes a file record by record, keeping only their directory entries in memory.
class ContainerWriter {
 public:
  /// `text` goes into the header's text area, which the game ignores.
  ContainerWriter(const std::filesystem::path& file, FileKind kind, std::string_view text);

  /// In any order, each id once.
  void add(std::uint32_t id, std::string_view record);

  /// Adds the directory, and gets everything onto the disk. The file appears with `commit`.
  void finish();
  void commit() { file_.commit(); }

 private:
  std::uint32_t write_chain(std::string_view bytes);
  std::uint32_t write_subtree(std::span<const DirectoryEntry> entries, std::size_t slots_per_child);

  AtomicFile file_;
  Header header_;
  std::vector<DirectoryEntry> entries_;
};

}  // namespace samestep::world::dat
