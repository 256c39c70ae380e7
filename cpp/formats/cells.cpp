#include "formats/cells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <tuple>

#include "base/call.hpp"
#include "base/error.hpp"
#include "formats/delimited.hpp"
#include "formats/number.hpp"

namespace swarmfit {
namespace {

constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

CellKind kind_of(const WrittenNumber& number) {
  if (number.mark) return number.mark == '.' ? kWithPoint : kWithComma;
  return number.has_exponent ? kScaled : kWhole;
}

// Whether what follows a number is more of its digits, or a unit of a few characters.
bool ends_a_numeral(std::string_view rest) {
  while (!rest.empty()) {
    if (rest.starts_with(kNoBreakSpace)) {
      rest.remove_prefix(kNoBreakSpace.size());
    } else if (rest.size() > 3 && rest[0] == ' ' &&
               std::ranges::all_of(rest.substr(1, 3), is_digit)) {
      rest.remove_prefix(4);
    } else if (is_digit(rest[0]) || rest[0] == '.' || rest[0] == ',') {
      rest.remove_prefix(1);
    } else {
      break;
    }
  }
  const auto starts_a_character = [](char c) { return (c & 0xC0) != 0x80; };
  const auto length = std::ranges::count_if(rest, starts_a_character);
  if (rest.starts_with(' ') || rest.starts_with('%')) {
    const char first = trimmed(rest)[0];
    return length <= 4 && !is_digit(first) && !is_sign(first);
  }
  return length <= 3 && std::ranges::all_of(rest, is_letter);
}

Index count_lines(std::string_view text) {
  // A narrow sum lets the compiler count more characters at once than std::count does.
  std::uint32_t ends = 0;
  for (const char c : text) ends += c == '\n';
  return ends + Index{1};
}

// Ends row `i` after `count` cells. The others start at `end`, the end of the text.
void pad_row(Cells& cells, Index i, Index count, std::size_t end) {
  for (Index j = count; j < cells.kinds.cols; ++j) {
    cells.numbers[i][j] = kNoNumber;
    cells.kinds[i][j] = kAbsent;
    cells.starts[i][j] = static_cast<std::uint32_t>(end);
  }
}

// Makes room for `needed` cells a row, and keeps the first `rows` rows.
void widen(Cells& cells, Index rows, Index needed, std::string_view text) {
  const Index height = cells.kinds.rows, before = cells.kinds.cols;
  // Growing by a share bounds the copying if each row is wider than the last.
  const Index width = std::max(needed, before + before / 8);
  require(static_cast<double>(height) * width <= 4.0 * text.size() + (1 << 22),
          "the rows do not form a table: one has ", needed, " cells, and most have far fewer");
  const auto grow = [&]<class T>(Array<T>& array) {
    Array<T> wider(height, width);
    for (Index i = 0; i < rows; ++i) std::copy_n(array[i], before, wider[i]);
    array = std::move(wider);
  };
  grow(cells.numbers);
  grow(cells.kinds);
  grow(cells.starts);
  for (Index i = 0; i < rows; ++i) pad_row(cells, i, before, text.size());
}

// Fills row `i` from the text at `start`, and returns its end and how many cells it has. Of a row
// that is too wide for `cells`, only the count is right.
std::pair<std::size_t, Index> read_row(std::string_view text, char separator, std::size_t start,
                                       Cells& cells, Index i) {
  const Delimited delimited(text, separator);
  const char other_mark = separator == ',' ? '.' : ',';
  const bool cuts_numbers =
      is_digit(separator) || is_sign(separator) || separator == '.' || is_e(separator);
  double* const numbers = cells.numbers[i];
  std::uint8_t* const kinds = cells.kinds[i];
  std::uint32_t* const starts = cells.starts[i];
  const Index width = cells.kinds.cols;
  std::size_t at = delimited.after_padding(start);
  for (Index j = 0; j < width; ++j) {
    starts[j] = static_cast<std::uint32_t>(at);
    // Most cells are bare numbers, whose end is found by reading them.
    const WrittenNumber number = leading_number(text.data() + at, other_mark);
    if (number.end && (*number.end == separator || *number.end == '\n') &&
        std::isfinite(number.value) && !cuts_numbers) {
      numbers[j] = number.value;
      kinds[j] = kind_of(number);
      at = number.end - text.data();
    } else {
      const Cell cell = delimited.cell_at(at);
      std::tie(numbers[j], kinds[j]) = read_cell(cell.content);
      at = cell.end;
    }
    if (!delimited.next_cell(at)) return {at, j + 1};
  }
  return {at, width + delimited.cells_from(at)};
}

std::string unescaped(std::string_view quoted) {
  std::string text;
  for (std::size_t at = 0; at < quoted.size(); at += 1 + (quoted[at] == '"')) text += quoted[at];
  return text;
}

}  // namespace

std::pair<double, CellKind> read_cell(std::string_view content) {
  content = trimmed(content);
  if (content.empty()) return {kNoNumber, kEmpty};
  if (!content.starts_with(kMinusSign) && !is_digit(content[0]) &&
      std::string_view("+-.,").find(content[0]) == kNowhere) {
    return {kNoNumber, kWord};
  }
  // In a copy, the number cannot run on into the next cell.
  const std::string own = with_plain_minus(content);
  const WrittenNumber number = leading_number(own.c_str(), ',');
  if (!number.end) return {kNoNumber, kWord};
  const std::string_view rest(number.end, own.data() + own.size() - number.end);
  if (!rest.empty()) return {kNoNumber, ends_a_numeral(rest) ? kNumeral : kWord};
  if (std::isinf(number.value)) return {kNoNumber, kNumeral};
  return {number.value, kind_of(number)};
}

Cells split_cells(std::string_view text, char separator) {
  require(text.size() < std::numeric_limits<std::uint32_t>::max(),
          "it holds more than 4 GiB of text; split it, or save it as an .npz archive");
  const Index height = count_lines(text);
  Cells cells{{height, 1}, {height, 1}, {height, 1}, {}};
  cells.rows.reserve(height);

  std::size_t next_checkpoint = 0;
  for (std::size_t at = 0, row = 1; at < text.size(); ++at, ++row) {
    if (text[at] == '\n') continue;
    if (at > next_checkpoint) {
      checkpoint();
      next_checkpoint = at + (1 << 20);
    }
    const Index i = std::ssize(cells.rows);
    auto [end, count] = read_row(text, separator, at, cells, i);
    if (count > cells.kinds.cols) {
      widen(cells, i, count, text);
      end = read_row(text, separator, at, cells, i).first;
    }
    at = end;
    const std::uint8_t* const kinds = cells.kinds[i];
    if (std::all_of(kinds, kinds + count, [](std::uint8_t kind) { return kind == kEmpty; }))
      continue;
    pad_row(cells, i, count, text.size());
    cells.rows.push_back(static_cast<std::int64_t>(row));
  }
  cells.numbers.rows = cells.kinds.rows = cells.starts.rows = std::ssize(cells.rows);
  return cells;
}

std::vector<int> column_kinds(View<const std::uint8_t> kinds) {
  std::vector<std::uint8_t> all(kinds.cols);
  for (Index i = 0; i < kinds.rows; ++i) {
    std::transform(all.begin(), all.end(), kinds[i], all.begin(), std::bit_or{});
  }
  return {all.begin(), all.end()};
}

CellTexts cell_texts(std::string_view text, char separator, std::span<const std::uint32_t> starts) {
  const Delimited delimited(text, separator);
  CellTexts texts;
  texts.codes.reserve(starts.size());
  // Open addressing: std::unordered_map would take longer over a column of ids than the whole read.
  constexpr std::uint32_t kFree = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> codes(std::bit_ceil(2 * starts.size()), kFree);
  std::vector<std::string_view> known;
  for (const std::uint32_t start : starts) {
    require(start <= text.size(), "a cell starts at ", start, ", past the end of the text");
    const Cell cell = delimited.cell_at(start);
    const std::size_t mask = codes.size() - 1;
    std::size_t slot = std::hash<std::string_view>{}(cell.content) & mask;
    while (codes[slot] != kFree && known[codes[slot]] != cell.content) slot = (slot + 1) & mask;
    if (codes[slot] == kFree) {
      codes[slot] = static_cast<std::uint32_t>(known.size());
      known.push_back(cell.content);
      texts.distinct.push_back(cell.is_quoted ? unescaped(cell.content)
                                              : std::string(cell.content));
    }
    texts.codes.push_back(codes[slot]);
  }
  return texts;
}

}  // namespace swarmfit
