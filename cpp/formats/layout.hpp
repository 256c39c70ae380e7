// The shape of the table in a text, judged from its top, where titles and settings may stand too.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/matrix.hpp"

namespace swarmfit {

inline constexpr Index kJudgedRows = 500, kJudgedCells = 200;

// Each line votes for the mark that cuts it into the most numbers, and the more so the more it has.
char separator_of(std::string_view text);

// The cells of a line that holds nothing but numbers, with a point and a plain minus; else none.
std::vector<std::string> bare_numbers(const std::string& line);

// The columns with numbers in the heaviest run of like rows.
std::vector<Index> usual_numbers(View<const std::uint8_t> kinds);

}  // namespace swarmfit
