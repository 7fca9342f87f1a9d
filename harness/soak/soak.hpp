/// The soak: four movers go round a route in shadow mode while landblocks stream in and out. See docs/shadow.md.
#pragma once

#include <atomic>

#include "harness/shadow/shadow.hpp"
#include "harness/soak/visit.hpp"

namespace samestep {

class JsonWriter;

struct SoakOptions {
  std::uint64_t laps = 20;
  std::uint64_t seed = 1;
  std::function<void(const ShadowArtifact&)> sink;
  std::function<void(std::uint64_t laps_done)> progress;
  const std::atomic<bool>* stop = nullptr;
};

/// Of the second play at each stop, when the scene has seen its landblocks and the scratch has grown.
struct SteadyResolves {
  std::uint64_t resolves = 0;
  std::array<std::uint64_t, 2> allocations{};  ///< By `Side`.
};

struct StreamingEvents {
  std::uint64_t loads = 0;
  std::uint64_t rehydrations = 0;
  std::uint64_t demotions = 0;
  std::uint64_t removals = 0;
  std::uint64_t cancellations = 0;
  std::uint64_t resets = 0;
};

struct SoakResult {
  std::string reference;
  std::string candidate;
  std::vector<Stop> route;
  std::uint64_t laps = 0;  ///< Those that were finished.
  bool interrupted = false;
  double seconds = 0;

  ShadowCounts shadow;
  std::array<SteadyResolves, 4> steady;  ///< By `MoverClass`.
  PlayEvents play;
  StreamingEvents streaming;
  std::uint64_t landblocks_made = 0;      ///< In both views, as are the next two.
  std::uint64_t retained_landblocks = 0;  ///< The most that outlived a reset.
  std::uint64_t retained_bytes = 0;

  /// What the heap still held once both engines and the streamer were gone. None after a mismatch or a fault, since
  /// artifacts stay there.
  std::optional<std::int64_t> leaked_bytes;

  /// A clause for each gate that it does not pass.
  [[nodiscard]] std::vector<std::string> failures() const;
};

/// Holds a built-in implementation against the graph under the same rules. The program must link `samestep::counting`.
[[nodiscard]] SoakResult soak(const Implementation::BuiltIn& candidate, const OpenWorld& world,
                              const SoakOptions& options);

/// What `samestep soak --json` prints.
void write_soak(JsonWriter& out, const SoakResult& result);

}  // namespace samestep
