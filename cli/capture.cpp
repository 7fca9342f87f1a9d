#include "cli/capture.hpp"

#include <algorithm>

#include "cli/mismatches.hpp"
#include "cli/output.hpp"
#include "harness/captures/replay.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep::cli {
namespace {

OpenWorld world_of(const std::filesystem::path& file, Common& common) {
  if (!common.world.empty()) return common.open_world();
  common.world = to_utf8(file.has_parent_path() ? file.parent_path() : ".");
  try {
    return common.open_world();
  } catch (const Error& error) {
    throw error.within(to_utf8(file) + ": a capture needs --world, or dumps in its own folder");
  }
}

void print_move(const ReplayedMove& move, const Trace& trace) {
  std::string verdict = formatted("parts, and ends {:.4f} m from ours", move.metres);
  if (move.gaps.empty()) verdict = move.input ? "agrees" : "not run";
  print_line(formatted("line {}, tick {}: {}", move.line, move.tick, verdict));
  Table gaps;
  for (const CaptureGap& gap : move.gaps) {
    gaps.add({gap.field, "captured " + gap.captured, "ours " + gap.ours,
              gap.metres ? formatted("{:.4f} m", *gap.metres) : ""});
  }
  gaps.print("  ");
  for (const std::string& lack : move.lacks) print_line("  lacks: " + printable(lack));
  Table steps;
  for (const TraceLine& line : trace) {
    const std::string call = line.subject == "-" ? line.name : line.name + " " + line.subject;
    steps.add({std::string(static_cast<std::size_t>(std::clamp(line.depth, 0, 20)), ' ') + printable(call),
               printable(line.result),
               formatted("{} {:.4f} {:.4f} {:.4f}", to_hex(line.cell), line.origin.x, line.origin.y, line.origin.z),
               printable(line.detail)});
  }
  steps.print("    ");
}

}  // namespace

Exit replay_capture(const std::filesystem::path& file, Common common, const std::string& tick, bool trace) {
  std::vector<world::CapturedMove> moves = world::read_capture(file);
  std::erase_if(moves, [&](const auto& move) { return !tick.empty() && std::to_string(move.tick) != tick; });
  if (moves.empty()) throw Error(formatted("{}: no record has the tick {}", to_utf8(file), tick));
  if (!common.candidate.empty() && !common.reference.empty()) {
    throw Error("a capture is held against one implementation: give --reference or --candidate, not both");
  }
  if (common.candidate.empty()) common.candidate = common.reference.empty() ? "graph" : common.reference;
  const auto implementation = common.open_candidate();
  CaptureReplayer replayer(*implementation, world_of(file, common));

  JsonWriter out(JsonLayout::indented);
  out.begin_object().key("format").string("samestep-capture-replay").key("version").integer(1);
  out.key("implementation").string(implementation->name()).key("records").begin_array();
  CaptureTotals totals;
  for (const world::CapturedMove& captured : moves) {
    const ReplayedMove move = replayer.replay(captured);
    totals.add(move);
    common.json ? write_replayed_move(out, move) : print_move(move, trace ? replayer.trace(move) : Trace{});
  }
  if (common.json) {
    out.end_array().key("agreed").unsigned_integer(totals.agreed).key("parted").unsigned_integer(totals.parted);
    out.key("not_run").unsigned_integer(totals.not_run).key("most_metres").f32(totals.most_metres);
    print_line(out.end_object().text());
  } else {
    print_line(formatted("\n{} on {}: {} agreed within {} m, {} parted and ended at most {:.4f} m away, {} not run",
                         counted(moves.size(), "record"), implementation->name(), with_commas(totals.agreed),
                         kCaptureTolerance, with_commas(totals.parted), totals.most_metres,
                         with_commas(totals.not_run)));
  }
  if (totals.not_run == moves.size()) throw Error(to_utf8(file) + ": no record could be run in " + common.world);
  return Exit::same;
}

}  // namespace samestep::cli
