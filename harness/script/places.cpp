#include "harness/script/places.hpp"

#include <algorithm>

#include "core/cells/cell_search.hpp"
#include "core/math/angles.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/json.hpp"
#include "world/spelling.hpp"

namespace samestep::script {
namespace {

struct Direction {
  std::string_view name;
  Vec way;
  bool is_local = false;  ///< It turns with the heading.
};

constexpr std::array<Direction, 10> kDirections{{{"ahead", {0, 1, 0}, true},
                                                 {"back", {0, -1, 0}, true},
                                                 {"left", {-1, 0, 0}, true},
                                                 {"right", {1, 0, 0}, true},
                                                 {"up", {0, 0, 1}},
                                                 {"down", {0, 0, -1}},
                                                 {"north", {0, 1, 0}},
                                                 {"south", {0, -1, 0}},
                                                 {"east", {1, 0, 0}},
                                                 {"west", {-1, 0, 0}}}};

Quat facing(float heading) { return set_heading({}, heading); }

/// Applies the next offset or heading.
void adjust(WordReader& words, Position& place) {
  std::vector<std::string_view> names;
  names.reserve(kDirections.size() + 1);
  for (const Direction& direction : kDirections) names.push_back(direction.name);
  names.emplace_back("facing");
  const std::size_t chosen = choose("offset", words.word("an offset"), names);
  if (chosen == kDirections.size()) {
    place.orientation = facing(read_heading(words));
    return;
  }
  const Direction& direction = kDirections[chosen];
  place.origin +=
      (direction.is_local ? rotate(direction.way, place.orientation) : direction.way) * narrow(words.metres());
}

}  // namespace

float read_heading(WordReader& words) {
  float heading = 0;
  for (const std::string_view point : {"north", "east", "south", "west"}) {
    if (words.take(point)) return heading;
    heading += 90;
  }
  return words.degrees();
}

Position Gazetteer::read_anchor(WordReader& words, const std::optional<Position>& start) {
  if (start && words.take("start")) return *start;
  const std::string_view word = words.word("a site, or a cell and x y z");
  std::vector<std::string_view> names;
  if (const world::World* whole = world_.source().whole()) {
    for (const world::Site& site : whole->sites) {
      if (folded(site.name) == folded(word))
        return {site.cell, site.origin, facing(vector_heading(site.toward - site.origin))};
      names.push_back(site.name);
    }
  }
  const std::optional<std::uint32_t> cell = parse_hex(word);
  if (!cell) {
    const std::string help =
        names.empty() ? ": this world names none, so give a cell and x y z" : did_you_mean(word, names);
    throw Error(formatted("unknown site {}{}", in_quotes(word), help));
  }
  return {scene_.existing_cell(CellId{*cell}).id,
          {narrow(words.metres()), narrow(words.metres()), narrow(words.metres())}};
}

Position Gazetteer::read_place(WordReader& words, const std::optional<Position>& start) {
  constexpr Vec kAboveTheFloor{0, 0, 0.25F};
  Position place = read_anchor(words, start);
  while (!words.at_end()) adjust(words, place);
  const AdjustedPosition found = adjust_position(scene_, place, kAboveTheFloor, {});
  if (found.cell == nullptr) {
    throw Error(formatted("the point ({}, {}, {}) is in no cell that can be found from {}", place.origin.x,
                          place.origin.y, place.origin.z, to_hex(place.cell)));
  }
  return found.position;
}

const Model& Gazetteer::model_named(std::string_view word) {
  std::vector<std::string_view> names;
  std::optional<ModelId> named;
  if (const world::World* whole = world_.source().whole()) {
    // Setups come after shapes, and so win a name that both have.
    for (const auto& [id, name] : whole->names.models) {
      if (folded(name) == folded(word)) named = id;
      names.push_back(name);
    }
  }
  if (named) return scene_.model(*named);
  const std::optional<std::uint32_t> id = parse_hex(word);
  if (!id) throw Error(formatted("unknown model {}{}", in_quotes(word), did_you_mean(word, names)));
  return scene_.model(ModelId{*id});
}

}  // namespace samestep::script
