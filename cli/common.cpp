#include "cli/common.hpp"

#include <algorithm>

#include "cli/output.hpp"
#include "harness/package_fit.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/json.hpp"
#include "world/spelling.hpp"

namespace samestep::cli {
namespace {

void declare_timeout(Options& options, OutsideOptions& outside) {
  const auto is_timeout = [](const Option& option) { return option.names == "--timeout"; };
  if (std::any_of(options.all().begin(), options.all().end(), is_timeout)) return;
  options.seconds("--timeout", outside.timeout_seconds, "how long a pipe or a plug-in may take over one case");
}

LandblockId parse_landblock(const std::string& text) {
  const std::optional<std::uint32_t> id = parse_hex(text);
  if (id && *id <= 0xFFFF) return static_cast<LandblockId>(*id);
  // Other tools name a landblock by the id of its record, or of a cell in it.
  const std::size_t digits = text.size() - (lower_case(text).starts_with("0x") ? 2 : 0);
  if (id && digits == 8) return landblock_of(CellId{*id});
  throw Error(formatted("expected a landblock such as A9B4, found {}", in_quotes(text)));
}

}  // namespace

std::vector<std::string> split_list(std::string_view text) {
  constexpr std::string_view kSeparators = ", ";
  std::vector<std::string> words;
  for (std::size_t start = text.find_first_not_of(kSeparators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(kSeparators, start);
    words.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(kSeparators, end);
  }
  if (words.empty()) throw Error("the list is empty");
  return words;
}

void Common::declare_world(Options& options) {
  options.text("--world", "W", world, "town, random:SEED, a world file, game data files, dumps or a package")
      .shown_default = "town";
}

void Common::declare_world_argument(Options& options) {
  declare_world(options);
  options.text("W", {}, world, "the world, in place of --world");
}

void Common::declare_package(Options& options) {
  options.text("--package", "FILE", package, "have flat read this package, which was baked from the world");
}

void Common::declare_reference(Options& options) {
  options.text("--reference", "I", reference, "the implementation to trust");
  declare_timeout(options, outside);
}

void Common::declare_candidate(Options& options) {
  options.text("--candidate", "I", candidate, "graph[@RULES], flat[@RULES], fault:NAME, plugin:PATH or pipe:COMMAND");
  declare_timeout(options, outside);
}

void Common::declare_ops(Options& options) {
  const auto take = [this](const std::string& text) {
    for (const std::string& name : split_list(text)) ops += (ops.empty() ? "" : ",") + name;
  };
  options.custom("--ops", "A,B", take, "only these ops and layers, which `samestep ops` lists").repeats = true;
}

void Common::declare_landblocks(Options& options) {
  const auto take = [this](const std::string& text) {
    for (const std::string& id : split_list(text)) landblocks.push_back(parse_landblock(id));
  };
  options.custom("--landblocks", "A9B4,...", take, "only these landblocks").repeats = true;
}

void Common::declare_json(Options& options) { options.flag("--json", json, "print one JSON object instead of text"); }

OpenWorld Common::open_world() const {
  OpenWorld opened = samestep::open_world(world, package);
  for (const std::string& sentence : opened.source().info().notes) note(sentence);
  if (const auto stale = stale_package_note(opened)) note(*stale);
  return opened;
}

std::shared_ptr<const Implementation> Common::open_reference() const { return open_implementation(reference, outside); }
std::shared_ptr<const Implementation> Common::open_candidate() const { return open_implementation(candidate, outside); }

std::vector<const Op*> Common::chosen_ops() const { return ops.empty() ? std::vector<const Op*>{} : select_ops(ops); }

}  // namespace samestep::cli
