#include "fuzz/outside.hpp"

#include <algorithm>

#include "fuzz/target.hpp"
#include "platform/process.hpp"
#include "platform/shared_library.hpp"

namespace samestep {
namespace {

fuzz::Transcript* living_transcript = nullptr;

}  // namespace

fuzz::Transcript::Transcript(std::string_view text) {
  for (std::size_t start = 0; start < text.size(); start += pieces.back().size() + kBreak.size()) {
    pieces.push_back(text.substr(start, text.find(kBreak, start) - start));
  }
  living_transcript = this;
}

fuzz::Transcript::~Transcript() { living_transcript = nullptr; }

struct Process::State {
  std::size_t next_of_set_up = 0;
  bool has_ended = false;
};

Process::Process(const std::filesystem::path& program, const std::vector<std::string>& /*arguments*/)
    : state_(std::make_unique<State>()) {
  if (living_transcript == nullptr) fuzz::found("a file caused a command to run: " + program.string());
}

Process Process::shell(const std::string& command, const std::filesystem::path& /*folder*/) { return {command, {}}; }

Process::Process(Process&&) noexcept = default;
Process& Process::operator=(Process&&) noexcept = default;
Process::~Process() = default;

Process::Traffic Process::exchange(std::string_view input, double seconds) {
  if (seconds == 0 || state_->has_ended) return {};
  const bool is_setting_up = state_->next_of_set_up < fuzz::Transcript::kSetUpPieces;
  const std::size_t index = is_setting_up ? state_->next_of_set_up++ : living_transcript->next++;
  state_->has_ended = index >= living_transcript->pieces.size();
  if (state_->has_ended) return {};
  const std::string_view piece = living_transcript->pieces[index];
  return piece.starts_with('!') ? Traffic{input.size(), {}, piece} : Traffic{input.size(), piece, {}};
}

void Process::close_input() { state_->has_ended = true; }

std::optional<Process::Ending> Process::ending() {
  return state_->has_ended ? std::optional(Ending{false, "exit status 0"}) : std::nullopt;
}

std::filesystem::path own_program() { return "samestep"; }

void* function_in_library(const std::filesystem::path& file, const char* /*name*/) {
  fuzz::found("a file caused a library to load: " + file.string());
}

}  // namespace samestep
