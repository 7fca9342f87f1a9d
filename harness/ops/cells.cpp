#include "harness/ops/cells.hpp"

#include <algorithm>
#include <utility>

#include "core/cells/cell_search.hpp"
#include "harness/ops/table.hpp"
#include "platform/error.hpp"
#include "world/static_name.hpp"

namespace samestep {
namespace {

BuildingOut building_cell(Scene& scene, const BuildingIn& in) {
  for (const auto& building : existing_landblock(scene, in.landblock).buildings) {
    if (std::cmp_equal(building->index, in.index)) return {building->shell.position};
  }
  throw Refusal("landblock " + to_hex(in.landblock) + " has no building " + std::to_string(in.index));
}

void static_cells(Scene& scene, const StaticIn& in, StaticOut& out) {
  const auto& statics = existing_landblock(scene, landblock_of(in.static_.owner)).statics;
  const auto found = std::ranges::find(statics, in.static_, [](const auto& placed) { return placed->name; });
  if (found == statics.end()) throw Refusal("the world has no static " + to_string(in.static_));
  const Object& object = (*found)->object;
  out.position = object.position;
  out.has_physics_bsp = object.state.has(ObjectFlag::has_physics_bsp);
  out.parts.clear();
  for (const Part& part : object.parts) out.parts.push_back(part.position);
  out.cells = (*found)->cells;
}

void cell_contents(Scene& scene, const CellIn& in, CellContentsOut& out) {
  const Cell& cell = scene.existing_cell(in.cell);
  reset(out);
  if (!is_indoor(cell.id) && as_land(cell).building != nullptr) {
    out.building = static_cast<std::int32_t>(as_land(cell).building->index);
  }
  const auto& statics = existing_landblock(scene, landblock_of(cell.id)).statics;
  for (const Object* object : cell.statics) {
    out.statics.push_back(
        (*std::ranges::find(statics, object, [](const auto& placed) { return &placed->object; }))->name);
  }
}

void find_cell_list(Engine& engine, const CellListIn& in, CellListOut& out) {
  if (in.spheres.empty()) throw Refusal("spheres: there must be at least one");
  const Engine::Lease t = engine.lease();
  const CellsFound found =
      find_cell_list(engine.scene(), {in.cell, in.spheres, true, in.keep_unseen}, t->cell_array, t->rules);
  list_cells(t->cell_array, out.cell_array);
  out.containing_cell = found.containing_cell;
  out.hits_interior_cell = found.hits_interior_cell;
}

std::string_view whereabouts(std::optional<CellId> cell) {
  if (!cell) return "in no cell";
  return is_indoor(*cell) ? "indoors" : "outdoors";
}

std::string_view how_many(const std::vector<CellId>& cells) {
  return cells.size() > 1 ? "several cells" : "at most one cell";
}

}  // namespace

void add_cell_ops(OpTable& table) {
  table.begin(Layer::cells, Reads::storage);
  table
      .function<BuildingIn>("building_cell", "Where a building was loaded.",
                            [](const auto& in, Engine& engine) { return building_cell(engine.scene(), in); })
      .reads(Reads::land);
  table
      .procedure<StaticIn, StaticOut>(
          "static_cells", "Where a static and its parts were loaded, and into which cells.",
          [](Engine& engine, const auto& in, auto& out) { static_cells(engine.scene(), in, out); })
      .outcome([](const auto& /*in*/, const auto& out) { return how_many(out.cells); });
  table
      .procedure<CellIn, CellContentsOut>(
          "cell_contents", "The building and the statics that a cell holds.",
          [](Engine& engine, const auto& in, auto& out) { cell_contents(engine.scene(), in, out); })
      .outcome([](const auto& /*in*/, const auto& out) { return out.statics.empty() ? "no statics" : "statics"; });
  table
      .procedure<CellListIn, CellListOut>(
          "find_cell_list", "The cells that some spheres overlap.",
          [](Engine& engine, const auto& in, auto& out) { find_cell_list(engine, in, out); })
      .outcome([](const auto& /*in*/, const auto& out) { return whereabouts(out.containing_cell); });
  table.value<CellPoint>("point_in_cell", "Whether a cell contains a point.", [](const auto& in, Engine& engine) {
    Scene& scene = engine.scene();
    return point_in_cell(scene.kernels(), scene.existing_cell(in.cell), in.point, engine.rules());
  });
  table
      .function<AdjustPositionIn>(
          "adjust_position", "The cell in which a placement starts.",
          [](const auto& in, Engine& engine) {
            const auto [position, cell] = adjust_position(engine.scene(), in.position, in.point, engine.rules());
            return AdjustPositionOut{cell != nullptr ? std::optional(cell->id) : std::nullopt, position};
          })
      .outcome([](const auto& /*in*/, const auto& out) { return whereabouts(out.cell); });
  table
      .procedure<UpdateCellsIn, UpdateCellsOut>("update_cells", "The cells in which a dynamic object is registered.",
                                                [](Engine& engine, const auto& in, auto& out) {
                                                  engine.scene().clear_objects();
                                                  out.cells = engine.scene().put_object(in.object).cells;
                                                })
      .outcome([](const auto& /*in*/, const auto& out) { return how_many(out.cells); });
}

}  // namespace samestep
