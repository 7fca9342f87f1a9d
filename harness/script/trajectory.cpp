#include "harness/script/trajectory.hpp"

#include "core/math/angles.hpp"
#include "harness/ops/movement.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep {
namespace {

/// No text has a comma or a quote in it.
struct Entry {
  std::string_view column;
  std::string text;  ///< Empty for a number that is missing or not finite.
  bool is_number = true;
};

std::string decimal_or_blank(float value) { return std::isfinite(value) ? shortest_decimal(value) : ""; }
std::string decimal_or_blank(double value) { return std::isfinite(value) ? formatted("{}", value) : ""; }

std::string names_of(WalkerEvents events) {
  const std::vector<std::string_view>& names = type_of<WalkerEvents>().names;
  std::string text;
  for (std::size_t bit = 0; bit < names.size(); ++bit) {
    if (((events.bits >> bit) & 1U) != 0) text += formatted("{}{}", text.empty() ? "" : " ", names[bit]);
  }
  return text;
}

std::vector<Entry> row_of(std::size_t tick, const Pose& pose) {
  const std::vector<std::string_view>& stances = type_of<Stance>().names;
  const Vec shown = pose.origin + pose.lead;
  return {{"tick", std::to_string(tick)},
          {"time", decimal_or_blank(pose.time)},
          {"cell", to_hex(pose.cell), false},
          {"x", decimal_or_blank(pose.origin.x)},
          {"y", decimal_or_blank(pose.origin.y)},
          {"z", decimal_or_blank(pose.origin.z)},
          {"heading", decimal_or_blank(get_heading(pose.orientation))},
          {"stance", std::string(raw(pose.stance) < stances.size() ? stances[raw(pose.stance)] : "unknown"), false},
          {"events", names_of(pose.events), false},
          {"vx", decimal_or_blank(pose.velocity.x)},
          {"vy", decimal_or_blank(pose.velocity.y)},
          {"vz", decimal_or_blank(pose.velocity.z)},
          {"pose_time", decimal_or_blank(pose.pose_time)},
          {"shown_x", decimal_or_blank(shown.x)},
          {"shown_y", decimal_or_blank(shown.y)},
          {"shown_z", decimal_or_blank(shown.z)}};
}

std::string json_line(const std::vector<Entry>& row) {
  JsonWriter out;
  out.begin_object();
  for (const Entry& entry : row) {
    out.key(entry.column);
    entry.is_number ? out.raw(entry.text.empty() ? "null" : entry.text) : out.string(entry.text);
  }
  return out.end_object().take() + '\n';
}

template <class Part>
std::string csv_line(const std::vector<Entry>& row, Part Entry::* part) {
  std::string line;
  for (const Entry& entry : row) (line += entry.*part) += ',';
  line.back() = '\n';
  return line;
}

}  // namespace

void write_trajectory(std::span<const Pose> poses, std::span<const std::optional<double>> drift, TableFormat format,
                      const std::function<void(std::string_view)>& sink) {
  for (std::size_t tick = 0; tick < poses.size(); ++tick) {
    std::vector<Entry> row = row_of(tick, poses[tick]);
    if (!drift.empty()) row.push_back({"drift", drift[tick] ? decimal_or_blank(*drift[tick]) : ""});
    if (format == TableFormat::csv && tick == 0) sink(csv_line(row, &Entry::column));
    sink(format == TableFormat::csv ? csv_line(row, &Entry::text) : json_line(row));
  }
}

}  // namespace samestep
