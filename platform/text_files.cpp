#include <algorithm>

#include "platform/files.hpp"
#include "platform/stream.hpp"

namespace samestep {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

std::string in_mebibytes(std::size_t bytes) { return std::to_string(bytes >> 20U) + " MiB"; }

void append_utf8(std::string& text, std::uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const unsigned followers = code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3);
  text += static_cast<char>((0xFF80U >> followers) | (code >> (6 * followers)));
  for (unsigned i = followers; i-- > 0;) text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

/// A file's text as UTF-8, a piece at a time. It never seeks, so the file may be a pipe.
class Decoder {
 public:
  explicit Decoder(const std::filesystem::path& file) : file_(file), stream_(platform::open_for_reading(file)) {}

  /// Adds the next piece to `text`. False at the end of the file.
  bool append_to(std::string& text) {
    constexpr std::size_t kPieceBytes = 1U << 16U;
    piece_.resize(kPieceBytes);
    piece_.resize(std::fread(piece_.data(), 1, kPieceBytes, stream_.get()));
    if (std::ferror(stream_.get()) != 0) throw platform::file_error(file_, "read");
    if (piece_.empty() && high_surrogate_ != 0) throw damaged();
    std::string_view bytes = piece_;
    if (encoding_ == Encoding::unknown) bytes.remove_prefix(detect_encoding(bytes));
    if (encoding_ == Encoding::utf8) {
      text += bytes;
    } else {
      append_utf16(bytes, text);
    }
    return !piece_.empty();
  }

  [[nodiscard]] std::string name() const { return to_utf8(file_); }

 private:
  enum class Encoding { unknown, utf8, utf16_little, utf16_big };

  /// Gives the length of the byte order mark. Without one, UTF-16 shows by the zero half of its first character.
  std::size_t detect_encoding(std::string_view start) {
    using namespace std::string_view_literals;
    if (start.starts_with("\xFF\xFE\0\0"sv) || start.starts_with("\0\0\xFE\xFF"sv)) {
      throw Error(name() + ": is UTF-32 text; save it as UTF-8 or UTF-16");
    }
    encoding_ = Encoding::utf8;
    if (start.starts_with(kUtf8Mark)) return kUtf8Mark.size();
    if (start.size() < 2) return 0;
    const bool marked = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
    if (marked || (start[0] == 0) != (start[1] == 0)) {
      encoding_ = start[0] == 0 || (marked && start[0] == '\xFE') ? Encoding::utf16_big : Encoding::utf16_little;
    }
    return marked ? 2 : 0;
  }

  void append_utf16(std::string_view bytes, std::string& text) {
    if (bytes.size() % 2 != 0) throw damaged();
    const std::size_t high = encoding_ == Encoding::utf16_big ? 0 : 1;
    for (std::size_t i = 0; i < bytes.size(); i += 2) {
      const std::uint32_t unit =
          (256U * static_cast<std::uint8_t>(bytes[i + high])) + static_cast<std::uint8_t>(bytes[i + 1 - high]);
      const bool is_low_surrogate = (unit & 0xFC00U) == 0xDC00;
      if (is_low_surrogate != (high_surrogate_ != 0)) throw damaged();
      if (is_low_surrogate) {
        append_utf8(text, 0x10000 + ((high_surrogate_ & 0x3FFU) << 10U) + (unit & 0x3FFU));
        high_surrogate_ = 0;
      } else if ((unit & 0xFC00U) == 0xD800) {
        high_surrogate_ = unit;
      } else {
        append_utf8(text, unit);
      }
    }
  }

  [[nodiscard]] Error damaged() const { return Error(name() + ": starts as UTF-16 text, but is cut off or not text"); }

  std::filesystem::path file_;
  platform::Stream stream_;
  std::string piece_;
  Encoding encoding_ = Encoding::unknown;
  std::uint32_t high_surrogate_ = 0;
};

}  // namespace

std::string read_text_file(const std::filesystem::path& file) {
  Decoder decoder(file);
  const auto check_size = [&](std::uintmax_t size) {
    if (size <= kMaxTextFileBytes) return;
    throw Error(decoder.name() + ": is larger than the limit of " + in_mebibytes(kMaxTextFileBytes));
  };
  std::string text;
  std::error_code has_no_size;
  if (const std::uintmax_t size = std::filesystem::file_size(file, has_no_size); !has_no_size) {
    check_size(size);
    text.reserve(static_cast<std::size_t>(size));
  }
  while (decoder.append_to(text)) check_size(text.size());
  return text;
}

struct LineReader::State {
  Decoder decoder;
  std::string text;
  std::size_t start = 0;  ///< Of the next line, in `text`.
  std::size_t number = 0;
  bool follows_return = false;  ///< The last line ended in a CR, so an LF may yet belong to it.

  [[nodiscard]] std::size_t end_of_line(std::size_t from) const {
    const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
    const auto end = std::find_if(text.begin() + static_cast<std::ptrdiff_t>(from), text.end(), ends_line);
    return end == text.end() ? std::string::npos : static_cast<std::size_t>(end - text.begin());
  }

  std::optional<std::string_view> next_line() {
    std::size_t end = end_of_line(start);
    while (end == std::string::npos) {
      text.erase(0, start);
      start = 0;
      const std::size_t searched = text.size();
      if (!decoder.append_to(text)) {
        if (text.empty()) return std::nullopt;
        text += '\n';
      }
      end = end_of_line(searched);
      if (std::min(end, text.size()) > kMaxLineBytes) {
        throw Error(decoder.name() + ":" + std::to_string(number + 1) + ": the line is longer than the limit of " +
                    in_mebibytes(kMaxLineBytes));
      }
    }
    const std::string_view line = std::string_view(text).substr(start, end - start);
    start = end + 1;
    if (!follows_return || !line.empty() || text[end] == '\r') ++number;
    follows_return = text[end] == '\r';
    return line;
  }
};

LineReader::LineReader(const std::filesystem::path& file) : state_(std::make_unique<State>(State{Decoder(file)})) {}
LineReader::LineReader(LineReader&&) noexcept = default;
LineReader& LineReader::operator=(LineReader&&) noexcept = default;
LineReader::~LineReader() = default;

std::optional<LineReader::Line> LineReader::next() {
  while (std::optional<std::string_view> line = state_->next_line()) {
    // Joining files leaves their marks in the middle.
    if (line->starts_with(kUtf8Mark)) line->remove_prefix(kUtf8Mark.size());
    if (line->find_first_not_of(" \t") != std::string_view::npos) return Line{*line, state_->number};
  }
  return std::nullopt;
}

}  // namespace samestep
