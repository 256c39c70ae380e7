#include "formats/layout.hpp"

#include <algorithm>
#include <array>
#include <bitset>

#include "formats/cells.hpp"
#include "formats/delimited.hpp"
#include "formats/number.hpp"

namespace swarmfit {
namespace {

// In order of preference: beside another mark, a comma marks decimals and a space pads.
constexpr std::string_view kMarks = ";\t|, ";
constexpr int kNumeric = kNumber | kNumeral;
constexpr std::size_t kLongestLine = 1024;

struct Cut {
  int numbers = 0, words = 0, decimal_commas = 0;
};

Cut cut(const std::string& line, char mark) {
  constexpr int kEnoughCells = 32;
  const Delimited delimited(line, mark);
  Cut cut;
  std::size_t at = delimited.after_padding(0);
  do {
    const Cell cell = delimited.cell_at(at);
    // As in ``1, 2``, where the comma marks no decimals.
    const int kind = cell.content.ends_with(',') ? kWord : read_cell(cell.content).second;
    cut.numbers += (kind & kNumeric) != 0;
    cut.words += kind == kWord && !cell.is_quoted;
    cut.decimal_commas += kind == kWithComma;
    at = cell.end;
  } while (cut.numbers < kEnoughCells && delimited.next_cell(at));
  return cut;
}

// Bit i stands for kMarks[i].
unsigned marks_outside_quotes(std::string_view line) {
  unsigned found = 0;
  bool is_quoted = false;
  for (const char c : line) {
    is_quoted ^= c == '"';
    for (std::size_t i = 0; i < kMarks.size(); ++i) found |= (c == kMarks[i] && !is_quoted) << i;
  }
  return found;
}

struct Vote {
  std::size_t mark;
  double weight;
};

Vote vote_of(const std::string& line) {
  const unsigned marks = marks_outside_quotes(line);
  std::size_t best = kNowhere;
  double most = 0;
  for (std::size_t i = 0; i < kMarks.size(); ++i) {
    if (!(marks >> i & 1)) continue;
    const auto [numbers, words, decimal_commas] = cut(line, kMarks[i]);
    // Spaces also part the words of one cell, as in ``lot 1 of 2,5``.
    const int doubts = decimal_commas > 1 && best == kMarks.find(',') ? 0 : words;
    const double count = kMarks[i] == ' ' ? numbers - doubts + (numbers > 1) / 2.0 : numbers;
    if (best == kNowhere || count > most || !words) best = i, most = count;
    if (!words) break;
  }
  // In a single column any mark will do, except those that stand inside cells.
  if (best == kNowhere) return {0, read_cell(line).second & kNumber ? 1.0 : 0.0};
  const double count = std::clamp(most, 0.0, 4.0);
  return {best, 1 + 4 * count * count};
}

}  // namespace

char separator_of(std::string_view text) {
  constexpr double kDecisive = 2000;
  std::array<double, kMarks.size()> votes{};
  for (Index row = 0; row < kJudgedRows && !text.empty();) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    const std::string_view line = text.substr(0, std::min(end, kLongestLine));
    text.remove_prefix(std::min(end + 1, text.size()));
    const std::size_t first = line.find_first_not_of(' ');
    if (line.find_first_not_of(kMarks) == kNowhere) continue;
    const auto [mark, weight] =
        vote_of(std::string(line.substr(first, line.find_last_not_of(' ') + 1 - first)));
    if ((votes[mark] += weight) > kDecisive) break;
    ++row;
  }
  return kMarks[std::ranges::max_element(votes) - votes.begin()];
}

std::vector<std::string> bare_numbers(const std::string& line) {
  const Delimited delimited(line, separator_of(line));
  std::vector<std::string> numbers;
  // A loop that prints each value and a separator leaves an empty cell at the end.
  bool has_gap = false;
  std::size_t at = delimited.after_padding(0);
  do {
    const Cell cell = delimited.cell_at(at);
    at = cell.end;
    if (cell.content.empty()) {
      has_gap = true;
    } else if (has_gap || !(read_cell(cell.content).second & kNumber)) {
      return {};
    } else {
      std::ranges::replace(numbers.emplace_back(with_plain_minus(cell.content)), ',', '.');
    }
  } while (delimited.next_cell(at));
  return numbers;
}

std::vector<Index> usual_numbers(View<const std::uint8_t> kinds) {
  using Shape = std::bitset<kJudgedCells>;
  const Index width = std::min(kinds.cols, kJudgedCells);
  Shape usual, last;
  std::size_t length = 0, heaviest = 0;
  for (Index i = 0; i < std::min(kinds.rows, kJudgedRows); ++i) {
    Shape shape;
    for (Index j = 0; j < width; ++j) shape[j] = kinds[i][j] & kNumeric;
    length = shape == last ? length + 1 : 1;
    last = shape;
    const std::size_t weight = length * shape.count() * shape.count();
    if (weight >= heaviest) usual = shape, heaviest = weight;
  }
  std::vector<Index> columns;
  for (Index j = 0; j < width; ++j) {
    if (usual[j]) columns.push_back(j);
  }
  return columns;
}

}  // namespace swarmfit
