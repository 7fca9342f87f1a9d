/// Changing an input so that it mostly still parses. Random bytes seldom get past the first check.
#pragma once

#include <string>

#include "world/rng.hpp"

namespace samestep::fuzz {

/// libFuzzer's own mutations.
void mutate_bytes(std::string& input, Rng& rng);

/// For binary files: mostly replaces numbers in place, with extreme ones, near ones, and others from the file.
void mutate_numbers(std::string& input, Rng& rng);

/// For JSON and scripts: does the same to words, and drops, repeats and swaps bracketed parts and lines.
void mutate_text(std::string& input, Rng& rng);

}  // namespace samestep::fuzz
