// Delimited text as a grid of cells. The text is UTF-8, its lines end in \n, and a NUL follows it.
//
// Cells may be padded, and quoted as in RFC 4180. A quote that no other closes is plain text. With
// a space as the separator, any run of spaces and tabs is one.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/matrix.hpp"

namespace swarmfit {

// Bits, so that one byte can tell all that a column holds.
enum CellKind : std::uint8_t {
  kAbsent = 1,  // its row ends before it
  kEmpty = 2,   // also a lone semicolon, with which some loggers end their rows
  kWord = 4,
  kNumeral = 8,  // like a number, but with a short unit, several marks or too large an exponent
  kWhole = 16,
  kScaled = 32,  // with an exponent and no decimal mark
  kWithPoint = 64,
  kWithComma = 128,
};

inline constexpr int kNumber = kWhole | kScaled | kWithPoint | kWithComma;

// The value, or NaN, and the kind of one cell's content.
std::pair<double, CellKind> read_cell(std::string_view content);

// Rows whose cells are all empty are left out. The last columns may be absent from every row.
struct Cells {
  Matrix numbers;  // NaN where a cell is none
  Array<std::uint8_t> kinds;
  Array<std::uint32_t> starts;     // of each cell in the text
  std::vector<std::int64_t> rows;  // the number of each, from 1
};

Cells split_cells(std::string_view text, char separator);

// All the kinds that each column has.
std::vector<int> column_kinds(View<const std::uint8_t> kinds);

struct CellTexts {
  // Without quotes and padding, in the order in which they first stand.
  std::vector<std::string> distinct;
  std::vector<std::int64_t> codes;
};

CellTexts cell_texts(std::string_view text, char separator, std::span<const std::uint32_t> starts);

}  // namespace swarmfit
