#include "bindings/common.hpp"
#include "formats/jcamp.hpp"

namespace swarmfit::bindings {
namespace {

py::tuple decode(std::string_view text, std::size_t first_line, std::size_t most_points) {
  const auto array = [](const std::vector<double>& values) {
    return py::array_t<double>(static_cast<py::ssize_t>(values.size()), values.data());
  };
  const JcampTable table = decode_jcamp(text, first_line, most_points);
  return py::make_tuple(array(table.y), array(table.line_x), array(table.line_position));
}

}  // namespace

void register_formats(py::module_ module) {
  module.def("decode_jcamp", decode, "text"_a, "first_line"_a, "most_points"_a);
}

}  // namespace swarmfit::bindings
