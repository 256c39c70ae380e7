#include "bindings/common.hpp"
#include "formats/cells.hpp"
#include "formats/jcamp.hpp"
#include "formats/layout.hpp"

namespace swarmfit::bindings {
namespace {

py::tuple decode(std::string_view text, std::size_t first_line, std::size_t most_points) {
  const JcampTable table = decode_jcamp(text, first_line, most_points);
  return py::make_tuple(copy_to_numpy(table.y), copy_to_numpy(table.line_x),
                        copy_to_numpy(table.line_position));
}

// Python keeps a NUL after the contents of bytes.
py::tuple split(const py::bytes& bytes, char separator) {
  const std::string_view text = bytes;
  Cells cells = run_native(1, [&] { return split_cells(text, separator); });
  return py::make_tuple(to_numpy(std::move(cells.numbers)), to_numpy(std::move(cells.kinds)),
                        to_numpy(std::move(cells.starts)), copy_to_numpy(cells.rows));
}

py::tuple texts(const py::bytes& text, char separator, const Input<std::uint32_t>& starts) {
  const CellTexts found = cell_texts(text, separator, span_of(starts, "starts"));
  return py::make_tuple(found.distinct, copy_to_numpy(found.codes));
}

}  // namespace

void register_formats(py::module_ module) {
  module.def("decode_jcamp", decode, "text"_a, "first_line"_a, "most_points"_a);
  module.def(
      "read_cell", [](std::string_view cell) -> std::pair<double, int> { return read_cell(cell); },
      "cell"_a);
  module.attr("NUMBER") = kNumber;
  module.def("split_cells", split, "text"_a, "separator"_a);
  module.def(
      "column_kinds",
      [](const Input<std::uint8_t>& kinds) { return column_kinds(view_of(kinds, "kinds")); },
      "kinds"_a);
  module.def("separator_of", [](const py::bytes& text) { return separator_of(text); }, "text"_a);
  module.def(
      "usual_numbers",
      [](const Input<std::uint8_t>& kinds) { return usual_numbers(view_of(kinds, "kinds")); },
      "kinds"_a);
  module.def("bare_numbers", bare_numbers, "line"_a);
  module.attr("JUDGED_ROWS") = kJudgedRows;
  module.attr("JUDGED_CELLS") = kJudgedCells;
  module.def("cell_texts", texts, "text"_a, "separator"_a, "starts"_a);
  for (const auto& [name, kind] : {std::pair{"ABSENT", kAbsent},
                                   {"EMPTY", kEmpty},
                                   {"WORD", kWord},
                                   {"NUMERAL", kNumeral},
                                   {"WHOLE", kWhole},
                                   {"SCALED", kScaled},
                                   {"WITH_POINT", kWithPoint},
                                   {"WITH_COMMA", kWithComma}}) {
    module.attr(name) = static_cast<int>(kind);
  }
}

}  // namespace swarmfit::bindings
