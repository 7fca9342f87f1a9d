#include "harness/soak/soak.hpp"
#include "world/json_writer.hpp"

namespace samestep {
namespace {

void write_members(JsonWriter& out, std::initializer_list<std::pair<std::string_view, std::uint64_t>> counts) {
  for (const auto& [name, count] : counts) out.key(name).unsigned_integer(count);
}

void write_movers(JsonWriter& out, const SoakResult& result) {
  out.begin_object();
  for (std::size_t mover = 0; mover < result.steady.size(); ++mover) {
    const SteadyResolves& steady = result.steady[mover];
    out.key(name_of(static_cast<MoverClass>(mover))).begin_object(JsonLayout::one_line);
    write_members(out, {{"steady_resolves", steady.resolves},
                        {"allocations", steady.allocations[raw(Side::candidate)]},
                        {"reference_allocations", steady.allocations[raw(Side::reference)]}});
    out.end_object();
  }
  out.end_object();
}

void write_play(JsonWriter& out, const PlayEvents& play) {
  write_members(out.begin_object(), {{"teleports", play.teleports},
                                     {"thresholds", play.thresholds},
                                     {"seams", play.seams},
                                     {"door_blocks", play.door_blocks},
                                     {"door_passes", play.door_passes},
                                     {"jumps", play.jumps},
                                     {"projectile_hits", play.projectile_hits},
                                     {"camera_hits", play.camera_hits}});
  out.end_object();
}

void write_streaming(JsonWriter& out, const StreamingEvents& streaming) {
  write_members(out.begin_object(), {{"loads", streaming.loads},
                                     {"rehydrations", streaming.rehydrations},
                                     {"demotions", streaming.demotions},
                                     {"removals", streaming.removals},
                                     {"cancellations", streaming.cancellations},
                                     {"resets", streaming.resets}});
  out.end_object();
}

void write_stop(JsonWriter& out, const Stop& stop) {
  const Vec at = stop.position.origin;
  out.begin_object(JsonLayout::one_line).key("kind").string(stop.kind).key("cell").string(to_hex(stop.position.cell));
  out.key("origin").begin_array().f32(at.x).f32(at.y).f32(at.z).end_array();
  out.key("door").boolean(stop.door.has_value()).end_object();
}

}  // namespace

void write_soak(JsonWriter& out, const SoakResult& result) {
  out.begin_object().key("format").string("samestep-soak").key("version").integer(1);
  out.key("reference").string(result.reference).key("candidate").string(result.candidate);
  out.key("passed").boolean(!result.interrupted && result.failures().empty());
  out.key("interrupted").boolean(result.interrupted).key("seconds").f64(result.seconds);
  write_members(out, {{"laps", result.laps},
                      {"cases", result.shadow.samples},
                      {"matches", result.shadow.matches},
                      {"mismatches", result.shadow.mismatches},
                      {"faults", result.shadow.faults},
                      {"artifacts", result.shadow.artifacts},
                      {"landblocks_made", result.landblocks_made},
                      {"retained_landblocks", result.retained_landblocks},
                      {"retained_bytes", result.retained_bytes}});
  result.leaked_bytes ? out.key("leaked_bytes").integer(*result.leaked_bytes) : out.key("leaked_bytes").null();
  write_movers(out.key("movers"), result);
  write_play(out.key("play"), result.play);
  write_streaming(out.key("streaming"), result.streaming);
  out.key("route").begin_array();
  for (const Stop& stop : result.route) write_stop(out, stop);
  out.end_array().end_object();
}

}  // namespace samestep
