#pragma once

#include "bindings/common.hpp"
#include "steps/any_rows.hpp"

namespace swarmfit::bindings {

// Views into the arrays of a dict, which stay alive here whatever other threads do to the dict.
struct BorrowedState : State {
  std::vector<py::object> owners;

  explicit BorrowedState(const py::dict& arrays) {
    owners.reserve(arrays.size());
    for (const auto& [key, value] : arrays) {
      const auto name = key.cast<std::string>();
      if (Input<>::check_(value)) {
        keep(name, py::reinterpret_borrow<Input<>>(value));
      } else if (py::array_t<float>::check_(value)) {
        keep(name, value.cast<Input<float>>());
      } else {
        keep(name, value.cast<Input<>>());
      }
    }
  }

  template <class T>
  void keep(const std::string& name, const Input<T>& array) {
    owners.push_back(array);
    set(name, view_of(array, name.c_str()));
  }
};

// The last two axes of x, which is replaced by a float64 copy if the core cannot read it as it is.
AnyRows any_rows(py::array& x, int dimensions = 2);

py::dict to_dict(State state);

Setting to_setting(const std::string& name, py::handle value);
Settings to_settings(const py::dict& values);

// Class numbers, numeric targets, weights and group numbers; any may be empty.
using TargetArrays = std::tuple<Input<Index>, Input<>, Input<>, Input<Index>>;
// Refuses an array that is neither empty nor of one value a row.
template <class T>
std::vector<T> per_row(const Input<T>& array, Index rows, const char* name) {
  const auto values = span_of(array, name);
  require(values.empty() || std::ssize(values) == rows, name, " has ", values.size(),
          " values, but X has ", rows, " rows");
  return {values.begin(), values.end()};
}

Targets to_targets(const TargetArrays& arrays, Index rows);

}  // namespace swarmfit::bindings
