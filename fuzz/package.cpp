/// An input is a package. Most are given right checksums after each mutation, so that the validator gets to see them.

#include "flat/package.hpp"

#include <cstring>

#include "flat/bake/package_writer.hpp"
#include "fuzz/hamlet.hpp"
#include "fuzz/mutators.hpp"
#include "fuzz/target.hpp"
#include "harness/artifacts/crop.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/inspect.hpp"
#include "platform/files.hpp"
#include "world/dat/data_files.hpp"

namespace samestep::fuzz {
namespace {

/// As far as the file holds them.
std::uint64_t checksum_of(std::string_view file, std::uint64_t start, std::uint64_t size) {
  return flat::checksum(std::as_bytes(std::span(file.substr(std::min<std::uint64_t>(start, file.size()), size))));
}

/// Lets `edit` change the record at `offset`. False if the file ends before it.
template <class Record, class Edit>
bool edit_record(std::string& file, std::uint64_t offset, const Edit& edit) {
  if (offset > file.size() || file.size() - offset < sizeof(Record)) return false;
  Record record;
  std::memcpy(&record, &file[offset], sizeof record);
  edit(record);
  std::memcpy(&file[offset], &record, sizeof record);
  return true;
}

void reseal(std::string& file) {
  using flat::CatalogEntry, flat::CatalogPage, flat::PackageHeader;
  edit_record<PackageHeader>(file, 0, [&](PackageHeader& header) {
    const std::uint64_t catalog = sizeof header + header.payload_bytes;
    const std::uint64_t index = catalog + (header.entry_count * sizeof(CatalogEntry));
    const auto seal_entry = [&](CatalogEntry& entry) {
      entry.checksum = checksum_of(file, sizeof header + entry.offset, entry.size);
    };
    for (std::uint64_t at = catalog; at < index && edit_record<CatalogEntry>(file, at, seal_entry);) {
      at += sizeof(CatalogEntry);
    }
    std::uint64_t entries = catalog;
    const auto seal_page = [&](CatalogPage& page) {
      page.checksum = checksum_of(file, entries, page.entry_count * sizeof(CatalogEntry));
      entries += flat::kEntriesPerPage * sizeof(CatalogEntry);
    };
    for (std::uint64_t at = index; edit_record<CatalogPage>(file, at, seal_page);) at += sizeof(CatalogPage);
    header.index_checksum = checksum_of(file, index, file.size());
    header.own_checksum = header.expected_checksum();
  });
}

void mutate_package(std::string& input, Rng& rng) {
  mutate_numbers(input, rng);
  if (!rng.one_in(32)) reseal(input);
}

/// A package's planes and bounds need not be those of any source, so there is no graph to compare with.
void run_package(std::string_view input) {
  const OpenWorld world = open_world(to_utf8(scratch_file("input.pkg", input)));
  // A game uses a package without this check.
  succeeds([&] { static_cast<void>(inspect(world)); });
  const std::unique_ptr<Runner> runner = built_in("flat")->start(world);
  for (const Case& question : questions_for(input)) {
    succeeds([&] { static_cast<void>(ask(*runner, *question.op, question.input)); });
  }
}

Seeds package_seeds() {
  world::World resolved = make_hamlet();
  const SceneryPlacement& post = resolved.landblocks[0].scenery[0];
  resolved.landblocks[0].resolved = {{{}, post.model, post.position, 1, {post.position.cell, resolved.cells[0].id}}};
  world::World paged = make_hamlet();
  for (std::uint32_t i = 0; i < flat::kEntriesPerPage; ++i) paged.shapes.push_back({ModelId{0x01000100 + i}});
  // A package that is baked from data files has no load order, and so is loaded on demand.
  static_cast<void>(world::write_data_files(hamlet().source(), scratch_folder()));

  Seeds seeds;
  for (const auto& source : {hamlet().shared_source(), world::source_of(resolved), world::source_of(paged),
                             world::open_data_files(scratch_folder())}) {
    const std::filesystem::path file = scratch_folder() / "seeds" / "seed.pkg";
    std::filesystem::create_directories(file.parent_path());
    bake::write_package(source, file);
    seeds.push_back(bytes_of(file));
  }
  return seeds;
}

}  // namespace

const Target kPackage{"package", run_package, package_seeds, mutate_package};

}  // namespace samestep::fuzz
