// Where the cells of delimited text start and end. `cells.hpp` describes the text.
#pragma once

#include <string_view>

#include "base/matrix.hpp"

namespace swarmfit {

inline constexpr std::size_t kNowhere = std::string_view::npos;
inline constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
// With the no-break, narrow, thin and ideographic spaces.
inline constexpr std::string_view kSpaces[] = {
    " ", "\t", "\n", kNoBreakSpace, "\xE2\x80\xAF", "\xE2\x80\x89", "\xE3\x80\x80"};

inline std::string_view without_spaces(std::string_view cell) {
  for (std::size_t before = kNowhere; cell.size() != before;) {
    before = cell.size();
    for (const std::string_view space : kSpaces) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return cell;
}

inline std::string_view trimmed(std::string_view cell) {
  const auto is_visible = [](char c) { return c > ' ' && c < '\x7F'; };
  const bool is_bare = cell.empty() || (is_visible(cell.front()) && is_visible(cell.back()));
  return is_bare ? cell : without_spaces(cell);
}

// Any character outside ASCII counts as one.
inline bool is_letter(char c) { return (c & 0x80) || ((c | 32) >= 'a' && (c | 32) <= 'z'); }

struct Cell {
  std::string_view content;
  bool is_quoted;
  std::size_t end;  // at the separator or the end of the line
};

class Delimited {
 public:
  Delimited(std::string_view text, char separator) : text_(text), separator_(separator) {}

  bool ends_row(std::size_t at) const { return at == text_.size() || text_[at] == '\n'; }
  bool ends_cell(std::size_t at) const {
    return ends_row(at) || text_[at] == separator_ || (separator_ == ' ' && text_[at] == '\t');
  }

  std::size_t after_padding(std::size_t at) const {
    while (peek(at) == ' ' || (peek(at) == '\t' && separator_ != '\t')) ++at;
    return at;
  }

  // Moves `at` from the end of a cell to the start of the next, if its row has another.
  bool next_cell(std::size_t& at) const {
    if (ends_row(at)) return false;
    at = after_padding(at + 1);
    return separator_ != ' ' || !ends_row(at);
  }

  Cell cell_at(std::size_t start) const {
    if (peek(start) == '"') {
      std::size_t quote = text_.find('"', start + 1);
      while (quote != kNowhere && peek(quote + 1) == '"') quote = text_.find('"', quote + 2);
      if (quote != kNowhere) {
        const std::size_t end = separator_ == ' ' ? quote + 1 : after_padding(quote + 1);
        if (ends_cell(end)) return {trimmed(text_.substr(start + 1, quote - start - 1)), true, end};
      }
    }
    std::size_t end = start;
    while (!ends_cell(end)) ++end;
    if (separator_ == ' ' && is_letter(peek(start))) end = after_unit(end);
    const std::string_view content = trimmed(text_.substr(start, end - start));
    return {content == ";" ? "" : content, false, end};
  }

  // The cells of a row from the one at `at` on.
  Index cells_from(std::size_t at) const {
    Index count = 1;
    while (at = cell_at(at).end, next_cell(at)) ++count;
    return count;
  }

 private:
  // Between spaces, ``Time (ms)`` is still one cell.
  std::size_t after_unit(std::size_t end) const {
    if (peek(end) != ' ' || (peek(end + 1) != '(' && peek(end + 1) != '[')) return end;
    for (++end; !ends_cell(end);) ++end;
    return end;
  }

  char peek(std::size_t at) const { return text_.data()[at]; }

  std::string_view text_;
  char separator_;
};

}  // namespace swarmfit
