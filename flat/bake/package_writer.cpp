#include "flat/bake/package_writer.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include "flat/bake/assets.hpp"
#include "flat/validate.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/overwrite.hpp"

namespace samestep::bake {
namespace {

namespace fs = std::filesystem;

using flat::AssetKey;
using flat::AssetKind;
using flat::CatalogEntry;

/// How many assets are flattened before they are written.
constexpr std::size_t kBatch = 1024;

/// A package cannot be turned back into its source, so it must not take the place of that source or of a file in it.
void refuse_to_replace_source(const world::SourceInfo& source, const fs::path& output) {
  std::error_code missing;
  if (!fs::is_regular_file(output, missing) || flat::is_package(output)) return;
  world::refuse_to_overwrite(source, output);
  const fs::path folder = fs::absolute(output, missing).parent_path();
  if (fs::equivalent(path_from_utf8(source.name), folder, missing)) {
    throw Error(to_utf8(output) + ": it is part of the world that is to be baked: choose another name for the package");
  }
}

/// In ascending order.
std::vector<AssetKey> keys_of(const world::Source& source) {
  std::vector<AssetKey> keys{{AssetKind::world}};
  for (const ModelId id : source.shape_ids()) keys.push_back({AssetKind::shape, raw(id)});
  for (const ModelId id : source.setup_ids()) keys.push_back({AssetKind::setup, raw(id)});
  for (const EnvironmentId id : source.environment_ids()) {
    const auto environment = source.environment(id);
    if (!environment) continue;
    for (const world::CellStruct& each : environment->structs)
      keys.push_back({AssetKind::cell_struct, raw(id), each.id});
  }
  for (const LandblockId id : source.landblock_ids()) {
    keys.push_back({AssetKind::landblock, raw(id)});
    for (const CellId cell : source.cell_ids(id)) keys.push_back({AssetKind::cell, raw(cell)});
  }
  std::sort(keys.begin(), keys.end());
  return keys;
}

struct Baked {
  flat::Blob blob;
  std::uint64_t checksum = 0;
  std::exception_ptr failure;  ///< Kept for its turn, so that the error does not depend on the threads.
};

Baked bake_one(const flat::AssetSource& assets, const AssetKey& key, std::span<const AssetKey> all_keys) {
  const std::optional<flat::Blob> blob = assets.find(key);
  try {
    if (!blob) throw Error("it is listed, but does not exist");
    if (blob->bytes.size() > UINT32_MAX) throw Error("it is larger than the limit of 4 GiB");
    flat::validate_among(blob->bytes, key, all_keys);
  } catch (const Error& error) {
    throw error.within(assets.name() + ": " + to_string(key));
  }
  return {*blob, flat::checksum(blob->bytes)};
}

std::vector<Baked> bake_batch(const flat::AssetSource& assets, std::span<const AssetKey> keys,
                              std::span<const AssetKey> all_keys, std::size_t threads) {
  std::vector<Baked> baked(keys.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < keys.size(); i = next++) {
      try {
        baked[i] = bake_one(assets, keys[i], all_keys);
      } catch (...) {
        baked[i].failure = std::current_exception();
      }
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < std::min(threads, keys.size()); ++i) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& helper : helpers) helper.get();
  return baked;
}

template <class Record>
std::string_view as_text(std::span<const Record> records) {
  return {reinterpret_cast<const char*>(records.data()), records.size_bytes()};
}

class Writer {
 public:
  Writer(const flat::AssetSource& assets, const std::filesystem::path& file, std::size_t count)
      : assets_(assets), file_(file) {
    catalog_.reserve(count);
    file_.write(std::string(sizeof header_, '\0'));  // A file that is left unfinished is no package.
  }

