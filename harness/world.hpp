#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/rules.hpp"
#include "world/source.hpp"

namespace samestep {

class Atlas;

/// The world of a run: its source, and the forms into which implementations have loaded it. Copies share those, so a
/// form is loaded once for all threads.
class OpenWorld {
 public:
  explicit OpenWorld(std::shared_ptr<const world::Source> source);

  [[nodiscard]] const world::Source& source() const { return *source_; }
  [[nodiscard]] const std::shared_ptr<const world::Source>& shared_source() const { return source_; }

  /// The object graph, which generators steer by and artifacts are cropped from.
  [[nodiscard]] std::shared_ptr<const Atlas> graph(Rules rules = {}) const;

  /// The form called `name` under the loading rules of `rules`, from `load` the first time.
  [[nodiscard]] std::shared_ptr<const Atlas> form(const std::string& name, Rules rules,
                                                  const std::function<std::shared_ptr<const Atlas>()>& load) const;

 private:
  struct Forms;
  std::shared_ptr<const world::Source> source_;
  std::shared_ptr<Forms> forms_;
};

/// Opens whatever `--world` names. Empty is the built-in town.
[[nodiscard]] OpenWorld open_world(const std::string& what);

}  // namespace samestep
