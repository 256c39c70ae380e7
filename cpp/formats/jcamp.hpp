#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace swarmfit {

// A JCAMP-DX table of the form (X++(Y..Y)), before its factors. NaN stands for "?".
struct JcampTable {
  std::vector<double> y;
  // For each line that adds a point: the X that it starts with, and the position of that X in `y`.
  std::vector<double> line_x, line_position;
};

// Decodes plain (AFFN), packed (PAC) and compressed (SQZ, DIF, DUP) numbers in any mixture, and
// makes the Y checks. `text` has no comments, and its lines end in \n. Errors count lines from
// `first_line`. More than `most_points` are refused before they take memory.
JcampTable decode_jcamp(std::string_view text, std::size_t first_line, std::size_t most_points);

}  // namespace swarmfit
