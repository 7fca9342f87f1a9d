#include "flat/package.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cstring>

#include "flat/validate.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"

namespace samestep::flat {
namespace {

using std::to_string;

/// A copy of record number `index`, since the catalog is not aligned for its 64-bit numbers.
template <class Record>
Record record_at(std::span<const std::byte> bytes, std::size_t index) {
  Record record;
  std::memcpy(&record, bytes.subspan(index * sizeof record, sizeof record).data(), sizeof record);
  return record;
}

/// Also true for a file that ends within the mark.
bool starts_as_package(std::span<const std::byte> bytes) {
  return !bytes.empty() &&
         std::memcmp(bytes.data(), kPackageMagic.data(), std::min(bytes.size(), kPackageMagic.size())) == 0;
}

std::vector<AssetKey> keys_of(const std::vector<CatalogEntry>& entries) {
  std::vector<AssetKey> keys(entries.size());
  std::transform(entries.begin(), entries.end(), keys.begin(), [](const CatalogEntry& entry) { return entry.key; });
  return keys;
}

}  // namespace

std::uint64_t checksum(std::span<const std::byte> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

bool is_package(const std::filesystem::path& file) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(file, unreadable)) return false;  // Looking into a pipe would use it up.
  try {
    return starts_as_package(MappedFile(file).bytes());
  } catch (const Error&) {
    return false;
  }
}

Package::Package(const std::filesystem::path& file)
    : name_(to_utf8(file)), file_(std::make_shared<const MappedFile>(file)) {
  read_header();
  read_index();
}

void Package::fail(const std::string& what) const { throw Error(name_ + ": " + what); }

void Package::read_header() {
  const std::span<const std::byte> bytes = file_->bytes();
  if (!starts_as_package(bytes)) fail("it is not a package: `samestep bake` writes one");
  if (bytes.size() < sizeof header_) fail("it is truncated: it ends within its header");
  header_ = record_at<PackageHeader>(bytes, 0);
  if (header_.version != kPackageVersion) {
    fail(std::string("it is a package of ") + (header_.version > kPackageVersion ? "the newer" : "the older") +
         " version " + to_string(header_.version) + ", and this samestep reads version " + to_string(kPackageVersion) +
         ": bake it again");
  }
  if (header_.own_checksum != header_.expected_checksum()) fail("it is corrupt: its header fails its checksum");
}

void Package::read_index() {
  const std::span<const std::byte> body = file_->bytes().subspan(sizeof header_);
  const std::uint64_t page_count = (std::uint64_t{header_.entry_count} + kEntriesPerPage - 1) / kEntriesPerPage;
  const std::uint64_t catalog_bytes = std::uint64_t{header_.entry_count} * sizeof(CatalogEntry);
  const std::uint64_t table_bytes = catalog_bytes + (page_count * sizeof(CatalogPage));
  if (header_.payload_bytes > body.size() || table_bytes > body.size() - header_.payload_bytes) {
    fail("it is truncated: it has " + to_string(file_->bytes().size()) + " of its " +
         to_string(sizeof header_ + header_.payload_bytes + table_bytes) + " bytes");
  }
  if (const std::uint64_t extra = body.size() - header_.payload_bytes - table_bytes; extra != 0) {
    fail("it has trailing bytes: " + to_string(extra) + " after its end");
  }

  payloads_ = body.first(static_cast<std::size_t>(header_.payload_bytes));
  catalog_ = body.subspan(payloads_.size(), static_cast<std::size_t>(catalog_bytes));
  const std::span<const std::byte> index = body.subspan(payloads_.size() + catalog_.size());
  if (checksum(index) != header_.index_checksum) fail("it is corrupt: its index fails its checksum");
  pages_.reserve(static_cast<std::size_t>(page_count));
  for (std::size_t i = 0; i < page_count; ++i) {
    pages_.push_back(record_at<CatalogPage>(index, i));
    const std::size_t expected = std::min(kEntriesPerPage, header_.entry_count - (i * kEntriesPerPage));
    if (pages_[i].entry_count != expected || (i > 0 && pages_[i].first <= pages_[i - 1].first)) {
      fail("it is corrupt: its index is wrong about page " + to_string(i) + " of the catalog");
    }
  }
}

