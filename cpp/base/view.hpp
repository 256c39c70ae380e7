#pragma once

#include <cstddef>
#include <type_traits>

namespace swarmfit {

using Index = std::ptrdiff_t;

// A borrowed row-major matrix whose rows are `stride` elements apart.
template <class T>
struct View {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index stride = 0;

  View() = default;
  View(T* data, Index rows, Index cols, Index stride)
      : data(data), rows(rows), cols(cols), stride(stride) {}
  View(T* data, Index rows, Index cols) : View(data, rows, cols, cols) {}
  template <class U>
    requires std::is_same_v<const U, T>
  View(const View<U>& other) : View(other.data, other.rows, other.cols, other.stride) {}

  T* operator[](Index row) const { return data + row * stride; }
  View block(Index row, Index col, Index height, Index width) const {
    return {data + row * stride + col, height, width, stride};
  }
  View row_range(Index first, Index count) const { return block(first, 0, count, cols); }
  View col_range(Index first, Index count) const { return block(0, first, rows, count); }
};

using MatrixView = View<double>;
using ConstView = View<const double>;

constexpr Index ceil_div(Index value, Index step) { return (value + step - 1) / step; }
constexpr Index round_up(Index value, Index step) { return ceil_div(value, step) * step; }

}  // namespace swarmfit
