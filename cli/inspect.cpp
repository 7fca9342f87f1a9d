#include "harness/inspect.hpp"

#include <algorithm>

#include "cli/common.hpp"
#include "cli/output.hpp"
#include "platform/console.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep::cli {
namespace {

std::string first_few(const std::vector<LandblockId>& landblocks) {
  constexpr std::size_t kMostShown = 10;
  std::string ids;
  for (std::size_t i = 0; i < std::min(landblocks.size(), kMostShown); ++i)
    ids += to_hex(landblocks[i]).substr(2) + " ";
  return landblocks.size() > kMostShown ? ids + "..." : ids;
}

void print_inspection(const Inspection& inspection) {
  print_line(formatted("{}: {}", inspection.info.name, name_of(inspection.info.kind)));
  Table table("lr");
  for (const auto& [name, value] : inspection.counts) {
    std::string label(name);
    std::replace(label.begin(), label.end(), '_', ' ');
    table.add({label, with_commas(value), name == "landblocks" ? first_few(inspection.landblocks) : ""});
  }
  table.print("  ");
  if (inspection.info.provenance.game_geometry)
    print_line("It may hold the game's own geometry: do not redistribute it.");
  print_line(inspection.info.kind == world::SourceKind::package
                 ? "Every byte passes its checksum, every asset is sound, and all of it loads."
                 : "Every record is sound, and all of it loads as graph and as flat.");
}

class Inspect : public Command {
 public:
  void declare(Options& options) override {
    common_.declare_world_argument(options);
    common_.declare_json(options);
  }

  Exit run() override {
    Progress progress;
    const std::atomic<bool>& interrupted = catch_interruptions();
    const Inspection inspection = inspect(common_.open_world(), [&](double fraction) {
      if (interrupted) throw Error("interrupted");
      progress.update(fraction, "loading");
    });
    progress.clear();
    if (common_.json) {
      JsonWriter out(JsonLayout::indented);
      write_inspection(out, inspection);
      print_line(out.text());
    } else {
      print_inspection(inspection);
    }
    return Exit::same;
  }

 private:
  Common common_;
};

}  // namespace

std::unique_ptr<Command> make_inspect() { return std::make_unique<Inspect>(); }

}  // namespace samestep::cli
