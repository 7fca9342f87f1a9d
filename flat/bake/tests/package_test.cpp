#include "flat/package.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "core/scene/atlas.hpp"
#include "flat/bake/assets.hpp"
#include "flat/bake/package_writer.hpp"
#include "flat/bake/tests/fixtures.hpp"
#include "flat/storage.hpp"
#include "platform/error.hpp"
#include "testing/support.hpp"
#include "world/open.hpp"
#include "world/tiled.hpp"

namespace samestep::fixtures {
namespace {

namespace fs = std::filesystem;
using flat::AssetKind;
using flat::CatalogEntry;
using flat::PackageHeader;
using testing::fails_with;

std::string content_of(const fs::path& file) {
  const MappedFile mapped(file);
  return {reinterpret_cast<const char*>(mapped.bytes().data()), mapped.bytes().size()};
}

/// It takes several batches to bake, and its catalog has many pages.
std::shared_ptr<const world::Source> large_world() { return world::tiled(world::town(), {400, 3000}); }

struct SmallPackage {
  SmallPackage() {
    bake::write_package(source, file);
    bytes = content_of(file);
  }

  [[nodiscard]] std::string error_for(const std::string& content) const {
    return testing::error_of([&] { flat::Package(folder.write("bad.pack", content)).check(); });
  }

  /// The package with its one page of catalog changed, under checksums that are right again.
  [[nodiscard]] std::string with_catalog(const std::function<void(std::vector<CatalogEntry>&)>& change) const {
    PackageHeader header = flat::Package(file).header();
    const std::string payloads = bytes.substr(sizeof header, header.payload_bytes);
    std::vector<CatalogEntry> entries(header.entry_count);
    std::memcpy(entries.data(), bytes.data() + sizeof header + payloads.size(), std::span(entries).size_bytes());
    change(entries);
    header.entry_count = static_cast<std::uint32_t>(entries.size());
    const flat::CatalogPage page{entries[0].key, header.entry_count, flat::checksum(std::as_bytes(std::span(entries)))};
    header.index_checksum = flat::checksum(std::as_bytes(std::span(&page, 1)));
    header.own_checksum = header.expected_checksum();
    const auto text = [](auto records) {
      return std::string(reinterpret_cast<const char*>(records.data()), records.size_bytes());
    };
    return text(std::span(&header, 1)) + payloads + text(std::span(entries)) + text(std::span(&page, 1));
  }

