/// The candidate's end of the pipe protocol, which docs/protocol.md describes.
#pragma once

#include <cstdio>
#include <functional>
#include <optional>
#include <string>

#include "harness/candidates/port.hpp"

namespace samestep {

/// Replies to each line of `in` until it ends, with `implementation`'s answers. `default_world` is called if a case
/// comes before any `load`. Gives the number of lines that got an error for a reply.
std::uint64_t serve(const std::shared_ptr<const Implementation>& implementation,
                    const std::function<OpenWorld()>& default_world, std::FILE* in, std::FILE* out);

/// What samestep says in a handshake on behalf of an implementation.
[[nodiscard]] Hello hello_of(const Implementation& implementation);

/// The next line, with its ending; none at the end of the stream. It reads no further, so it never waits for more.
[[nodiscard]] std::optional<std::string> read_line(std::FILE* in);

/// Writes and flushes. False if nobody reads on.
[[nodiscard]] bool write_now(std::FILE* out, std::string_view bytes);

}  // namespace samestep
