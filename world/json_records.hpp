/// Reading a file of many JSON values, in any of the layouts that tools give it.
#pragma once

#include <functional>

#include "platform/files.hpp"
#include "world/json.hpp"

namespace samestep {

struct JsonRecord {
  Json json;
  const std::string& place;  ///< "moves.jsonl:12", or the path alone for a first value of several lines.
  std::size_t line = 0;      ///< Where it starts, or the array that holds it.
  std::size_t bytes = 0;     ///< About how much of the file it takes up.
};

/// Returns false to stop the reading.
using VisitJsonRecord = std::function<bool(const JsonRecord&)>;

/// The values may stand one on each line, or be indented over many as `jq .` leaves them. An array stands for its
/// items. Only one value is in memory at a time.
void visit_json_records(const std::filesystem::path& file, const VisitJsonRecord& visit);

/// The same for the rest of the file `name`, from the line that `lines` gave last.
void visit_json_records(LineReader& lines, LineReader::Line first, const std::string& name,
                        const VisitJsonRecord& visit);

}  // namespace samestep
