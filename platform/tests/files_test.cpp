#include "platform/files.hpp"

#include <doctest/doctest.h>

#include "platform/mapped_file.hpp"
#include "testing/support.hpp"

namespace samestep {
namespace {

namespace fs = std::filesystem;
using testing::fails_with;
using testing::ScratchFolder;

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    const auto high = static_cast<char>(unit >> 8U);
    const auto low = static_cast<char>(unit);
    bytes += {big_endian ? high : low, big_endian ? low : high};
  }
  return bytes;
}

std::string numbered_lines(const fs::path& file) {
  std::string all;
  LineReader reader(file);
  while (const auto line = reader.next()) all += std::to_string(line->number) + "=" + std::string(line->text) + ";";
  return all;
}

auto files_in(const ScratchFolder& folder) { return std::distance(fs::directory_iterator(folder.path()), {}); }

TEST_CASE("every encoding gives the same text and lines") {
  const ScratchFolder folder;
  const std::string plain = "a\xC3\xA9\r\n\r\n \t\n\xE2\x82\xAC\xF0\x9F\x8C\xB2";
  const std::u16string wide = u"a\u00E9\r\n\r\n \t\n\u20AC\U0001F332";
  for (const std::string& bytes : {plain, "\xEF\xBB\xBF" + plain, utf16(u"\uFEFF" + wide, false),
                                   utf16(u"\uFEFF" + wide, true), utf16(wide, false), utf16(wide, true)}) {
    const fs::path file = folder.write("text", bytes);
    CHECK(read_text_file(file) == plain);
    CHECK(numbered_lines(file) == "1=a\xC3\xA9;4=\xE2\x82\xAC\xF0\x9F\x8C\xB2;");
  }
  CHECK(numbered_lines(folder.write("empty", "")).empty());
}

TEST_CASE("a line may end in LF, CRLF or CR, also at the end of a piece") {
  const ScratchFolder folder;
  CHECK(numbered_lines(folder.write("text", "a\rb\r\rc\r\n\nd\n\re\r")) == "1=a;2=b;4=c;6=d;8=e;");
  const std::string filler(65535, 'x');
  CHECK(numbered_lines(folder.write("text", filler + "\r\nz")) == "1=" + filler + ";2=z;");
}

TEST_CASE("a line and a surrogate pair may straddle the pieces in which a file is read") {
  const ScratchFolder folder;
  const std::size_t filler = 32766;
  const fs::path file = folder.write("text", utf16(u"\uFEFF" + std::u16string(filler, u'x') + u"\U0001F332\nz", false));
  CHECK(numbered_lines(file) == "1=" + std::string(filler, 'x') + "\xF0\x9F\x8C\xB2;2=z;");
}

TEST_CASE("what is not a text file is refused by name") {
  const ScratchFolder folder;
  const auto refused = [](const fs::path& file, std::string_view words) {
    return fails_with(words, [&] { static_cast<void>(read_text_file(file)); });
  };
  CHECK(refused(folder / "absent", "absent: cannot read: No such file"));
  CHECK(refused(folder.path(), "is a folder"));
  CHECK(refused(folder.write("odd", utf16(u"\uFEFFab", false) + "c"), "odd: starts as UTF-16"));
  CHECK(refused(folder.write("half", utf16(u"\uFEFFa\xD83C", true)), "half: starts as UTF-16"));
  CHECK(refused(folder.write("wide", std::string("\xFF\xFE\0\0", 4)), "UTF-32"));

  const fs::path huge = folder.write("huge", "ab");
  fs::resize_file(huge, kMaxTextFileBytes + 1);
  CHECK(refused(huge, "larger than the limit of 256 MiB"));
  CHECK(fails_with("huge:1: the line is longer than the limit", [&] { numbered_lines(huge); }));
}

TEST_CASE("an atomic file replaces the old one only on commit, and leaves no litter") {
  const ScratchFolder folder;
  const std::string name = "caf\xC3\xA9 menu.txt";
  const fs::path file = folder.path() / path_from_utf8(name);
  CHECK(to_utf8(file.filename()) == name);
  write_file_atomically(file, "old");
  for (const bool commit : {false, true}) {
    {
      AtomicFile out(file);
      out.write("??w");
      out.overwrite(0, "ne");
      out.write("er");
      out.finish();
      CHECK(read_text_file(file) == "old");
      if (commit) out.commit();
    }
    CHECK(read_text_file(file) == (commit ? "newer" : "old"));
    CHECK(files_in(folder) == 1);
  }
  CHECK(fails_with("x: cannot write", [&] { write_file_atomically(folder / "absent/x", ""); }));
  CHECK(fails_with("it is a folder", [&] { write_file_atomically(folder.path(), ""); }));
}

TEST_CASE("the null device is written to, and not replaced") {
  const fs::path null = fs::path::preferred_separator == '/' ? "/dev/null" : "NUL";
  write_file_atomically(null, "gone");
  CHECK(read_text_file(null).empty());
}

TEST_CASE("writing through a symbolic link keeps the link") {
  const ScratchFolder folder;
  const fs::path real = folder.write("real", "old");
  std::error_code not_allowed;  // On Windows, it takes a privilege.
  fs::create_symlink("real", folder / "link", not_allowed);
  if (not_allowed || !fs::is_symlink(folder / "link")) return;
  write_file_atomically(folder / "link", "new");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(read_text_file(real) == "new");
}

TEST_CASE("a mapped file shows its bytes") {
  const ScratchFolder folder;
  const MappedFile file(folder.write("three", "abc"));
  REQUIRE(file.bytes().size() == 3);
  CHECK(static_cast<char>(file.bytes()[2]) == 'c');
  CHECK(MappedFile(folder.write("empty", "")).bytes().empty());
  CHECK(fails_with("absent: cannot read", [&] { static_cast<void>(MappedFile(folder / "absent")); }));
}

}  // namespace
}  // namespace samestep
