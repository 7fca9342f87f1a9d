#include "harness/candidates/handover.hpp"

#include "platform/files.hpp"
#include "world/export.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep {

namespace fs = std::filesystem;

Handover::Handover(std::shared_ptr<const world::Source> source, WorldForms forms) : source_(std::move(source)) {
  if (!forms.any()) return;
  const bool passes_as_it_is = forms.data_files && source_->info().kind == world::SourceKind::data_files;
  const bool as_file = forms.file && !passes_as_it_is;
  form_ = as_file ? "file" : "data_files";
  if (passes_as_it_is) {
    path_ = fs::absolute(path_from_utf8(source_->info().name));
    if (!fs::is_directory(path_)) path_ = path_.parent_path();
  } else {
    folder_ = std::make_shared<const TemporaryFolder>();
    path_ = as_file ? folder_->path() / "world.json" : folder_->path();
    losses_ = world::export_world(*source_, path_);
  }

  if (const world::World* whole = source_->whole()) {
    for (const LandblockRecord& landblock : whole->landblocks) landblocks_.push_back(landblock.id);
    for (const CellRecord& cell : whole->cells) cells_.push_back(cell.id);
    return;
  }
  landblocks_ = source_->landblock_ids();
  for (const LandblockId landblock : landblocks_) {
    const std::vector<CellId> cells = source_->cell_ids(landblock);
    cells_.insert(cells_.end(), cells.begin(), cells.end());
  }
}

std::string Handover::load_message(const std::optional<std::string>& rules) const {
  JsonWriter out;
  out.begin_object().key("type").string("load").key("form").string(form_);
  if (!path_.empty()) out.key("path").string(to_utf8(path_));
  if (rules) out.key("rules").string(*rules);
  out.key("landblocks").begin_array();
  for (const LandblockId id : landblocks_) out.string(to_hex(id));
  out.end_array().key("cells").begin_array();
  for (const CellId id : cells_) out.string(to_hex(id));
  return out.end_array().end_object().take() + "\n";
}

}  // namespace samestep
