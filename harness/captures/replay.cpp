#include "harness/captures/replay.hpp"

#include <algorithm>

#include "core/land/grid.hpp"
#include "harness/explain/cause.hpp"
#include "harness/traveller.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep {
namespace {

using world::CapturedMove;

bool has_cell(const world::Source& source, CellId cell) {
  if (is_indoor(cell)) return source.cell(cell) != nullptr;
  return is_land_cell(cell) && source.landblock(landblock_of(cell)) != nullptr;
}

/// The client's world space is that of whichever landblock it is centred on.
struct ClientSpace {
  CellId start{};
  Vec corner;  ///< Where the landblock of `start` lies in it.

  [[nodiscard]] Vec corner_of(CellId cell) const {
    return cell != CellId::nowhere && is_on_map(landblock_of(cell)) ? corner + block_offset(start, cell) : corner;
  }
  [[nodiscard]] Vec point_of(const Position& position) const { return position.origin + corner_of(position.cell); }
  [[nodiscard]] Plane plane_of(const Contact& contact) const {
    const Plane& plane = contact.contact_plane;
    return {plane.normal, plane.d - dot(plane.normal, corner_of(contact.contact_plane_cell_id))};
  }
};

/// The start is near its cell, which leaves one choice among the multiples of a landblock's side.
ClientSpace space_of(const world::Source& source, const world::CapturedInput& input) {
  Vec near;
  if (is_indoor(input.cell)) {
    near = source.cell(input.cell)->frame.origin;
  } else {
    const auto [x, y] = cell_id_to_grid(input.cell);
    near = Vec{static_cast<float>(x % kCellsPerSide), static_cast<float>(y % kCellsPerSide), 0} * kCellSide;
  }
  const Vec blocks = (input.from - near) / kLandblockSide;
  return {input.cell, Vec{std::round(blocks.x), std::round(blocks.y), 0} * kLandblockSide};
}

Traveller traveller_of(const CapturedMove& move, const ClientSpace& space) {
  const world::CapturedInput& input = move.input;
  const float radius = input.sphere_radius;
  Traveller traveller{
      {input.mover, kDefaultObjectState, {input.mover_flags}, input.step_up_height, input.step_down_height},
      {{{0, 0, radius}, radius}},
      {input.cell, input.from - space.corner}};
  traveller.mover.state.clear(MoverFlag::contact);
  traveller.mover.state.clear(MoverFlag::on_walkable);
  if (input.sphere_height > 0) traveller.spheres.push_back({{0, 0, input.sphere_height - radius}, radius});
  if (!move.before) return traveller;

  Body& body = traveller.body;
  traveller.mover.object_state = {move.before->state};
  traveller.position.orientation = move.before->orientation;
  body.transient_state = {move.before->transient_state};
  body.velocity = move.before->velocity;
  body.sliding_normal = move.before->sliding_normal;
  if (const auto& contact = move.before->contact) {
    const Vec normal = contact->plane.normal;
    body.contact_plane = {normal, contact->plane.d + dot(normal, space.corner_of(contact->cell))};
    body.contact_plane_cell_id = contact->cell;
    body.transient_state.set(TransientFlag::water_contact, contact->is_water);
  } else {
    body.transient_state.clear(TransientFlag::contact);
    body.transient_state.clear(TransientFlag::on_walkable);
  }
  return traveller;
}

std::string text_of(Vec v) { return formatted("({:.4f}, {:.4f}, {:.4f})", v.x + 0.0F, v.y + 0.0F, v.z + 0.0F); }
std::string text_of(const std::optional<Vec>& v) { return v ? text_of(*v) : "none"; }
bool agree(Vec a, Vec b) { return length(a - b) < kCaptureTolerance; }

/// How far a point is from one plane, less how far from the other. Unlike `d`, it does not grow with the coordinates.
float gap_at(Vec point, const Plane& a, const Plane& b) {
  return std::abs(plane_distance(a, point) - plane_distance(b, point));
}

void compare_flag(std::string field, bool captured, bool ours, std::vector<CaptureGap>& gaps) {
  if (captured != ours) gaps.push_back({std::move(field), captured ? "yes" : "no", ours ? "yes" : "no"});
}

void compare_body(const world::CapturedBody& after, const Traveller& ours, const Plane& our_plane, Vec end,
                  std::vector<CaptureGap>& gaps) {
  const TransientState captured{after.transient_state};
  for (const auto& [name, flag] : {std::pair{"on_walkable", TransientFlag::on_walkable},  //
                                   std::pair{"sliding", TransientFlag::sliding}}) {
    compare_flag(name, captured.has(flag), ours.body.has(flag), gaps);
  }
  if (!after.contact || !ours.body.has(TransientFlag::contact)) return;
  const Plane& plane = after.contact->plane;
  const float metres = gap_at(end, plane, our_plane);
  if (agree(plane.normal, our_plane.normal) && metres < kCaptureTolerance) return;
  const auto text = [](const Plane& p) { return formatted("{} d {:.4f}", text_of(p.normal), p.d); };
  gaps.push_back({"contact plane", text(plane), text(our_plane), metres});
}

/// `ours` has followed `out`.
void compare(const CapturedMove& move, const ClientSpace& space, const Traveller& ours, const MoveOut& out,
             ReplayedMove& replayed) {
  const world::CapturedResult& captured = move.result;
  std::vector<CaptureGap>& gaps = replayed.gaps;
  const Vec end = space.point_of(ours.position);
  replayed.metres = length(end - captured.position);
  if (!agree(end, captured.position)) {
    gaps.push_back({"position", text_of(captured.position), text_of(end), replayed.metres});
  }
  if (captured.cell != ours.position.cell) gaps.push_back({"cell", to_hex(captured.cell), to_hex(ours.position.cell)});
  compare_flag("on the ground", captured.is_on_ground, ours.body.has(TransientFlag::contact), gaps);

  const Contact& contact = out.contact;
  const auto normal = contact.collision_normal_valid ? std::optional(contact.collision_normal) : std::nullopt;
  if (normal && captured.collision_normal ? !agree(*normal, *captured.collision_normal)
                                          : normal.has_value() != captured.collision_normal.has_value()) {
    gaps.push_back({"collision normal", text_of(captured.collision_normal), text_of(normal)});
  }
  if (move.after) compare_body(*move.after, ours, space.plane_of(contact), end, gaps);
}

/// Whether a mover that is put down where the capture says that it stands finds other ground there, or none.
bool misses_its_ground(Runner& runner, const Traveller& traveller) {
  constexpr float kSameGround = 0.02F;
  if (!traveller.body.has(TransientFlag::contact)) return false;
  const Op& op = op_named("placement");
  Value input(*op.input);
  traveller.plan_placement(traveller.position, false, *static_cast<PlacementIn*>(input.get()));
  const Reply reply = ask(runner, op, input);
  const auto& out = *static_cast<const MoveOut*>(reply.output.get());
  if (reply.lapse || !out.result) return false;
  const Plane& found = out.contact.contact_plane;
  const Plane& captured = traveller.body.contact_plane;
  return !out.contact.contact_plane_valid || length(found.normal - captured.normal) > kSameGround ||
         gap_at(traveller.position.origin, found, captured) > kSameGround;
}

void note_lacks(const CapturedMove& move, const MoveOut& out, const world::Source& source,
                std::vector<std::string>& lacks) {
  if (!move.before) {
    lacks.emplace_back("the record has no body, so the mover starts in the air");
  } else if (move.input.is_on_ground && !move.before->contact) {
    lacks.emplace_back("the record says on the ground but has no contact plane, so the mover starts in the air");
  } else if (move.before->contact && dot(move.before->velocity, move.before->contact->plane.normal) > kEpsilon) {
    lacks.emplace_back("the record does not tell walking from velocity, so the mover counts as leaving the ground");
  }
  if (!has_cell(source, move.result.cell)) {
    lacks.push_back(formatted("the world has no cell {}, in which the captured move ends", to_hex(move.result.cell)));
  }
  for (const ListedCell& entry : out.cell_array) {
    const CellId beyond = cell_in(landblock_of(move.input.cell), short_id(entry.key));
    if (entry.placeholder && beyond != move.result.cell && !has_cell(source, beyond)) {
      lacks.push_back(formatted("the world has no cell {}, whose portal the mover reaches", to_hex(beyond)));
    }
  }
  if (move.result.collision_normal && !out.contact.collision_normal_valid) {
    lacks.emplace_back("the record does not say what was hit: it holds no doors or creatures, and dumps no statics");
  }
}

}  // namespace

