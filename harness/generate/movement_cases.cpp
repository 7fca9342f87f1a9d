/// Cases for the walker and for its parts.
#include "harness/generate/recipe.hpp"
#include "harness/ops/movement.hpp"

namespace samestep::generate {
namespace {

constexpr LandblockId kHome{0xA9B4};
constexpr ShortCellId kRoom{0x100};
constexpr ShortCellId kNextRoom{0x101};

template <class Enum>
Enum draw_enum(Rng& rng) {
  return static_cast<Enum>(rng.below(type_of<Enum>().names.size()));
}

/// Often on the edge of a land cell, and at times outside the landblock.
float draw_coordinate(Rng& rng) {
  return rng.one_in(3) ? around(rng, kCellSide * static_cast<float>(rng.below(kVerticesPerSide)))
                       : rng.uniform(-10, 202);
}

void draw_heights(Rng& rng, float middle, HeightGrid& heights) {
  const int relief = rng.pick({0, 1, 8});
  for (float& height : heights) height = middle + (2 * static_cast<float>(rng.between(-relief, relief)));
}

FloorTriangle draw_triangle(Rng& rng, Vec near) {
  const Vec normal = rng.one_in(8) ? draw_level_direction(rng) : draw_ground_normal(rng);
  const float side = rng.uniform(1, 10);
  const Vec along = draw_tangent(rng, normal) * side;
  const Vec a = near - (along * 0.5F) + rng.in_cube(1);
  return {a, a + along, a + cross(normal, along)};
}

/// A doorway that faces along `normal`.
std::array<Vec, 4> doorway(Vec sill, Vec normal) {
  const Vec side = cross(kUp, normal);
  return {sill - side, sill + side, sill + side + (kUp * 2), sill - side + (kUp * 2)};
}

/// Two rooms in a row whose doors are close to `near`, and at times the next landblock.
void draw_ground(Rng& rng, LandblockId id, Vec near, SampledGround& ground) {
  ground.resize(rng.one_in(4) ? 2 : 1);
  for (std::size_t i = 0; i < ground.size(); ++i) {
    ground[i].id = landblock_at((column_of(id) + static_cast<int>(i)) % kMapLandblocks, row_of(id));
    ground[i].offset = {kLandblockSide * static_cast<float>(i), 0, 0};
    draw_heights(rng, near.z, ground[i].heights);
  }
  if (rng.one_in(4)) return;
  const Vec inward = draw_level_direction(rng);
  SampledLandblock& home = ground.front();
  for (const ShortCellId room : {kRoom, kNextRoom}) {
    home.floors.push_back({room, {draw_triangle(rng, near), draw_triangle(rng, near)}});
  }
  const Vec inner_sill = near + (inward * rng.uniform(0, 2));
  home.portals = {portal_plane(doorway(near + rng.in_cube(0.5F), inward), kRoom, ShortCellId::outdoors),
                  portal_plane(doorway(inner_sill, inward), kRoom, kNextRoom),
                  portal_plane(doorway(inner_sill, -inward), kNextRoom, kRoom)};
}

std::int32_t draw_skill(Rng& rng) { return rng.pick({0, 100, rng.between(0, 1200), rng.between(799, 801)}); }
float draw_burden(Rng& rng) {
  return rng.pick({0.0F, 0.0F, rng.uniform(0, 2.5F), blurred(rng, rng.pick({1.0F, 2.0F}))});
}

Keys draw_keys(Rng& rng) {
  return {!rng.one_in(4), rng.one_in(8), rng.one_in(6), rng.one_in(6), rng.one_in(8), rng.one_in(8), rng.one_in(2)};
}

/// Times at which an update is put off, cut in two or dropped are common.
double draw_frame_time(Rng& rng) {
  if (rng.one_in(100)) return widen(blurred(rng, 2));
  return rng.pick({1.0 / 60, 1.0 / 30, widen(1.0F / 30), 0.05, 0.1, widen(0.1F), widen(rng.uniform(0, 0.25F))});
}

WalkerSettings draw_settings(Rng& rng) {
  WalkerSettings settings;
  if (rng.one_in(6)) settings.integrator = Integrator::first_order;
  if (rng.one_in(12)) settings.ground = GroundModel::sampled;
  settings.subdivide = !rng.one_in(12);
  if (rng.one_in(4)) settings.predictor = draw_enum<Predictor>(rng);
  settings.remote = rng.one_in(12);
  if (rng.one_in(2)) settings.run_skill = draw_skill(rng);
  if (rng.one_in(2)) settings.jump_skill = draw_skill(rng);
  if (rng.one_in(6)) settings.burden = draw_burden(rng);
  if (rng.one_in(8)) settings.walk_speed = rng.uniform(1, 4);
  if (rng.one_in(8)) settings.friction = 0.5F;
  if (rng.one_in(6)) settings.step_rule = StepRule::unscaled;
  if (rng.one_in(3)) settings.indoor_rule = IndoorRule::nearest_floor;
  settings.bounded_portals = !rng.one_in(4);
  if (rng.one_in(6)) settings.ledge_drop = 0.5F;
  return settings;
}

void point_case(Context& c, PlanPointIn& in) { in = {draw_coordinate(c.rng), draw_coordinate(c.rng)}; }

void terrain_case(Context& c, SampleTerrainIn& in) {
  draw_heights(c.rng, c.rng.uniform(0, 200), in.heights);
  in.x = draw_coordinate(c.rng);
  in.y = draw_coordinate(c.rng);
}

void build_floor_case(Context& c, BuildFloorIn& in) {
  const auto [a, b, d] = draw_triangle(c.rng, c.rng.in_cube(100));
  in.vertices = {a, b, b + (d - a), d, a + c.rng.in_cube(5)};
  in.polygons.resize(c.rng.below(4));
  for (Outline& outline : in.polygons) {
    for (std::int32_t i = c.rng.between(0, 3); i < 4; ++i) outline.push_back(c.rng.one_in(6) ? c.rng.between(0, 5) : i);
  }
  in.polygons.push_back({0, 1, 2, 3});
  if (!c.rng.one_in(3)) in.min_normal_z = c.rng.pick({0.5F, floor_z({})});
}

void sample_floor_case(Context& c, SampleFloorIn& in) {
  const Vec near = c.rng.in_cube(100);
  in.floor.resize(1 + c.rng.below(3));
  for (FloorTriangle& triangle : in.floor) triangle = draw_triangle(c.rng, near);
  const FloorTriangle aim = c.rng.pick(in.floor);
  const Vec on_edge = lerp(aim.a, aim.b, c.rng.pick({0.0F, 1.0F, c.rng.unit()}));
  const Vec point = lerp(on_edge, aim.c, c.rng.pick({0.0F, c.rng.uniform(-0.5F, 1.2F)}));
  in.x = blurred(c.rng, point.x);
  in.y = blurred(c.rng, point.y);
}

void portal_case(Context& c, CrossesPortalIn& in) {
  const Vec sill = c.rng.in_cube(100);
  const Vec normal = draw_level_direction(c.rng);
  const std::array<Vec, 4> corners = doorway(sill, normal);
  in.vertices.assign(corners.begin(), corners.end());
  const float aside = c.rng.uniform(0, 3);
  const Vec through = sill + (draw_tangent(c.rng, normal) * aside);
  in.from = through - (normal * draw_length(c.rng, 1));
  in.to = in.from + draw_movement(c.rng, normal, 2);
  in.bounded = c.rng.one_in(2);
}

void resolve_case(Context& c, ResolveSampledIn& in) {
  in.position = {draw_coordinate(c.rng), draw_coordinate(c.rng), c.rng.uniform(0, 200)};
  draw_ground(c.rng, kHome, in.position, in.ground);
  in.cell = cell_in(kHome, c.rng.pick({sampled_outdoor_cell(in.position.x, in.position.y), kRoom, kNextRoom}));
  in.delta = draw_movement(c.rng, kUp, 3);
  in.step_up_height = c.rng.pick({0.6F, 2.0F, c.rng.uniform(0, 10)});
  in.settings = {.indoor_rule = draw_enum<IndoorRule>(c.rng), .bounded_portals = !c.rng.one_in(4)};
}

void step_heights_case(Context& c, StepHeightsIn& in) {
  in = {ModelId{c.rng.one_in(8) ? 0x01000001U : 0x02000001U}, draw_length(c.rng, 2), draw_length(c.rng, 3),
        draw_scale(c.rng), draw_enum<StepRule>(c.rng)};
}

void time_case(Context& c, SubdivideTimeIn& in) {
  in.elapsed = draw_frame_time(c.rng);
  if (c.rng.one_in(2)) in.elapsed += widen(0.1F) * c.rng.between(1, 20);
}

void run_rate_case(Context& c, RunRateIn& in) { in = {draw_skill(c.rng), draw_burden(c.rng)}; }

void jump_speed_case(Context& c, JumpSpeedIn& in) {
  in = {draw_skill(c.rng), draw_burden(c.rng), c.rng.one_in(3) ? 1 : draw_length(c.rng, 1)};
}

void command_case(Context& c, CommandIn& in) {
  in = {draw_keys(c.rng), run_rate(draw_skill(c.rng), 0, {})};
  if (c.rng.one_in(4)) in.settings.walk_speed = c.rng.uniform(1, 4);
}

void first_order_case(Context& c, FirstOrderIn& in) {
  in.altitude = {c.rng.uniform(0, 200), 0, c.rng.one_in(2)};
  if (in.altitude.airborne) in.altitude.vz = c.rng.uniform(-20, 10);
  in.ledge_drop = c.rng.pick({0.5F, 1.5F});
  const float drop = c.rng.pick({0.0F, around(c.rng, in.ledge_drop), c.rng.uniform(-1, 3)});
  if (!c.rng.one_in(8)) in.ground = in.altitude.z - drop;
  in.jump = c.rng.one_in(3);
  in.dt = narrow(draw_frame_time(c.rng));
}

Position draw_position(Rng& rng) {
  return {cell_in(kHome, rng.pick({ShortCellId{0x21}, kRoom})), rng.in_cube(96) + Vec{96, 96, 96}, draw_heading(rng)};
}

/// Often one at which the correction changes its mind.
float draw_gap(Rng& rng) {
  if (rng.one_in(2)) return draw_length(rng, rng.pick({2.0F, 120.0F}));
  return around(rng, rng.pick({kDeadband, 5.0F, 10.0F, 20.0F, 25.0F, 50.0F, 100.0F}));
}

Position beside(Rng& rng, Position position, float gap) {
  position.origin += draw_direction(rng) * gap;
  return position;
}

void force_case(Context& c, ForcePositionIn& in) {
  const auto last = static_cast<std::uint16_t>(c.rng.pick({0, 0xFFFF, c.rng.between(0, 0xFFFF)}));
  if (!c.rng.one_in(8)) in.correction.sequence = Sequence{last};
  in.position = draw_position(c.rng);
  if (c.rng.one_in(3)) in.correction.target = beside(c.rng, in.position, 1);
  in.ownership = draw_enum<Ownership>(c.rng);
  in.forced = {beside(c.rng, in.position, draw_gap(c.rng)),
               static_cast<Sequence>(last + c.rng.pick({1, 1, 1, 1, 0, -1, 0x7FFF, 0x8000}))};
}

void correct_case(Context& c, CorrectOffsetIn& in) {
  Rng& rng = c.rng;
  in.stride = {draw_position(rng), !rng.one_in(6), draw_movement(rng, kUp, 1), rng.uniform(0.03F, 0.1F),
               rng.pick({0.0F, 4.0F, rng.uniform(4, 18)})};
  if (!rng.one_in(4)) in.correction.stretch = draw_gap(rng);
  if (rng.one_in(3)) return;
  const float gap = draw_gap(rng);
  in.correction.target = beside(rng, in.stride.position, gap);
  in.correction.checked_distance = gap + rng.uniform(0, 2);
  in.correction.unchecked_slices = rng.between(0, 4);
  in.correction.unchecked_time = static_cast<float>(in.correction.unchecked_slices) * in.stride.seconds;
}

void heartbeat_case(Context& c, HeartbeatIn& in) {
  Rng& rng = c.rng;
  in.gate = {widen(rng.uniform(0, 100)), {draw_position(rng), {draw_ground_normal(rng), rng.uniform(-200, 0)}}};
  in.now = in.gate.last_time + rng.pick({1.0, widen(blurred(rng, 1)), widen(rng.uniform(0, 3))});
  in.pose = in.gate.sent;
  Position& position = in.pose.position;
  float* changed =
      rng.pick({&position.origin.x, &position.origin.z, &position.orientation.z, &in.pose.contact_plane.d});
  *changed += around(rng, 0);
  if (rng.one_in(8)) position.cell = cell_in(kHome, kNextRoom);
}

void predict_case(Context& c, PredictIn& in) {
  in = {draw_enum<Predictor>(c.rng),
        c.rng.in_cube(0.5F),
        {narrow(draw_frame_time(c.rng)), draw_movement(c.rng, kUp, 4), draw_movement(c.rng, kUp, 10)}};
  if (c.rng.one_in(3)) in.frame.moved = draw_movement(c.rng, kUp, 1);
}

/// The server's messages. Most have the next sequence number, and some a stale one.
void draw_messages(Context& c, const Standing& standing, float radius, std::vector<WalkTick>& ticks) {
  Rng& rng = c.rng;
  for (int sequence = 1; rng.one_in(3); sequence += rng.pick({1, 1, 1, 0})) {
    Position target = c.place_near_feature(radius).position;
    if (!rng.one_in(3)) {
      const float gap = draw_length(rng, 3);
      const Vec offset = draw_level_direction(rng) * gap;
      target = c.locate(standing.position.cell, standing.position.origin + offset, radius);
    }
    const ServerPosition message{target, static_cast<Sequence>(sequence)};
    const std::size_t when = rng.below(ticks.size());
    if (rng.one_in(3)) {
      ticks[when].teleport = message.sequence;
      if (const std::size_t later = when + rng.below(3); later < ticks.size()) ticks[later].arrive = message;
    } else {
      ticks[when].force = message;
    }
  }
}

void walk_case(Context& c, WalkIn& in) {
  Rng& rng = c.rng;
  const Model& model = c.engine.scene().model(rng.pick(c.stage.bodies));
  const bool is_player = !rng.one_in(5);
  in.mover = {.id = draw_mover_id(rng, is_player ? Role::player : Role::remote),
              .kind = is_player ? ObjectKind::player : ObjectKind::creature,
              .setup = model.setup.id,
              .scale = rng.pick({1.0F, 1.0F, rng.uniform(0.8F, 1.5F)}),
              .state = kDefaultObjectState};
  const float radius = (model.setup.spheres.empty() ? kDummySphere : model.setup.spheres[0]).radius * in.mover.scale;
  const Standing standing = c.standing_place(model.setup.spheres, in.mover.scale);
  in.mover.position = standing.position;
  in.settings = draw_settings(rng);
  c.draw_objects(standing, in.mover.id, in.objects);
  if (in.settings.ground == GroundModel::sampled) {
    draw_ground(rng, landblock_of(standing.position.cell), standing.position.origin, in.ground);
  }

  const double steady_dt = draw_frame_time(rng);
  Keys keys = draw_keys(rng);
  in.ticks.resize(static_cast<std::size_t>(rng.between(4, 28)));
  for (WalkTick& tick : in.ticks) {
    if (rng.one_in(10)) keys = draw_keys(rng);
    tick = {.dt = rng.one_in(4) || steady_dt > 1 ? draw_frame_time(rng) : steady_dt, .keys = keys};
    if (rng.one_in(40)) tick.face = rng.uniform(0, 360);
    if (rng.one_in(40)) tick.turn = rng.pick({90.0F, 180.0F, rng.uniform(-90, 90)});
    if (rng.one_in(24)) tick.jump = rng.pick({1.0F, rng.unit()});
    if (!in.objects.empty() && rng.one_in(40)) tick.open = rng.pick(in.objects).id;
  }
  draw_messages(c, standing, radius, in.ticks);
}

}  // namespace

std::vector<Recipe> movement_recipes() {
  constexpr Budget kSmall{Need::nothing, {256, 2}, 6};
  return {
      recipe(kSmall, point_case),
      recipe(kSmall, terrain_case),
      recipe(kSmall, build_floor_case),
      recipe(kSmall, sample_floor_case),
      recipe(kSmall, portal_case),
      recipe(kSmall, resolve_case),
      recipe(kSmall, step_heights_case),
      recipe(kSmall, time_case),
      recipe(kSmall, run_rate_case),
      recipe(kSmall, jump_speed_case),
      recipe(kSmall, command_case),
      recipe(kSmall, first_order_case),
      recipe(kSmall, force_case),
      recipe(kSmall, correct_case),
      recipe(kSmall, heartbeat_case),
      recipe(kSmall, predict_case),
      recipe({Need::land_and_model, {16, 1}, 64}, walk_case),
  };
}

}  // namespace samestep::generate
