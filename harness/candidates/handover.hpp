/// Giving a world to outside code, in a form that it reads.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/temporary_folder.hpp"
#include "world/source.hpp"

namespace samestep {

struct WorldForms {
  bool file = false;
  bool data_files = false;

  [[nodiscard]] bool any() const { return file || data_files; }
};

/// A world on the disk. Files that had to be written for it are removed with it.
class Handover {
 public:
  /// Data files are given as they are if they can be, and anything else as a world file if it can be.
  Handover(std::shared_ptr<const world::Source> source, WorldForms forms);

  [[nodiscard]] const world::Source& source() const { return *source_; }

  /// The protocol's `load`, with its newline.
  [[nodiscard]] std::string load_message(const std::optional<std::string>& rules) const;

  /// What the form could not hold, a sentence each.
  [[nodiscard]] const std::vector<std::string>& losses() const { return losses_; }

 private:
  std::shared_ptr<const world::Source> source_;
  std::string_view form_ = "none";
  std::shared_ptr<const TemporaryFolder> folder_;
  std::filesystem::path path_;
  std::vector<LandblockId> landblocks_;
  std::vector<CellId> cells_;
  std::vector<std::string> losses_;
};

}  // namespace samestep
