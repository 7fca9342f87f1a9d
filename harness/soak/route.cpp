#include "harness/soak/route.hpp"

#include <algorithm>

#include "core/math/angles.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/traveller.hpp"
#include "platform/error.hpp"
#include "world/rng.hpp"
#include "world/tree_builder.hpp"

namespace samestep {
namespace {

constexpr float kRunUp = 2;  ///< How far a stop is from what it faces.
constexpr Vec kLift{0, 0, 0.3F};
constexpr int kTriesPerStop = 200;

/// The first model that is shaped like a door or, failing that, a small one that has a tree.
std::optional<ModelId> find_door_model(const world::Source& source, Scene& scene) {
  constexpr std::size_t kMostModelsTried = 2000;
  std::optional<ModelId> small;
  for (std::vector<ModelId> ids : {source.setup_ids(), source.shape_ids()}) {
    ids.resize(std::min(ids.size(), kMostModelsTried));
    for (const ModelId id : ids) {
      bound_memory(scene);
      const Model& model = scene.model(id);
      if (model.shapes.empty() || !model.shapes.front()->tree) continue;
      const Vec size = model.shapes.front()->box.max - model.shapes.front()->box.min;
      if (!(length(size) < 5)) continue;
      if (size.x > 0.8F && size.y < 0.5F && size.z > 2) return id;
      small = small.value_or(id);
    }
  }
  return small;
}

class Scout {
 public:
  Scout(const world::Source& source, Engine& engine)
      : source_(source),
        engine_(engine),
        landblocks_(source.landblock_ids()),
        door_model_(find_door_model(source, engine.scene())) {
    for (const LandblockId id : landblocks_) {
      if (!source.cell_ids(id).empty()) with_rooms_.push_back(id);
    }
  }

  using Proposal = std::optional<Stop> (Scout::*)();

  /// The first proposal at which a player finds ground, away from the stops so far.
  std::optional<Stop> find(Proposal propose, const std::vector<Stop>& route) {
    for (int i = 0; i < kTriesPerStop && !landblocks_.empty(); ++i) {
      std::optional<Stop> stop = (this->*propose)();
      if (!stop || !settle(*stop)) continue;
      const auto is_close = [&](const Stop& other) { return distance(other.position, stop->position) < kRunUp; };
      if (std::ranges::none_of(route, is_close)) return stop;
    }
    return std::nullopt;
  }

  std::optional<Stop> doorway() {
    const auto record = some_room();
    if (!record) return std::nullopt;
    const auto exit = std::ranges::find(record->portals, ShortCellId::outdoors, &PortalRecord::other_cell);
    if (exit == record->portals.end()) return std::nullopt;
    const std::vector<Vec> outline = outline_in(*record, exit->polygon);
    const Vec normal = make_plane(outline).normal * ((exit->flags & PortalRecord::kRoomInFront) != 0 ? 1.0F : -1.0F);
    if (!(std::abs(normal.z) < 0.5F)) return std::nullopt;
    const Vec inwards = normalize({normal.x, normal.y, 0});
    const Vec sill = bottom_of(outline);
    Stop stop{"doorway", adjust_to_outside({record->id, (sill - (inwards * kRunUp)) + kLift}), inwards};
    if (std::abs(ground_under(stop.position) - sill.z) > 0.5F) return std::nullopt;  // A window.
    const Position frame = adjust_to_outside({record->id, sill - (inwards * 0.1F), set_vector_heading({}, inwards)});
    if (door_model_ && engine_.scene().cell(frame.cell) != nullptr) {
      stop.door = {ObjectId{0x7A000001}, ObjectKind::thing, *door_model_, 1, flags(ObjectFlag::has_physics_bsp), frame};
    }
    return stop;
  }

  std::optional<Stop> room() {
    const auto record = some_room();
    if (!record) return std::nullopt;
    return Stop{"room", {record->id, bottom_of(outline_in(*record, std::nullopt)) + kLift}, some_heading()};
  }

