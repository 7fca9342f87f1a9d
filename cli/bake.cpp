#include <algorithm>
#include <thread>

#include "cli/common.hpp"
#include "cli/output.hpp"
#include "flat/bake/package_writer.hpp"
#include "platform/clock.hpp"
#include "platform/console.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep::cli {
namespace {

std::string_view plural_of(flat::AssetKind kind) {
  switch (kind) {
    case flat::AssetKind::world: return "world";
    case flat::AssetKind::shape: return "shapes";
    case flat::AssetKind::setup: return "setups";
    case flat::AssetKind::cell_struct: return "cell_structs";
    case flat::AssetKind::landblock: return "landblocks";
    case flat::AssetKind::cell: return "cells";
  }
  return "others";
}

class Bake : public Command {
 public:
  void declare(Options& options) override {
    common_.declare_world_argument(options);
    options.text("-o,--out,--output", "FILE", output_, "the package to write").required();
    options.number("--threads", "T", threads_, "how many threads flatten; any number gives the same bytes", 1, 256);
    common_.declare_json(options);
  }

  Exit run() override {
    const double start = steady_seconds();
    const OpenWorld world = common_.open_world();

    Progress progress;
    const std::atomic<bool>& interrupted = catch_interruptions();
    const auto keep_going = [&](std::size_t done, std::size_t total) {
      progress.update(static_cast<double>(done) / static_cast<double>(total), counted(done, "asset"));
      return !interrupted;
    };
    const std::optional<flat::PackageContents> contents =
        bake::write_package(world.shared_source(), path_from_utf8(output_), {threads_, keep_going});
    progress.clear();
    if (!contents) {
      note("interrupted: " + output_ + " is as it was");
      return Exit::interrupted;
    }

    if (world.source().info().provenance.game_geometry) {
      note("the package may hold the game's own geometry: do not redistribute it");
    }
    if (common_.json) {
      print_json(*contents, steady_seconds() - start);
    } else {
      print_table(*contents, steady_seconds() - start);
    }
    return Exit::same;
  }

 private:
  void print_json(const flat::PackageContents& contents, double seconds) const {
    JsonWriter out(JsonLayout::indented);
    out.begin_object().key("format").string("samestep-bake").key("version").integer(1);
    out.key("package").string(output_).key("bytes").unsigned_integer(contents.file_bytes);
    out.key("digest").string(formatted("{:016x}", contents.digest)).key("seconds").f64(seconds);
    out.key("assets").begin_object();
    for (const auto& [kind, tally] : contents.kinds) {
      out.key(plural_of(kind)).begin_object(JsonLayout::one_line).key("count").unsigned_integer(tally.assets);
      out.key("shared").unsigned_integer(tally.shared).key("bytes").unsigned_integer(tally.bytes).end_object();
    }
    print_line(out.end_object().end_object().text());
  }

  void print_table(const flat::PackageContents& contents, double seconds) const {
    Table table("lrrr");
    table.add({"assets", "count", "shared", "bytes"});
    for (const auto& [kind, tally] : contents.kinds) {
      table.add({std::string(plural_of(kind)), with_commas(tally.assets), with_commas(tally.shared),
                 with_commas(tally.bytes)});
    }
    table.print();
    print_line();
    print_line(formatted("{}: {} in {:.1f} s, digest {:016x}", output_, counted(contents.file_bytes, "byte"), seconds,
                         contents.digest));
  }

  Common common_;
  std::string output_;
  std::uint64_t threads_ = std::max(1U, std::thread::hardware_concurrency());
};

}  // namespace

std::unique_ptr<Command> make_bake() { return std::make_unique<Bake>(); }

}  // namespace samestep::cli
