#include "world/dumps/capture.hpp"

#include "platform/error.hpp"
#include "world/json_records.hpp"

namespace samestep::world {
namespace {

std::uint32_t word(Json json) { return static_cast<std::uint32_t>(json.integer(0, 0xFFFFFFFF)); }
Vec vec(Json json) { return {json["x"].f32(), json["y"].f32(), json["z"].f32()}; }

CapturedInput input_of(Json json) {
  return {.cell = CellId{word(json["cellId"])},
          .from = vec(json["currentPos"]),
          .to = vec(json["targetPos"]),
          .sphere_radius = json["sphereRadius"].f32(),
          .sphere_height = json["sphereHeight"].f32(),
          .step_up_height = json["stepUpHeight"].f32(),
          .step_down_height = json["stepDownHeight"].f32(),
          .is_on_ground = json["isOnGround"].boolean(),
          .mover_flags = word(json["moverFlags"]),
          .mover = ObjectId{word(json["movingEntityId"])}};
}

CapturedResult result_of(Json json) {
  CapturedResult result{CellId{word(json["cellId"])}, vec(json["position"]), json["isOnGround"].boolean()};
  if (json["collisionNormalValid"].boolean()) result.collision_normal = vec(json["collisionNormal"]);
  return result;
}

std::optional<CapturedBody> body_of(std::optional<Json> member) {
  if (!member || member->is_null()) return std::nullopt;
  const Json json = *member;
  const Vec axis = vec(json["orientation"]);
  CapturedBody body{.orientation = {json["orientation"]["w"].f32(), axis.x, axis.y, axis.z},
                    .velocity = vec(json["velocity"]),
                    .sliding_normal = vec(json["slidingNormal"]),
                    .state = word(json["state"]),
                    .transient_state = word(json["transientState"])};
  if (json["contactPlaneValid"].boolean()) {
    body.contact = CapturedContact{{vec(json["contactPlane"]["normal"]), json["contactPlane"]["d"].f32()},
                                   CellId{word(json["contactPlaneCellId"])},
                                   json["contactPlaneIsWater"].boolean()};
  }
  return body;
}

}  // namespace

bool is_capture(Json line) { return line.kind() == JsonKind::object && line.find("tick") && line.find("input"); }

bool is_capture_file(const std::filesystem::path& file) {
  try {
    bool starts_as_capture = false;
    visit_json_records(file, [&](const JsonRecord& first) {
      starts_as_capture = is_capture(first.json);
      return false;
    });
    return starts_as_capture;
  } catch (const Error&) {
    return false;
  }
}

std::vector<CapturedMove> read_capture(const std::filesystem::path& file) {
  std::vector<CapturedMove> moves;
  visit_json_records(file, [&](const JsonRecord& record) {
    const Json root = record.json;
    moves.push_back({record.line, root["tick"].unsigned_integer(), input_of(root["input"]), result_of(root["result"]),
                     body_of(root.find("bodyBefore")), body_of(root.find("bodyAfter"))});
    return true;
  });
  return moves;
}

}  // namespace samestep::world
