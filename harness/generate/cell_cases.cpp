/// Cases for the ops on terrain, on cells and on what they hold.
#include "harness/generate/recipe.hpp"
#include "harness/ops/cells.hpp"

namespace samestep::generate {
namespace {

constexpr Budget kLand{Need::land, {256, 10}, 8};
constexpr Budget kCellSearch{Need::land, {256, 30}, 8};

/// For an op that reads out loaded state, and so has few different cases.
constexpr Budget read_out(Need need) { return {need, {64, 2}, 0}; }

CellPoint draw_land_point(Context& c, float reach) {
  const Feature ground = c.terrain_feature();
  const auto beside = [&] { return c.rng.one_in(2) ? 0 : around(c.rng, either_sign(c.rng, reach)); };
  return {ground.cell, ground.point + Vec{beside(), beside(), c.rng.uniform(-1, 2)}};
}

/// A point at about `reach` from the boundary of some cell, with that cell.
CellPoint draw_border_point(Context& c, float reach) {
  if (c.place().rooms.empty() || c.rng.one_in(4)) return draw_land_point(c, reach);
  const Piece& room = c.rng.pick(c.place().rooms);
  return {room.position.cell, local_to_global(room.position.frame(), point_at_limit(c.rng, *room.geometry, reach))};
}

/// The same, with the cell that holds it, or at times with a wrong one.
Position draw_border_position(Context& c, float reach) {
  const auto [cell, point] = draw_border_point(c, reach);
  if (c.rng.one_in(3)) return {cell, point};
  const Position outside = adjust_to_outside(Position{cell, point});
  if (c.rng.one_in(8) && landblock_of(outside.cell) == c.place().id && is_land_cell(outside.cell)) return outside;
  return c.locate(cell, point, 0);
}

/// An id that is neither a land cell's nor a room's.
CellId draw_no_cell(Context& c) {
  return cell_in(c.place().id, ShortCellId{c.rng.pick<std::uint16_t>({0, 0x41, 0xFF})});
}

void land_cell_case(Context& c, CellIn& in) { in.cell = land_cell_id(c.place().id, c.rng.below(kLandCells)); }

void contents_case(Context& c, CellIn& in) { in.cell = c.feature().cell; }

void land_point_case(Context& c, CellPoint& in) { in = draw_land_point(c, 0); }

void terrain_height_case(Context& c, TerrainHeightIn& in) { in = {c.place().id, draw_land_point(c, 0).point}; }

void outside_case(Context& c, CellPoint& in) {
  Rng& rng = c.rng;
  const auto along_map = [&] { return rng.pick({0, kMapLandblocks - 1, rng.between(0, kMapLandblocks - 1)}); };
  const GridPoint landblock{along_map(), along_map()};
  const int cell = rng.pick({rng.between(1, kLandCells), rng.between(1, kLandCells), 0x100, 0xFFFF,
                             rng.pick({0, 1, 0x40, 0x41, 0xFF, 0xFFFD, 0xFFFE})});
  const auto coordinate = [&] {
    return rng.one_in(2) ? rng.uniform(-200, 400) : around(rng, kCellSide * static_cast<float>(rng.between(-2, 10)));
  };
  in = {cell_in(landblock_at(landblock.x, landblock.y), static_cast<ShortCellId>(cell)),
        {coordinate(), coordinate(), rng.uniform(0, 100)}};
}

void building_case(Context& c, BuildingIn& in) { in = {c.place().id, c.rng.pick(c.place().buildings)}; }

void static_case(Context& c, StaticIn& in) { in.static_ = c.rng.pick(c.place().statics); }

void point_in_cell_case(Context& c, CellPoint& in) { in = draw_border_point(c, 0); }

void cell_list_case(Context& c, CellListIn& in) {
  Rng& rng = c.rng;
  const float radius = draw_radius(rng);
  const Position position = draw_border_position(c, radius + rng.pick({0.0F, kEpsilon, CellTree::kSphereMargin}));
  in.cell = rng.one_in(64) ? draw_no_cell(c) : c.perhaps_missing(position.cell);
  in.spheres.push_back({position.origin, radius});
  for (int more = rng.pick({0, 0, 1, 1, 3}); more > 0; --more) {
    in.spheres.push_back({position.origin + draw_direction(rng), draw_radius(rng)});
  }
  if (rng.one_in(4)) std::swap(in.spheres.front(), in.spheres.back());
  in.keep_unseen = rng.one_in(3);
}

void adjust_position_case(Context& c, AdjustPositionIn& in) {
  in.position = draw_border_position(c, c.rng.pick({0.0F, 1.0F}));
  if (is_indoor(in.position.cell) && c.rng.one_in(2)) {
    // From a third room, the order of its visible table decides between the two that share a doorway.
    const std::vector<const Room*>& visible = c.engine.scene().room(in.position.cell).visible;
    if (!visible.empty()) in.position.cell = c.rng.pick(visible)->id;
  }
  in.position.cell = c.perhaps_missing(in.position.cell);
  in.position.orientation = draw_orientation(c.rng);
  in.point = {0, c.rng.pick({0.0F, 0.0F, 0.2F}), c.rng.pick({0.0F, 0.475F, c.rng.unit()})};
  in.position.origin -= rotate(in.point, in.position.orientation);
  if (c.rng.one_in(32)) in.position.cell = draw_no_cell(c);
}

void update_cells_case(Context& c, UpdateCellsIn& in) {
  const auto [cell, point] = draw_border_point(c, c.rng.uniform(0, 2));
  in.object = c.draw_object(kFirstObjectId, cell, point);
}

}  // namespace

std::vector<Recipe> cell_recipes() {
  return {
      recipe(read_out(Need::land), land_cell_case),
      recipe(kLand, land_point_case),
      recipe(kLand, terrain_height_case),
      recipe(kWorldless, outside_case, "adjust_to_outside"),
      recipe(read_out(Need::building), building_case),
      recipe(read_out(Need::static_object), static_case),
      recipe(read_out(Need::land), contents_case, "cell_contents"),
      recipe(kLand, point_in_cell_case, "point_in_cell"),
      recipe(kCellSearch, cell_list_case),
      recipe(kLand, adjust_position_case),
      recipe({Need::land_and_model, {256, 20}, 16}, update_cells_case),
  };
}

}  // namespace samestep::generate
