#include "world/dat/container.hpp"

#include <algorithm>

#include "platform/error.hpp"
#include "world/dat/bytes.hpp"
#include "world/format.hpp"

namespace samestep::world::dat {
namespace {

/// A block starts with the offset of the next.
constexpr std::size_t kLinkBytes = 4;
constexpr std::uint32_t kFreeBlock = 0x80000000;

constexpr std::uint32_t kMinBlockBytes = 32;
constexpr int kMaxDirectoryDepth = 32;  ///< The game's have 3 and 4 levels.

}  // namespace

Container::Container(const std::filesystem::path& file) : name_(to_utf8(file)), file_(file) {
  const std::span<const std::byte> bytes = file_.bytes();
  if (bytes.size() < sizeof(Header)) {
    throw Error(formatted("{}: is cut off: its {} bytes are too few for a header", name_, bytes.size()));
  }
  std::memcpy(static_cast<void*>(&header_), bytes.data(), sizeof(Header));
  if (header_.magic != Header::kMagic) {
    throw Error(name_ + ": is not a data file of the game, or is one from before 2005: the magic number is missing");
  }
  if (header_.file_bytes > bytes.size()) {
    throw Error(formatted("{}: is cut off: it has {} of its {} bytes", name_, bytes.size(), header_.file_bytes));
  }
  if (header_.block_bytes < kMinBlockBytes || header_.block_bytes > bytes.size()) {
    throw Error(formatted("{}: the header gives the impossible block size {}", name_, header_.block_bytes));
  }
}

std::string Container::read_chain(std::uint32_t offset, std::size_t size) const {
  const std::span<const std::byte> file = file_.bytes();
  if (size > file.size()) throw Error(formatted("its size of {} bytes is more than the file holds", size));
  if (size > kMaxRecordBytes) throw Error(formatted("it is larger than the limit of {} MiB", kMaxRecordBytes >> 20U));
  std::string bytes;
  bytes.reserve(size);
  std::vector<std::uint32_t> blocks;
  while (bytes.size() < size) {
    if (offset == 0) throw Error(formatted("its chain of blocks ends after {} of {} bytes", bytes.size(), size));
    if ((offset & kFreeBlock) != 0) throw Error("its chain of blocks runs into a free block");
    const std::size_t length = std::min(header_.block_bytes - kLinkBytes, size - bytes.size());
    if (offset < sizeof(Header) || offset + kLinkBytes + length > file.size()) {
      throw Error(formatted("its block at 0x{:X} lies outside the file's blocks", offset));
    }
    blocks.push_back(offset);
    bytes.append(reinterpret_cast<const char*>(&file[offset + kLinkBytes]), length);
    std::memcpy(&offset, &file[blocks.back()], kLinkBytes);
  }
  // A chain that has entered a loop stays in it, so its last block is one that it met before.
  if (!blocks.empty() && std::count(blocks.begin(), blocks.end(), blocks.back()) > 1) {
    throw Error(formatted("its chain of blocks loops at 0x{:X}", blocks.back()));
  }
  return bytes;
}

Container::Subtree Container::Subtree::child(const DirectoryNode& node, std::size_t index) const {
  return {.offset = node.children[index],
          .first = index == 0 ? first : std::uint64_t{node.entries[index - 1].id} + 1,
          .end = index == node.count ? end : node.entries[index].id,
          .depth = depth + 1};
}

DirectoryNode Container::read_node(const Subtree& subtree) const {
  try {
    if (subtree.depth > kMaxDirectoryDepth) throw Error("the directory is cyclic, or far too deep");
    const auto node = ByteReader(read_chain(subtree.offset, sizeof(DirectoryNode))).get<DirectoryNode>();
    if (node.count > DirectoryNode::kMaxEntries) {
      throw Error(formatted("it counts {} entries, but has room for {}", node.count, DirectoryNode::kMaxEntries));
    }
    std::uint64_t least = subtree.first;
    for (const DirectoryEntry& entry : std::span(node.entries).first(node.count)) {
      if (entry.id < least || entry.id >= subtree.end) {
        throw Error(formatted("the id 0x{:08X} is out of order, so the directory is cyclic or damaged", entry.id));
      }
      least = std::uint64_t{entry.id} + 1;
    }
    return node;
  } catch (const Error& error) {
    throw error.within(formatted("{}: directory node at 0x{:X}", name_, subtree.offset));
  }
}

std::optional<DirectoryEntry> Container::find(std::uint32_t id) const {
  for (Subtree subtree{header_.root};;) {
    const DirectoryNode node = read_node(subtree);
    std::size_t index = 0;
    while (index < node.count && node.entries[index].id < id) ++index;
    if (index < node.count && node.entries[index].id == id) return node.entries[index];
    if (node.is_leaf()) return std::nullopt;
    subtree = subtree.child(node, index);
  }
}

std::optional<std::string> Container::read(std::uint32_t id) const {
  const std::optional<DirectoryEntry> entry = find(id);
  if (!entry || entry->size == 0) return std::nullopt;
  try {
    if ((entry->flags & DirectoryEntry::kCompressed) != 0) throw Error("it is compressed, which samestep cannot read");
    return read_chain(entry->offset, entry->size);
  } catch (const Error& error) {
    throw error.within(formatted("{}: record 0x{:08X}", name_, id));
  }
}

void Container::collect(const Subtree& subtree, const Wanted& wanted, std::vector<std::uint32_t>& ids) const {
  if (subtree.first >= subtree.end) return;
  if (!wanted(static_cast<std::uint32_t>(subtree.first), static_cast<std::uint32_t>(subtree.end - 1))) return;
  const DirectoryNode node = read_node(subtree);
  for (std::size_t i = 0; i <= node.count; ++i) {
    if (!node.is_leaf()) collect(subtree.child(node, i), wanted, ids);
    if (i == node.count) break;
    const DirectoryEntry& entry = node.entries[i];
    if (entry.size != 0 && wanted(entry.id, entry.id)) ids.push_back(entry.id);
  }
}

std::vector<std::uint32_t> Container::ids(const Wanted& wanted) const {
  std::vector<std::uint32_t> ids;
  collect({header_.root}, wanted, ids);
  return ids;
}

ContainerWriter::ContainerWriter(const std::filesystem::path& file, FileKind kind, std::string_view text)
    : file_(file) {
  // The figures of the game's own files, in case a reader looks at them.
  constexpr std::size_t kFirstBlock = 1024;
  const bool is_portal = kind == FileKind::portal;
  header_ = {.block_bytes = is_portal ? 1024U : 256U,
             .kind = kind,
             .subset = is_portal ? 0U : 1U,
             .engine_version = is_portal ? 110U : 22U,
             .minor_version = 6657};
  text.copy(header_.text.data(), header_.text.size() - 1);
  file_.write(std::string(kFirstBlock, '\0'));
}

std::uint32_t ContainerWriter::write_chain(std::string_view bytes) {
  const auto start = static_cast<std::uint32_t>(file_.size());
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, header_.block_bytes - kLinkBytes);
    bytes.remove_prefix(piece.size());
    const std::uint64_t next = file_.size() + header_.block_bytes;
    if (next >= kFreeBlock) throw Error("the world is too large: a data file holds at most 2 GiB");
    std::string block = ByteWriter().u32(bytes.empty() ? 0 : next).bytes();
    block.append(piece).resize(header_.block_bytes);
    file_.write(block);
  }
  return start;
}

