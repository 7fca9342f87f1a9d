/// OpenAC's resolve captures: one line for each transition that the client ran. docs/dumps.md has the format.
///
/// Positions and planes are in the client's world space, which is that of one landblock.
#pragma once

#include <filesystem>

#include "core/math/position.hpp"
#include "world/json.hpp"

namespace samestep::world {

struct CapturedInput {
  CellId cell{};
  Vec from;  ///< The mover's feet.
  Vec to;
  float sphere_radius = 0;
  float sphere_height = 0;  ///< Of the top of the head sphere. There is none unless this is positive.
  float step_up_height = 0;
  float step_down_height = 0;
  bool is_on_ground = false;
  std::uint32_t mover_flags = 0;  ///< `mover.state` without the contact bits.
  ObjectId mover{};
};

struct CapturedResult {
  CellId cell{};
  Vec position;
  bool is_on_ground = false;
  std::optional<Vec> collision_normal;
};

struct CapturedContact {
  Plane plane;
  CellId cell{};
  bool is_water = false;
};

/// What a transition reads from a body or leaves in it. Its position is left out: that is not where the move starts.
struct CapturedBody {
  Quat orientation;
  Vec velocity;
  Vec sliding_normal;  ///< Counts only with the `sliding` bit of `transient_state`.
  std::optional<CapturedContact> contact;
  std::uint32_t state = 0;
  std::uint32_t transient_state = 0;
};

struct CapturedMove {
  std::size_t line = 0;    ///< In the file, from 1.
  std::uint64_t tick = 0;  ///< Counts calls, and starts again with each run of the client.
  CapturedInput input;
  CapturedResult result;
  std::optional<CapturedBody> before;
  std::optional<CapturedBody> after;
};

/// Whether a value is one line of a capture, sound or not.
[[nodiscard]] bool is_capture(Json line);

/// Whether the file's first line that is not blank is one. False for a file that cannot be read.
[[nodiscard]] bool is_capture_file(const std::filesystem::path& file);

/// Throws for a damaged line, naming it.
[[nodiscard]] std::vector<CapturedMove> read_capture(const std::filesystem::path& file);

}  // namespace samestep::world