std::span<const std::byte> Package::page_bytes(std::size_t page) const {
  const std::span<const std::byte> bytes =
      catalog_.subspan(page * kEntriesPerPage * sizeof(CatalogEntry), pages_[page].entry_count * sizeof(CatalogEntry));
  if (checksum(bytes) != pages_[page].checksum) {
    fail("it is corrupt: page " + to_string(page) + " of its catalog fails its checksum");
  }
  return bytes;
}

std::span<const std::byte> Package::payload_of(const CatalogEntry& entry) const {
  if (entry.offset > payloads_.size() || entry.size > payloads_.size() - entry.offset) {
    fail("it is corrupt: " + to_string(entry.key) + " lies outside the payloads");
  }
  const std::span<const std::byte> bytes = payloads_.subspan(static_cast<std::size_t>(entry.offset), entry.size);
  if (checksum(bytes) != entry.checksum) fail("it is corrupt: " + to_string(entry.key) + " fails its checksum");
  return bytes;
}

std::optional<Blob> Package::find(const AssetKey& key) const {
  const auto after =
      std::partition_point(pages_.begin(), pages_.end(), [&](const CatalogPage& page) { return page.first <= key; });
  if (after == pages_.begin()) return std::nullopt;
  const std::span<const std::byte> page = page_bytes(static_cast<std::size_t>(after - pages_.begin()) - 1);
  for (std::size_t i = 0; i < page.size() / sizeof(CatalogEntry); ++i) {
    const auto entry = record_at<CatalogEntry>(page, i);
    if (entry.key == key) return Blob{payload_of(entry), file_};
  }
  return std::nullopt;
}

std::vector<CatalogEntry> Package::read_catalog() const {
  std::vector<CatalogEntry> entries;
  entries.reserve(header_.entry_count);
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    const std::span<const std::byte> bytes = page_bytes(page);
    for (std::size_t i = 0; i < pages_[page].entry_count; ++i) {
      const auto entry = record_at<CatalogEntry>(bytes, i);
      if ((i == 0 && entry.key != pages_[page].first) || (!entries.empty() && entry.key <= entries.back().key)) {
        fail("it is corrupt: " + to_string(entry.key) + " is out of place in the catalog");
      }
      entries.push_back(entry);
    }
  }
  return entries;
}

std::vector<AssetKey> Package::keys() const { return keys_of(read_catalog()); }

std::optional<PackageContents> Package::check(const KeepGoing& keep_going) const {
  const std::vector<CatalogEntry> entries = read_catalog();
  const std::vector<AssetKey> keys = keys_of(entries);
  if (keys.empty() || keys.front() != AssetKey{AssetKind::world}) fail("the world record does not exist");

  PackageContents contents{.file_bytes = file_->bytes().size(), .digest = header_.own_checksum};
  std::uint64_t covered = 0;  // Payloads follow one another in the order of their first use.
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i % kEntriesPerPage == 0 && keep_going && !keep_going(i, entries.size())) return std::nullopt;
    const CatalogEntry& entry = entries[i];
    const std::span<const std::byte> payload = payload_of(entry);
    try {
      validate_among(payload, entry.key, keys);
    } catch (const Error& error) {
      throw error.within(name_ + ": " + to_string(entry.key));
    }

    PackageContents::Tally& tally = contents.kinds[entry.key.kind];
    ++tally.assets;
    if (entry.offset + entry.size <= covered) {
      ++tally.shared;
    } else if (entry.offset == covered) {
      tally.bytes += entry.size;
      covered += entry.size;
    } else {
      fail("it is corrupt: " + to_string(entry.key) + " does not follow the payload before it");
    }
  }
  if (covered != payloads_.size()) fail("it is corrupt: it has payload bytes that belong to no asset");
  return contents;
}

}  // namespace samestep::flat
