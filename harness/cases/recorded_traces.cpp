#include "harness/cases/recorded_traces.hpp"

#include <algorithm>
#include <set>

#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> files_beside(const std::vector<RecordedTrace>& traces) {
  std::set<fs::path> folders;
  for (const RecordedTrace& trace : traces)
    folders.insert(trace.file.has_parent_path() ? trace.file.parent_path() : ".");
  std::set<fs::path> files;
  for (const fs::path& folder : folders) {
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::directory_iterator();
         entry.increment(failure)) {
      if (entry->path().extension() == ".jsonl") files.insert(entry->path());
    }
  }
  return files;
}

}  // namespace

RecordedTrace read_recorded_trace(const CaseText& text, const fs::path& file) {
  text.json.allow_only({"id", "op", "tags", "in", "out"});
  text.json["in"].allow_only({"op", "case"});
  text.json["out"].allow_only({"calls"});
  RecordedTrace trace{text.place, id_of(text.json), std::string(text.json["in"]["case"].string()), file};
  for (const Json call : text.json["out"]["calls"].items()) {
    std::optional<TraceLine> line = parse_trace_line(call.string());
    if (!line) call.fail(R"(expected a call as "depth name subject result cell x y z")");
    trace.calls.push_back(std::move(*line));
  }
  return trace;
}

std::map<std::string, Case> find_traced_cases(const std::vector<RecordedTrace>& traces,
                                              const std::vector<CaseFile>& files, CaseCodec& codec) {
  std::set<std::string> wanted;
  for (const RecordedTrace& trace : traces) wanted.insert(trace.case_id);
  std::map<std::string, Case> found;
  const auto search = [&](const CaseFile& file) {
    if (wanted.empty()) return;
    visit_cases(file, [&](const CaseText& text) {
      const std::string id = id_of(text.json);
      if (wanted.erase(id) != 0) found.emplace(id, codec.read(text.json));
      return !wanted.empty();
    });
  };
  for (const CaseFile& file : files) search(file);
  std::string trouble;
  for (const fs::path& file : files_beside(traces)) {
    try {
      search({file});
    } catch (const Error& error) {
      // Nobody named this file, so its faults matter only if a case stays missing.
      trouble = formatted(" ({})", error.what());
    }
  }
  for (const RecordedTrace& trace : traces) {
    if (found.contains(trace.case_id)) continue;
    throw Error(formatted("{}: it traces the case {}, which is neither in the given files nor in those beside it{}",
                          trace.place, in_quotes(trace.case_id), trouble));
  }
  return found;
}

std::optional<Difference> first_different_call(const Trace& a, const Trace& b) {
  const auto [in_a, in_b] = std::mismatch(a.begin(), a.end(), b.begin(), b.end(), same_call);
  if (in_a == a.end() && in_b == b.end()) return std::nullopt;
  return Difference{formatted("calls[{}]", in_a - a.begin()), in_a == a.end() ? "none" : to_text(*in_a),
                    in_b == b.end() ? "none" : to_text(*in_b)};
}

}  // namespace samestep
