/// The options that many subcommands share. A command declares those that make sense for it.
#pragma once

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "harness/candidates/open.hpp"

namespace samestep::cli {

/// The words of a list such as "a,b". Throws if there are none.
[[nodiscard]] std::vector<std::string> split_list(std::string_view text);

struct Common {
  std::string world;    ///< Empty is the built-in town.
  std::string package;  ///< Empty if not given.
  std::string reference = "graph";
  std::string candidate = "flat";
  std::string ops;  ///< Empty if not given.
  std::vector<LandblockId> landblocks;
  OutsideOptions outside{.note = cli::note};
  bool json = false;

  void declare_world(Options& options);
  void declare_package(Options& options);
  void declare_world_argument(Options& options);  ///< As the argument W, or as `--world`.
  void declare_reference(Options& options);       ///< With `--timeout`, as is the next.
  void declare_candidate(Options& options);
  void declare_ops(Options& options);
  void declare_landblocks(Options& options);
  void declare_json(Options& options);

  /// Also shows the source's notes on standard error.
  [[nodiscard]] OpenWorld open_world() const;
  [[nodiscard]] std::shared_ptr<const Implementation> open_reference() const;
  [[nodiscard]] std::shared_ptr<const Implementation> open_candidate() const;

  /// Empty if `--ops` was not given.
  [[nodiscard]] std::vector<const Op*> chosen_ops() const;
};

}  // namespace samestep::cli