  std::optional<Stop> land() {
    const LandblockId id = rng_.pick(landblocks_);
    const auto record = source_.landblock(id);
    Vec heading{1, 0, 0};
    Vec goal{kLandblockSide, rng_.uniform(0, kLandblockSide), 0};
    if (!record->statics.empty() && !rng_.one_in(4)) {
      heading = some_heading();
      goal = rng_.pick(record->statics).frame.origin - heading;
    } else if (!rng_.one_in(4)) {
      return std::nullopt;  // Bare land is easy to find, and teaches little.
    }
    Stop stop{"land", adjust_to_outside({land_cell_id(id, 0), goal - (heading * kRunUp)}), heading};
    stop.position.origin.z = ground_under(stop.position) + kLift.z;
    return stop;
  }

 private:
  std::shared_ptr<const CellRecord> some_room() {
    if (with_rooms_.empty()) return nullptr;
    const std::vector<CellId> rooms = source_.cell_ids(rng_.pick(with_rooms_));
    return source_.cell(rng_.pick(rooms));
  }

  Vec some_heading() { return get_vector_heading(set_heading({}, rng_.uniform(0, 360))); }

  /// The corners of one drawn polygon, or all of the room's, in the landblock's coordinates.
  [[nodiscard]] std::vector<Vec> outline_in(const CellRecord& room, std::optional<PolygonId> polygon) const {
    const auto environment = source_.environment(room.environment);
    const world::CellStruct& geometry =
        *std::ranges::find(environment->structs, room.cell_struct, &world::CellStruct::id);
    std::vector<Vec> corners =
        polygon
            ? world::outline_of(*std::ranges::find(geometry.polygons, *polygon, &world::Polygon::id), geometry.vertices)
            : geometry.vertices;
    for (Vec& corner : corners) corner = local_to_global(room.frame, corner);
    return corners;
  }

  static Vec bottom_of(const std::vector<Vec>& corners) {
    const Box box = world::box_around(corners);
    return {(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2, box.min.z};
  }

  float ground_under(const Position& position) {
    const Landblock* block = engine_.scene().landblock(landblock_of(position.cell));
    return block != nullptr ? block->terrain.terrain_height(position.origin) : position.origin.z;
  }

  /// Moves the stop to where a player comes to stand.
  bool settle(Stop& stop) {
    bound_memory(engine_.scene());
    if (engine_.scene().cell(stop.position.cell) == nullptr) return false;
    Traveller player = typical_traveller(MoverClass::player);
    PlacementIn in;
    MoveOut out;
    player.plan_placement(stop.position, false, in);
    run_placement(engine_, in, out);
    player.follow(out, engine_.rules());
    const bool stayed_in_or_out = is_indoor(player.position.cell) == is_indoor(stop.position.cell);
    stop.position = player.position;
    return player.is_grounded() && stayed_in_or_out;
  }

  const world::Source& source_;
  Engine& engine_;
  std::vector<LandblockId> landblocks_;
  std::vector<LandblockId> with_rooms_;
  std::optional<ModelId> door_model_;
  Rng rng_{0};
};

}  // namespace

std::vector<Stop> find_route(const world::Source& source, Engine& engine) {
  Scout scout(source, engine);
  std::vector<Scout::Proposal> kinds{&Scout::doorway, &Scout::room, &Scout::land};
  std::vector<Stop> route;
  for (std::size_t turn = 0; route.size() < kRouteStops && !kinds.empty(); ++turn) {
    const Scout::Proposal kind = kinds[turn % kinds.size()];
    if (const std::optional<Stop> stop = scout.find(kind, route)) {
      route.push_back(*stop);
    } else {
      std::erase(kinds, kind);
    }
  }
  if (route.empty()) throw Error(source.info().name + ": there is no ground on which a player could stand");
  for (std::size_t i = 0; route.size() < kRouteStops; ++i) route.push_back(Stop{route[i]});
  return route;
}

}  // namespace samestep
