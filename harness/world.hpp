#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/rules.hpp"
#include "world/source.hpp"

namespace samestep {

class Atlas;
class Storage;
namespace flat {
class Package;
}  // namespace flat

/// The world of a run: its source, and the forms into which implementations have loaded it. Copies share those, so a
/// form is loaded once for all threads.
class OpenWorld {
 public:
  /// With a `package`, that is where `flat` reads the world, instead of flattening the source.
  explicit OpenWorld(std::shared_ptr<const world::Source> source,
                     std::shared_ptr<const flat::Package> package = nullptr);

  /// Null without one.
  [[nodiscard]] const std::shared_ptr<const flat::Package>& package() const { return package_; }

  /// If so, the source has only its `info`: asking it for a record throws, and so does `graph`.
  [[nodiscard]] bool is_package_alone() const { return source_->info().kind == world::SourceKind::package; }

  [[nodiscard]] const world::Source& source() const { return *source_; }
  [[nodiscard]] const std::shared_ptr<const world::Source>& shared_source() const { return source_; }

  /// The object graph, which generators steer by and artifacts are cropped from.
  [[nodiscard]] std::shared_ptr<const Atlas> graph(Rules rules = {}) const;

  /// The flat arrays: those of the package if there is one.
  [[nodiscard]] std::shared_ptr<const Atlas> flat(Rules rules = {}) const;

  /// The storage behind them, opened afresh.
  [[nodiscard]] std::shared_ptr<const Storage> flat_storage() const;

  /// The form called `name` under the loading rules of `rules`, from `load` the first time.
  [[nodiscard]] std::shared_ptr<const Atlas> form(const std::string& name, Rules rules,
                                                  const std::function<std::shared_ptr<const Atlas>()>& load) const;

 private:
  struct Forms;
  std::shared_ptr<const world::Source> source_;
  std::shared_ptr<const flat::Package> package_;
  std::shared_ptr<Forms> forms_;
};

/// Opens whatever `--world` names. Empty is the built-in town. `package` is what `--package` names, if anything.
[[nodiscard]] OpenWorld open_world(const std::string& what, const std::string& package = {});

}  // namespace samestep