  void add(const AssetKey& key, const Baked& baked) {
    const std::span<const std::byte> bytes = baked.blob.bytes;
    CatalogEntry entry{key, static_cast<std::uint32_t>(bytes.size()), header_.payload_bytes, baked.checksum};
    flat::PackageContents::Tally& tally = contents_.kinds[key.kind];
    ++tally.assets;
    if (const CatalogEntry* twin = twin_of(entry, bytes)) {
      entry.offset = twin->offset;
      ++tally.shared;
    } else {
      file_.write(as_text(bytes));
      header_.payload_bytes += bytes.size();
      tally.bytes += bytes.size();
    }
    catalog_.push_back(entry);
  }

  flat::PackageContents commit(const world::Provenance& provenance) {
    std::vector<flat::CatalogPage> index;
    for (std::span<const CatalogEntry> rest = catalog_; !rest.empty();) {
      const std::span<const CatalogEntry> page = rest.first(std::min(rest.size(), flat::kEntriesPerPage));
      index.push_back({page.front().key, static_cast<std::uint32_t>(page.size()), flat::checksum(std::as_bytes(page))});
      file_.write(as_text(page));
      rest = rest.subspan(page.size());
    }
    file_.write(as_text<flat::CatalogPage>(index));

    header_.bake_version = kBakeVersion;
    header_.provenance = (provenance.game_geometry ? flat::PackageHeader::kGameGeometry : 0) |
                         (provenance.built_trees ? flat::PackageHeader::kBuiltTrees : 0);
    header_.entry_count = static_cast<std::uint32_t>(catalog_.size());
    header_.index_checksum = flat::checksum(std::as_bytes(std::span(index)));
    header_.own_checksum = header_.expected_checksum();
    file_.overwrite(0, as_text<flat::PackageHeader>({&header_, 1}));
    contents_.file_bytes = file_.size();
    contents_.digest = header_.own_checksum;
    file_.commit();
    return contents_;
  }

 private:
  /// An earlier asset with the same bytes. A checksum only suggests one: it is flattened again and compared.
  const CatalogEntry* twin_of(const CatalogEntry& entry, std::span<const std::byte> bytes) {
    // These hold their own ids, so they have no twins and need not be remembered.
    if (entry.key.kind == AssetKind::landblock || entry.key.kind == AssetKind::cell) return nullptr;
    const auto [found, is_new] = by_checksum_.try_emplace(entry.checksum, entry);
    if (is_new) return nullptr;
    const flat::Blob earlier = assets_.find(found->second.key).value();
    return std::equal(bytes.begin(), bytes.end(), earlier.bytes.begin(), earlier.bytes.end()) ? &found->second
                                                                                              : nullptr;
  }

  const flat::AssetSource& assets_;
  AtomicFile file_;
  flat::PackageHeader header_;
  std::vector<CatalogEntry> catalog_;
  std::map<std::uint64_t, CatalogEntry> by_checksum_;
  flat::PackageContents contents_;
};

}  // namespace

std::optional<flat::PackageContents> write_package(const std::shared_ptr<const world::Source>& source,
                                                   const std::filesystem::path& file, const BakeOptions& options) {
  const world::SourceInfo& info = source->info();
  if (info.kind == world::SourceKind::package)
    throw Error(info.name + ": it is a package already: bake from its source");
  refuse_to_replace_source(info, file);
  const std::shared_ptr<const flat::AssetSource> assets = flatten_on_demand(source);
  const std::vector<AssetKey> keys = keys_of(*source);
  Writer writer(*assets, file, keys.size());
  for (std::size_t done = 0;;) {
    if (options.keep_going && !options.keep_going(done, keys.size())) return std::nullopt;
    if (done == keys.size()) return writer.commit(info.provenance);
    const auto batch = std::span(keys).subspan(done, std::min(kBatch, keys.size() - done));
    for (const Baked& baked : bake_batch(*assets, batch, keys, options.threads)) {
      if (baked.failure) std::rethrow_exception(baked.failure);
      writer.add(keys[done++], baked);
    }
  }
}

}  // namespace samestep::bake
