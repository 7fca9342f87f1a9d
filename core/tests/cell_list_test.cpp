#include "core/cells/cell_list.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "core/cells/cell.hpp"
#include "world/rng.hpp"

namespace samestep {
namespace {

using CellKeys = std::vector<std::uint32_t>;

CellKeys keys_of(const CellList& list) {
  CellKeys keys;
  for (const CellList::Entry& entry : list) keys.push_back(raw(entry.key));
  return keys;
}

void add_all(CellList& list, const CellKeys& keys) {
  for (const std::uint32_t key : keys) list.add(CellId{key}, nullptr);
}

TEST_CASE("a new cell takes the slot that was freed last") {
  CellList list;
  add_all(list, {1, 2, 3, 4, 2});
  CHECK(keys_of(list) == CellKeys{1, 2, 3, 4});
  list.remove(0);
  list.remove(1);
  CHECK(keys_of(list) == CellKeys{2, 4});
  add_all(list, {5, 6, 7});
  CHECK(keys_of(list) == CellKeys{6, 2, 5, 4, 7});
}

TEST_CASE("clearing a cell list forgets its free slots") {
  CellList list;
  add_all(list, {1, 2, 3});
  list.remove(0);
  list.remove(0);
  list.clear();
  add_all(list, {4, 5, 6});
  CHECK(keys_of(list) == CellKeys{4, 5, 6});
}

TEST_CASE("the last cell can be moved into another's place") {
  CellList list;
  add_all(list, {1, 2, 3, 4});
  list.replace_with_last(1);
  add_all(list, {5});
  CHECK(keys_of(list) == CellKeys{1, 4, 3, 5});
  list.replace_with_last(3);
  CHECK(keys_of(list) == CellKeys{1, 4, 3});
}

TEST_CASE("a placeholder does not keep its room out of the list") {
  const Cell room{CellId{0xA9B40100}};
  CellList list;
  list.add_placeholder(short_id(room.id));
  list.add(room.id, &room);
  CHECK(keys_of(list) == CellKeys{0x0100, 0xA9B40100});
  CHECK(list[0].cell == nullptr);
  CHECK(list[1].cell == &room);
}

TEST_CASE("a cell list keeps the order of an array of slots with a stack of free ones") {
  constexpr std::uint32_t kFree = 0;
  Rng rng{1};
  CellList list;
  CellKeys slots;
  std::vector<std::size_t> freed;
  for (int round = 0; round < 3000; ++round) {
    const auto key = static_cast<std::uint32_t>(rng.between(1, 40));
    if (const auto held = std::ranges::find(slots, key); held != slots.end()) {
      list.remove(static_cast<std::size_t>((held - slots.begin()) - std::count(slots.begin(), held, kFree)));
      *held = kFree;
      freed.push_back(static_cast<std::size_t>(held - slots.begin()));
    } else {
      list.add(CellId{key}, nullptr);
      (freed.empty() ? slots.emplace_back() : slots[freed.back()]) = key;
      if (!freed.empty()) freed.pop_back();
    }
    CellKeys expected = slots;
    std::erase(expected, kFree);
    REQUIRE(keys_of(list) == expected);
  }
}

}  // namespace
}  // namespace samestep
