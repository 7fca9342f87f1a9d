/// The recorded cases of the op "trace", which hold the inner calls of another case.
#pragma once

#include <map>

#include "harness/cases/case.hpp"
#include "harness/cases/case_files.hpp"
#include "harness/schema/diff.hpp"
#include "harness/trace.hpp"

namespace samestep {

inline constexpr std::string_view kTraceOp = "trace";

struct RecordedTrace {
  std::string place;
  std::string id;
  std::string case_id;
  std::filesystem::path file;
  Trace calls;
};

[[nodiscard]] RecordedTrace read_recorded_trace(const CaseText& text, const std::filesystem::path& file);

/// The cases that `traces` name, by id, from `files` or else from the files beside a trace's own. Throws if one is
/// nowhere.
[[nodiscard]] std::map<std::string, Case> find_traced_cases(const std::vector<RecordedTrace>& traces,
                                                            const std::vector<CaseFile>& files, CaseCodec& codec);

/// The first call in which two traces part, as "calls[N]".
[[nodiscard]] std::optional<Difference> first_different_call(const Trace& a, const Trace& b);

}  // namespace samestep