void ContainerWriter::add(std::uint32_t id, std::string_view record) {
  if (record.size() > kMaxRecordBytes) {
    throw Error(formatted("record 0x{:08X} would be larger than the limit of {} MiB", id, kMaxRecordBytes >> 20U));
  }
  const auto size = static_cast<std::uint32_t>(record.size());
  entries_.push_back({.version = 2, .id = id, .offset = write_chain(record), .size = size, .iteration = 1});
}

/// A subtree has one slot more than it has entries, so a node's slots are just those of its children. Sharing them out
/// evenly among as few children as will do leaves every node but the root at least half full.
std::uint32_t ContainerWriter::write_subtree(std::span<const DirectoryEntry> entries, std::size_t slots_per_child) {
  DirectoryNode node;
  const std::size_t slots = entries.size() + 1;
  const std::size_t children = (slots + slots_per_child - 1) / slots_per_child;
  for (std::size_t i = 0; i < children; ++i) {
    const std::size_t first = slots * i / children;
    const std::size_t last = (slots * (i + 1) / children) - 1;
    if (slots_per_child > 1) {
      node.children[i] = write_subtree(entries.subspan(first, last - first), slots_per_child / node.children.size());
    }
    if (i + 1 < children) node.entries[node.count++] = entries[last];
  }
  return write_chain(ByteWriter().put(node).bytes());
}

void ContainerWriter::finish() {
  // The file's version: one patch in all, in one run that starts with patch 1.
  constexpr std::uint32_t kIterationId = 0xFFFF0001;
  add(kIterationId, ByteWriter().put(1, -1, 1).bytes());

  std::sort(entries_.begin(), entries_.end(), [](const auto& a, const auto& b) { return a.id < b.id; });
  constexpr std::size_t kFanOut = DirectoryNode::kMaxEntries + 1;
  std::size_t slots_per_child = 1;
  while (slots_per_child * kFanOut <= entries_.size()) slots_per_child *= kFanOut;
  header_.root = write_subtree(entries_, slots_per_child);
  header_.file_bytes = static_cast<std::uint32_t>(file_.size());
  file_.overwrite(0, ByteWriter().put(header_).bytes());
  file_.finish();
}

}  // namespace samestep::world::dat
