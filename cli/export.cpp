#include "world/export.hpp"

#include "cli/common.hpp"
#include "cli/output.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep::cli {
namespace {

class Export : public Command {
 public:
  void declare(Options& options) override {
    common_.declare_world_argument(options);
    options.text("-o,--out,--output", "PATH", path_, "a world file (*.json), or else a folder for data files")
        .required();
    common_.declare_landblocks(options);
    common_.declare_json(options);
  }

  Exit run() override {
    const OpenWorld world = common_.open_world();
    const std::filesystem::path path = path_from_utf8(path_);
    std::error_code either_is_missing;
    if (std::filesystem::equivalent(path_from_utf8(common_.world), path, either_is_missing)) {
      throw Error(path_ + ": that is the world being read; export it to another path");
    }
    std::vector<std::string> notes = world::export_world(world.source(), path, common_.landblocks);
    if (world.source().info().provenance.game_geometry) {
      notes.emplace_back("The export may hold the game's own geometry: do not redistribute it.");
    }
    for (const std::string& sentence : notes) note(sentence);
    const std::size_t landblocks = world::chosen_landblocks(world.source(), common_.landblocks).size();
    if (common_.json) {
      JsonWriter out(JsonLayout::indented);
      out.begin_object().key("format").string("samestep-export").key("version").integer(1);
      out.key("path").string(path_).key("landblocks").unsigned_integer(landblocks);
      out.key("notes").begin_array();
      for (const std::string& sentence : notes) out.string(sentence);
      print_line(out.end_array().end_object().text());
    } else {
      print_line(formatted("wrote {} to {}", counted(landblocks, "landblock"), path_));
    }
    return Exit::same;
  }

 private:
  Common common_;
  std::string path_;
};

}  // namespace

std::unique_ptr<Command> make_export() { return std::make_unique<Export>(); }

}  // namespace samestep::cli
