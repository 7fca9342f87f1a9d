#include "harness/ops/core_types.hpp"

#include <bit>

#include "world/json.hpp"
#include "world/static_name.hpp"

namespace samestep {
namespace {

template <class Flag>
Type describe_flags(std::string_view name, std::initializer_list<std::pair<Flag, std::string_view>> bits) {
  Type type = describe<Flags<Flag>>(Kind::flags, name);
  type.names.resize(32);
  for (const auto& [flag, bit_name] : bits) type.names[std::countr_zero(raw(flag))] = bit_name;
  return type;
}

template <class T, std::string (*write)(const T&), std::optional<T> (*read)(std::string_view)>
Type written_as_text(std::string_view name) {
  Type type = derive_type<T>();
  type.name = name;
  type.to_text = [](const void* value) { return write(*static_cast<const T*>(value)); };
  type.from_text = [](void* value, std::string_view text) {
    const std::optional<T> parsed = read(text);
    if (parsed) *static_cast<T*>(value) = *parsed;
    return parsed.has_value();
  };
  return type;
}

std::string write_cuts(const Cuts& cuts) {
  std::string text;
  for (const bool cut : cuts) text += cut ? '1' : '0';
  return text;
}

std::optional<Cuts> read_cuts(std::string_view text) {
  Cuts cuts{};
  if (text.size() != cuts.size() || text.find_first_not_of("01") != std::string_view::npos) return std::nullopt;
  for (std::size_t i = 0; i < cuts.size(); ++i) cuts[i] = text[i] == '1';
  return cuts;
}

std::string write_listed_cell(const ListedCell& cell) { return to_hex(cell.key) + (cell.placeholder ? "?" : ""); }

std::optional<ListedCell> read_listed_cell(std::string_view text) {
  const bool placeholder = text.ends_with('?');
  if (placeholder) text.remove_suffix(1);
  const std::optional<std::uint32_t> key = parse_hex(text);
  if (!key) return std::nullopt;
  return ListedCell{CellId{*key}, placeholder};
}

}  // namespace

// The one unsigned field is the index of a static, which is far below 2^31.
SAMESTEP_DESCRIBE(std::uint32_t, describe<std::uint32_t>(Kind::integer, "int"))
SAMESTEP_DESCRIBE(bool, describe<bool>(Kind::boolean, "bool"))
SAMESTEP_DESCRIBE(std::int32_t, describe<std::int32_t>(Kind::integer, "int"))
SAMESTEP_DESCRIBE(float, describe<float>(Kind::f32, "f32"))
SAMESTEP_DESCRIBE(double, describe<double>(Kind::f64, "f64"))

SAMESTEP_DESCRIBE(Vec, describe<Vec>(Kind::floats, "vec", {"x", "y", "z"}))
SAMESTEP_DESCRIBE(Quat, describe<Quat>(Kind::floats, "quat", {"w", "x", "y", "z"}))
SAMESTEP_DESCRIBE(Plane, describe<Plane>(Kind::floats, "plane", {"nx", "ny", "nz", "d"}))
SAMESTEP_DESCRIBE(Sphere, describe<Sphere>(Kind::floats, "sphere", {"x", "y", "z", "radius"}))
SAMESTEP_DESCRIBE(Matrix, describe<Matrix>(Kind::floats, "matrix",
                                           {"m11", "m12", "m13", "m14", "m21", "m22", "m23", "m24", "m31", "m32", "m33",
                                            "m34", "m41", "m42", "m43", "m44"}))

SAMESTEP_DESCRIBE(CellId, describe<CellId>(Kind::id, "cell_id"))
SAMESTEP_DESCRIBE(LandblockId, describe<LandblockId>(Kind::id, "landblock_id"))
SAMESTEP_DESCRIBE(ModelId, describe<ModelId>(Kind::id, "model_id"))
SAMESTEP_DESCRIBE(ObjectId, describe<ObjectId>(Kind::id, "object_id"))
SAMESTEP_DESCRIBE(PolygonId, describe<PolygonId>(Kind::integer, "polygon_id"))

SAMESTEP_DESCRIBE(MoverState,
                  describe_flags<MoverFlag>("mover_state", {{MoverFlag::contact, "contact"},
                                                            {MoverFlag::on_walkable, "on_walkable"},
                                                            {MoverFlag::is_viewer, "is_viewer"},
                                                            {MoverFlag::path_clipped, "path_clipped"},
                                                            {MoverFlag::free_rotate, "free_rotate"},
                                                            {MoverFlag::perfect_clip, "perfect_clip"},
                                                            {MoverFlag::is_impenetrable, "is_impenetrable"},
                                                            {MoverFlag::is_player, "is_player"},
                                                            {MoverFlag::edge_slide, "edge_slide"},
                                                            {MoverFlag::ignore_creatures, "ignore_creatures"},
                                                            {MoverFlag::is_pk, "is_pk"},
                                                            {MoverFlag::is_pk_lite, "is_pk_lite"}}))
SAMESTEP_DESCRIBE(ObjectState,
                  describe_flags<ObjectFlag>("object_state", {{ObjectFlag::is_static, "static"},
                                                              {ObjectFlag::ethereal, "ethereal"},
                                                              {ObjectFlag::report_collisions, "report_collisions"},
                                                              {ObjectFlag::ignore_collisions, "ignore_collisions"},
                                                              {ObjectFlag::missile, "missile"},
                                                              {ObjectFlag::align_path, "align_path"},
                                                              {ObjectFlag::path_clipped, "path_clipped"},
                                                              {ObjectFlag::gravity, "gravity"},
                                                              {ObjectFlag::lighting_on, "lighting_on"},
                                                              {ObjectFlag::hidden, "hidden"},
                                                              {ObjectFlag::has_physics_bsp, "has_physics_bsp"},
                                                              {ObjectFlag::inelastic, "inelastic"},
                                                              {ObjectFlag::report_collisions_as_environment,
                                                               "report_collisions_as_environment"},
                                                              {ObjectFlag::edge_slide, "edge_slide"},
                                                              {ObjectFlag::sledding, "sledding"},
                                                              {ObjectFlag::frozen, "frozen"}}))
SAMESTEP_DESCRIBE(TransientState, describe_flags<TransientFlag>("transient_state",
                                                                {{TransientFlag::contact, "contact"},
                                                                 {TransientFlag::on_walkable, "on_walkable"},
                                                                 {TransientFlag::sliding, "sliding"},
                                                                 {TransientFlag::water_contact, "water_contact"},
                                                                 {TransientFlag::stationary_fall, "stationary_fall"},
                                                                 {TransientFlag::stationary_stop, "stationary_stop"},
                                                                 {TransientFlag::stationary_stuck, "stationary_stuck"},
                                                                 {TransientFlag::active, "active"},
                                                                 {TransientFlag::check_ethereal, "check_ethereal"}}))

SAMESTEP_DESCRIBE(PlaneSide, describe<PlaneSide>(Kind::enumeration, "plane_side", {"front", "behind", "close"}))
SAMESTEP_DESCRIBE(BoxSide, describe<BoxSide>(Kind::enumeration, "box_side", {"positive", "negative", "crossing"}))
SAMESTEP_DESCRIBE(Facing, describe<Facing>(Kind::enumeration, "facing", {"positive", "negative"}))
SAMESTEP_DESCRIBE(Containment, describe<Containment>(Kind::enumeration, "containment",
                                                     {"outside", "partly_inside", "wholly_inside"}))
SAMESTEP_DESCRIBE(WaterType, describe<WaterType>(Kind::enumeration, "water_type",
                                                 {"not_water", "partially_water", "entirely_water"}))
SAMESTEP_DESCRIBE(Outcome,
                  describe<Outcome>(Kind::enumeration, "outcome", {"invalid", "ok", "collided", "adjusted", "slid"}))
SAMESTEP_DESCRIBE(InsertType, describe<InsertType>(Kind::enumeration, "insert_type",
                                                   {"transition", "placement", "initial_placement"}))
SAMESTEP_DESCRIBE(ObjectKind, describe<ObjectKind>(Kind::enumeration, "object_kind",
                                                   {"thing", "creature", "player", "player_pk", "player_pk_lite",
                                                    "player_impenetrable"}))
SAMESTEP_DESCRIBE(PlacementError,
                  describe<PlacementError>(Kind::enumeration, "placement_error",
                                           {"ok", "general_failure", "no_valid_position", "no_cell", "collided"}))

SAMESTEP_DESCRIBE(Cuts, written_as_text<Cuts, write_cuts, read_cuts>("cuts"))
SAMESTEP_DESCRIBE(ListedCell, written_as_text<ListedCell, write_listed_cell, read_listed_cell>("listed_cell"))
SAMESTEP_DESCRIBE(StaticName, written_as_text<StaticName, to_string, parse_static_name>("static_name"))

SAMESTEP_DESCRIBE(Position, derive_type<Position>())
SAMESTEP_DESCRIBE(Mover, derive_type<Mover>())
SAMESTEP_DESCRIBE(Path, derive_type<Path>())
SAMESTEP_DESCRIBE(Contact, derive_type<Contact>())
SAMESTEP_DESCRIBE(ObjectSpec, derive_type<ObjectSpec>())

}  // namespace samestep