  testing::ScratchFolder folder;
  fs::path file = folder / "small.pack";
  std::shared_ptr<const world::Source> source = world::source_of(small_world());
  std::string bytes;
};

bool says(const std::string& message, std::string_view words) { return message.find(words) != std::string::npos; }

TEST_CASE("a package holds every asset of its source, and any number of threads gives the same bytes") {
  const testing::ScratchFolder folder;
  const auto source = large_world();
  const flat::PackageContents written = bake::write_package(source, folder / "one.pack", {1}).value();
  bake::write_package(large_world(), folder / "three.pack", {3});
  CHECK((content_of(folder / "one.pack") == content_of(folder / "three.pack")));

  const flat::Package package(folder / "one.pack");
  const auto assets = bake::flatten_on_demand(source);
  std::size_t cells = 0;
  std::size_t wrong = 0;
  const auto compare = [&](const flat::AssetKey& key) {
    if (!std::ranges::equal(package.find(key).value().bytes, assets->find(key).value().bytes)) ++wrong;
  };
  for (const ModelId id : source->shape_ids()) compare({AssetKind::shape, raw(id)});
  for (const ModelId id : source->setup_ids()) compare({AssetKind::setup, raw(id)});
  for (const LandblockId id : source->landblock_ids()) {
    compare({AssetKind::landblock, raw(id)});
    for (const CellId cell : source->cell_ids(id)) compare({AssetKind::cell, raw(cell)});
    cells += source->cell_ids(id).size();
  }
  CHECK(wrong == 0);
  CHECK_FALSE(package.find({AssetKind::landblock, 0xF0F0}));
  CHECK_FALSE(package.find({}));

  const flat::PackageContents checked = package.check().value();
  CHECK(cells > 2000);
  CHECK(checked.kinds.at(AssetKind::cell).assets == cells);
  CHECK(checked.digest == written.digest);
  CHECK(checked.file_bytes == written.file_bytes);
  CHECK_FALSE(package.check([](std::size_t done, std::size_t) { return done == 0; }));
}

TEST_CASE_FIXTURE(SmallPackage, "equal shapes share their bytes, and rooms of equal geometry do not") {
  const flat::Package package(file);
  CHECK(package.find({AssetKind::shape, 0x01000001})->bytes.data() ==
        package.find({AssetKind::shape, 0x01000002})->bytes.data());
  const flat::PackageContents contents = package.check().value();
  CHECK(contents.kinds.at(AssetKind::shape).shared == 1);
  CHECK(contents.kinds.at(AssetKind::cell).shared == 0);
}

TEST_CASE_FIXTURE(SmallPackage, "a package carries its versions, its provenance and its load order") {
  const auto package = std::make_shared<flat::Package>(file);
  CHECK(package->header().bake_version == bake::kBakeVersion);
  CHECK(package->header().provenance == PackageHeader::kBuiltTrees);
  CHECK(
      (flat::open_storage(package)->load_order()->landblocks == std::vector{LandblockId{0xA9B4}, LandblockId{0xA9B3}}));
  // If this changes, raise kBakeVersion, and kPackageVersion too if the layout has changed.
  CHECK(package->header().own_checksum == 0xC5AC9EEE4383B4C5U);
}

TEST_CASE_FIXTURE(SmallPackage, "what was loaded outlives the package's object and its file") {
  const auto block =
      open_atlas(flat::open_storage(std::make_shared<flat::Package>(file)), {})->landblock(LandblockId{0xA9B4});
  bake::write_package(world::town(), file);
  CHECK(block->room(ShortCellId::first_room)->physics_tree->hits_solid({{1, 0, 0}, 0.5F}, false));
}

TEST_CASE_FIXTURE(SmallPackage, "flipping any one byte is detected, by a check and before any use") {
  const auto use_everything = [&] {
    const auto atlas = open_atlas(flat::open_storage(std::make_shared<flat::Package>(file)), {});
    for (const ModelId id : source->shape_ids()) std::ignore = atlas->model(id);
  };
  CHECK_NOTHROW(use_everything());
  std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
  const auto put = [&](std::size_t at, unsigned mask) {
    stream.seekp(static_cast<std::streamoff>(at));
    stream.put(static_cast<char>(static_cast<unsigned char>(bytes[at]) ^ mask)).flush();
  };
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    INFO("byte ", at);
    put(at, 1U << (at % 8));
    CHECK_THROWS_AS(flat::Package(file).check(), Error);
    CHECK_THROWS_AS(use_everything(), Error);
    put(at, 0);
  }
  CHECK(flat::Package(file).check());
}

TEST_CASE_FIXTURE(SmallPackage, "each kind of damage is refused by name") {
  for (const std::size_t size : {std::size_t{3}, sizeof(PackageHeader) - 1, sizeof(PackageHeader), bytes.size() - 1}) {
    CHECK(says(error_for(bytes.substr(0, size)), "bad.pack: it is truncated"));
  }
  CHECK(says(error_for(bytes + '\0'), "trailing bytes: 1 after"));
  CHECK(says(error_for(""), "not a package"));
  CHECK(says(error_for("{}"), "not a package"));

  const auto raised = [&](std::size_t at) {
    std::string changed = bytes;
    ++changed[at];
    return error_for(changed);
  };
  CHECK(says(raised(offsetof(PackageHeader, version)), "the newer version 2"));
  CHECK(says(raised(offsetof(PackageHeader, entry_count)), "corrupt: its header"));
  CHECK(says(raised(sizeof(PackageHeader)), "corrupt: the world record fails its checksum"));
  CHECK(says(raised(bytes.size() - sizeof(flat::CatalogPage) - 1), "corrupt: page 0 of its catalog"));
  CHECK(says(raised(bytes.size() - 1), "corrupt: its index"));

  CHECK(flat::is_package(folder.write("cut.pack", bytes.substr(0, 3))));
  CHECK_FALSE(flat::is_package(folder.write("world.json", "{}")));
  CHECK_FALSE(flat::is_package(folder / "absent"));
  CHECK_FALSE(flat::is_package(folder.path()));
}

TEST_CASE_FIXTURE(SmallPackage, "a wrong catalog is refused even when its checksums hold") {
  // The entries: the world, two shapes, a setup, a struct, two landblocks and two rooms.
  const auto error_with = [&](auto change) { return error_for(with_catalog(change)); };
  CHECK(error_with([](auto&) {}) == "(no error)");
  CHECK(says(error_with([](auto& e) { e[1].offset = UINT64_MAX; }), "shape 0x01000001 lies outside"));
  CHECK(says(error_with([](auto& e) { e[1].size = UINT32_MAX; }), "shape 0x01000001 lies outside"));
  CHECK(says(error_with([](auto& e) { std::swap(e[1], e[2]); }), "out of place"));
  CHECK(says(error_with([](auto& e) { e.erase(e.begin()); }), "the world record does not exist"));
  CHECK(says(error_with([](auto& e) { e.erase(e.begin() + 1); }), "it names shape 0x01000001, which does not exist"));
  CHECK(says(error_with([](auto& e) { e.erase(e.begin() + 3); }), "does not follow the payload before it"));
  CHECK(says(error_with([](auto& e) { e.pop_back(); }), "it names cell 0xA9B40101"));
  CHECK(
      says(error_with([](auto& e) { std::swap(e[7].key, e[8].key), std::swap(e[7], e[8]); }), "holds cell 0xA9B40101"));
}

/// Leaves the folder with the old package in it, and nothing else.
void check_untouched(const SmallPackage& old) {
  CHECK((content_of(old.file) == old.bytes));
  CHECK(std::distance(fs::directory_iterator(old.folder.path()), {}) == 1);
}

TEST_CASE_FIXTURE(SmallPackage, "a bake that is cancelled or fails leaves the last good package") {
  std::vector<std::size_t> seen;
  const auto all_but_the_end = [&](std::size_t done, std::size_t total) {
    seen.push_back(done);
    return done < total;
  };
  CHECK_FALSE(bake::write_package(large_world(), file, {2, all_but_the_end}));
  CHECK((seen.size() > 3 && std::ranges::is_sorted(seen)));
  check_untouched(*this);

  world::World unfit = small_world();
  for (world::Shape& shape : unfit.shapes) shape.tree[1].polygons.resize(70'000, PolygonId{4});
  CHECK(fails_with("world: shape 0x01000001: it has 70000 polygons in a leaf",
                   [&] { bake::write_package(world::source_of(unfit), file, {2}); }));
  check_untouched(*this);
}

}  // namespace
}  // namespace samestep::fixtures
