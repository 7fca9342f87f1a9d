/// Reading a package: a whole world of flat assets in one file, mapped and used in place.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <vector>

#include "flat/package_format.hpp"
#include "platform/mapped_file.hpp"

namespace samestep::flat {

/// Is told how far a long job has got, on the thread that started it. Returns false to cancel the job.
using KeepGoing = std::function<bool(std::size_t done, std::size_t total)>;

struct PackageContents {
  struct Tally {
    std::uint64_t assets = 0;
    std::uint64_t shared = 0;  ///< Those of them that use an earlier asset's payload.
    std::uint64_t bytes = 0;   ///< Of the payloads of the others.
  };

  std::map<AssetKind, Tally> kinds;
  std::uint64_t file_bytes = 0;
  std::uint64_t digest = 0;  ///< The header's checksum, which depends on every byte of the file.
};

/// Opening checks the header, the length and the index, and `find` checks the page of the catalog and the payload that
/// it reads. Every failure is an `Error` that names the file, the place and the cause.
class Package final : public AssetSource {
 public:
  explicit Package(const std::filesystem::path& file);

  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] std::optional<Blob> find(const AssetKey& key) const override;

  [[nodiscard]] const PackageHeader& header() const { return header_; }

  /// Those of all its assets, in ascending order.
  [[nodiscard]] std::vector<AssetKey> keys() const;

  /// Checks every byte, validates every asset, and looks up every asset that another names. None if it was cancelled.
  std::optional<PackageContents> check(const KeepGoing& keep_going = {}) const;

 private:
  void read_header();
  void read_index();
  [[nodiscard]] std::span<const std::byte> page_bytes(std::size_t page) const;
  [[nodiscard]] std::span<const std::byte> payload_of(const CatalogEntry& entry) const;
  [[nodiscard]] std::vector<CatalogEntry> read_catalog() const;
  [[noreturn]] void fail(const std::string& what) const;

  std::string name_;
  std::shared_ptr<const MappedFile> file_;
  PackageHeader header_;
  std::span<const std::byte> payloads_;
  std::span<const std::byte> catalog_;
  std::vector<CatalogPage> pages_;
};

/// Whether the file starts as a package does, damaged or not. False if it cannot be read.
[[nodiscard]] bool is_package(const std::filesystem::path& file);

}  // namespace samestep::flat