CaptureReplayer::CaptureReplayer(const Implementation& implementation, const OpenWorld& world)
    : world_(world),
      rules_(implementation.built_in().value_or(Implementation::BuiltIn{}).rules),
      runner_(implementation.start(world)) {}

ReplayedMove CaptureReplayer::replay(const CapturedMove& move) {
  ReplayedMove replayed{move.line, move.tick};
  if (!is_on_map(landblock_of(move.input.cell)) || !has_cell(world_.source(), move.input.cell)) {
    replayed.lacks.push_back(formatted("the world has no cell {}, in which the move starts", to_hex(move.input.cell)));
    return replayed;
  }
  const ClientSpace space = space_of(world_.source(), move.input);
  Traveller traveller = traveller_of(move, space);
  const Op& op = op_named("transition");
  Value input(*op.input);
  traveller.plan_move(move.input.to - space.corner, *static_cast<TransitionIn*>(input.get()));
  const Reply reply = ask(*runner_, op, input);
  if (reply.lapse) {
    replayed.lacks.push_back(formatted("there is no answer: {}: {}", reply.lapse->cause, reply.lapse->details));
    return replayed;
  }

  const auto& out = *static_cast<const MoveOut*>(reply.output.get());
  note_lacks(move, out, world_.source(), replayed.lacks);
  if (misses_its_ground(*runner_, traveller)) {
    replayed.lacks.push_back(formatted("the world lacks the ground that it stands on, with the normal {}",
                                       text_of(traveller.body.contact_plane.normal)));
  }
  traveller.follow(out, rules_);
  compare(move, space, traveller, out, replayed);
  replayed.input = std::move(input);
  return replayed;
}

Trace CaptureReplayer::trace(const ReplayedMove& move) {
  if (!move.input) return {};
  return runner_->trace(op_named("transition"), move.input->get(), TraceLevel::detailed).value_or(Trace{});
}

void CaptureTotals::add(const ReplayedMove& move) {
  ++(!move.input ? not_run : (move.gaps.empty() ? agreed : parted));
  most_metres = std::max(most_metres, move.metres);
}

void write_replayed_move(JsonWriter& out, const ReplayedMove& move) {
  out.begin_object().key("line").unsigned_integer(move.line).key("tick").unsigned_integer(move.tick);
  out.key("run").boolean(move.input.has_value());
  if (move.input) out.key("metres").f32(move.metres);
  out.key("gaps").begin_array();
  for (const CaptureGap& gap : move.gaps) {
    out.begin_object(JsonLayout::one_line).key("field").string(gap.field);
    out.key("captured").string(gap.captured).key("ours").string(gap.ours);
    if (gap.metres) out.key("metres").f32(*gap.metres);
    out.end_object();
  }
  out.end_array().key("lacks").begin_array();
  for (const std::string& lack : move.lacks) out.string(lack);
  out.end_array().end_object();
}

}  // namespace samestep
