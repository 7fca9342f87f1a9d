/// The implementations that samestep brings along.
#pragma once

#include "harness/candidates/implementation.hpp"

namespace samestep {

class Scene;
class Storage;

/// "graph", "flat" or "fault:NAME", each perhaps followed by "@RULES". Throws for anything else, so a name from a file
/// can never start a process or load a library.
[[nodiscard]] std::shared_ptr<const Implementation> built_in(std::string_view name);

/// The engine behind a built-in implementation, for those who need more than ops.
[[nodiscard]] std::unique_ptr<Engine> open_engine(const Implementation::BuiltIn& what, const OpenWorld& world);

/// Its storage, opened afresh, for those who load landblocks themselves.
[[nodiscard]] std::shared_ptr<const Storage> open_storage(const Implementation::BuiltIn& what, const OpenWorld& world);

/// Answers ops on any engine, as a built-in implementation does on its own.
[[nodiscard]] std::unique_ptr<Runner> runner_of(std::unique_ptr<Engine> engine);

/// Between cases, lets go of a scene's landblocks, models and objects if it holds many.
void bound_memory(Scene& scene);

/// A preset, then any number of "+rule" or "-rule": "ace+edge_slide_moves". Throws for an unknown name.
[[nodiscard]] Rules parse_rules(std::string_view text);

/// The shortest text that `parse_rules` reads as `rules`.
[[nodiscard]] std::string to_text(Rules rules);

}  // namespace samestep
