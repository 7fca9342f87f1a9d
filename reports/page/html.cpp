#include "reports/page/html.hpp"

#include "reports/text.hpp"

namespace samestep::reports {

Html::Html(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) {
    markup_ = escaped(text);
    return;
  }
  const auto character_at = [&](std::size_t at) {
    while (at > 0 && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) --at;
    return at;
  };
  const std::size_t head = character_at(most_bytes / 4);
  const std::size_t tail = std::max(character_at(text.size() - (most_bytes * 3 / 4)), text.size() - most_bytes);
  markup_ = escaped(text.substr(0, head)) + " <i>[" + counted(tail - head, "byte") + " left out]</i> " +
            escaped(text.substr(tail));
}

Html Html::trusted(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

Html element(std::string_view tag, const Html& content, std::initializer_list<Attribute> attributes) {
  const std::size_t dot = tag.find('.');
  const std::string name(tag.substr(0, dot));
  std::string markup = "<" + name;
  if (dot != std::string_view::npos) markup += " class=\"" + std::string(tag.substr(dot + 1)) + "\"";
  for (const auto& [key, value] : attributes) markup += " " + std::string(key) + "=\"" + escaped(value) + "\"";
  return Html::trusted(markup + ">" + content.markup() + "</" + name + (name == "tr" ? ">\n" : ">"));
}

Html heading_row(std::initializer_list<std::string_view> titles) {
  Html cells;
  for (const std::string_view title : titles) {
    cells += title.starts_with('#') ? element("th.number", title.substr(1)) : element("th", title);
  }
  return element("tr", cells);
}

Html fact(std::string_view term, const Html& definition) {
  return definition.empty() ? Html() : element("dt", term) + element("dd", definition);
}

}  // namespace samestep::reports
