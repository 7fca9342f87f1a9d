/// The order of a cell's statics decides results, so a world that loads on demand must get the lists of one that loads
/// at once in ascending order, whatever is touched first.

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "core/scene/atlas.hpp"
#include "core/scene/loader.hpp"
#include "flat/bake/assets.hpp"
#include "flat/storage.hpp"
#include "harness/candidates/built_in.hpp"
#include "oracle/storage.hpp"
#include "testing/support.hpp"
#include "world/dat/data_files.hpp"
#include "world/open.hpp"
#include "world/rng.hpp"

namespace samestep {
namespace {

using Lists = std::vector<std::string>;

/// A line for each cell with its statics or the rooms that it sees, and for each static with its cells.
Lists lists_of(const Landblock& block) {
  Lists lists;
  std::map<const Object*, std::string> names;
  for (const auto& held : block.statics) {
    names[&held->object] = to_hex(held->name.owner) + "/" + std::to_string(held->name.index);
    lists.push_back(names[&held->object] + " is in");
    for (const CellId cell : held->cells) lists.back() += " " + to_hex(cell);
  }
  const auto add = [&](const Cell& cell) {
    lists.push_back(to_hex(cell.id) + " holds");
    for (const Object* object : cell.statics) lists.back() += " " + names.at(object);
  };
  for (const LandCell& cell : block.land) {
    add(cell);
    if (cell.building != nullptr) lists.back() += " building " + std::to_string(cell.building->index);
  }
  for (const auto& room : block.rooms) {
    if (!room) continue;
    add(*room);
    for (const Room* seen : room->visible) lists.back() += " sees " + to_hex(seen->id);
  }
  return lists;
}

std::map<LandblockId, Lists> load_in_ascending_order(const std::shared_ptr<const world::Source>& source, Rules rules) {
  LoadOrder order{source->landblock_ids()};
  for (const LandblockId id : order.landblocks)
    std::ranges::copy(source->cell_ids(id), std::back_inserter(order.rooms));
  std::map<LandblockId, Lists> lists;
  for (const auto& block : load_world(Models(oracle::open_storage(source)), order, rules)) {
    lists[block->id] = lists_of(*block);
  }
  return lists;
}

void check_same(const Lists& found, const Lists& expected) {
  const auto [ours, theirs] = std::ranges::mismatch(found, expected);
  CHECK((ours == found.end() ? "" : *ours) == (theirs == expected.end() ? "" : *theirs));
}

/// Gives how many of the statics that it met reach into another landblock.
std::size_t check_world(const std::string& name, Rules rules) {
  const auto source = world::open_source(name);
  const testing::ScratchFolder folder;
  (void)world::write_data_files(*source, folder.path());
  const auto files = world::open_data_files(folder.path());
  const auto expected = load_in_ascending_order(source, rules);

  std::size_t overhangs = 0;
  const Models models(oracle::open_storage(source));
  for (const auto& [id, lists] : expected) {
    const auto alone = load_landblock(models, id, rules);
    check_same(lists_of(*alone), lists);
    for (const auto& held : alone->statics) overhangs += landblock_of(held->name.owner) != alone->id ? 1 : 0;
  }

  const auto expected_of_files = load_in_ascending_order(files, rules);
  Rng rng{expected.size()};
  std::vector<LandblockId> ids = files->landblock_ids();
  for (const auto& storage : {oracle::open_storage(files), flat::open_storage(bake::flatten_on_demand(files))}) {
    REQUIRE_FALSE(storage->load_order().has_value());
    for (std::size_t i = ids.size(); i > 1; --i) std::swap(ids[i - 1], ids[rng.below(i)]);
    const auto atlas = open_atlas(storage, rules);
    for (const LandblockId id : ids) check_same(lists_of(*atlas->landblock(id)), expected_of_files.at(id));
  }
  return overhangs;
}

TEST_CASE("loading on demand gives the lists of loading at once") {
  for (const std::string preset : {"ace", "original"}) {
    std::size_t overhangs = 0;
    for (int seed = 0; seed <= 8; ++seed) {
      const std::string name = seed == 0 ? "town" : "random:" + std::to_string(seed);
      INFO(name, " under ", preset);
      overhangs += check_world(name, parse_rules(preset));
    }
    CHECK(overhangs > 0);
  }
}

}  // namespace
}  // namespace samestep
