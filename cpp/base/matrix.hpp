#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "base/memory.hpp"
#include "base/view.hpp"

namespace swarmfit {

template <class T>
void fill(View<T> target, std::type_identity_t<T> value) {
  if (target.stride == target.cols) target = {target.data, 1, target.rows * target.cols};
  for (Index i = 0; i < target.rows; ++i) std::fill_n(target[i], target.cols, value);
}

template <class From, class To>
void copy(View<From> source, View<To> target) {
  if (source.stride == source.cols && target.stride == source.cols) {
    std::copy_n(source.data, source.rows * source.cols, target.data);
    return;
  }
  for (Index i = 0; i < source.rows; ++i) std::copy_n(source[i], source.cols, target[i]);
}

// A View that owns its elements, which start uninitialised.
template <class T>
class Array : public View<T> {
 public:
  Array() = default;
  Array(Index rows, Index cols) : Array(rows, cols, cols) {}
  Array(Index rows, Index cols, Index stride)
      : View<T>(static_cast<T*>(allocate(rows, stride, sizeof(T))), rows, cols, stride) {}
  Array(Array&& other) noexcept : View<T>(other.release()) {}
  Array& operator=(Array&& other) noexcept {
    std::swap<View<T>>(*this, other);
    return *this;
  }
  ~Array() { deallocate(this->data); }

  static Array filled(Index rows, Index cols, T value) {
    Array array(rows, cols);
    fill(array, value);
    return array;
  }
  // Each row starts on a cache line.
  static Array padded(Index rows, Index cols) {
    return Array(rows, cols, round_up(cols, kCacheLine / sizeof(T)));
  }
  template <class From>
  static Array copy_of(View<From> source) {
    Array array(source.rows, source.cols);
    copy(source, array);
    return array;
  }

  // The caller now owes a deallocate() on the data.
  View<T> release() { return std::exchange<View<T>>(*this, {}); }
  Index bytes() const { return this->rows * this->stride * sizeof(T); }
};

using Matrix = Array<double>;

template <class T>
Array<std::remove_const_t<T>> take_rows(View<T> source, std::span<const Index> rows) {
  Array<std::remove_const_t<T>> taken(std::ssize(rows), source.cols);
  for (Index i = 0; i < taken.rows; ++i) std::copy_n(source[rows[i]], source.cols, taken[i]);
  return taken;
}

template <class From, class To>
void gather_columns(View<From> source, std::span<const Index> columns, View<To> target) {
  for (Index i = 0; i < source.rows; ++i) {
    for (Index j = 0; j < std::ssize(columns); ++j) target[i][j] = source[i][columns[j]];
  }
}

template <class T>
Array<std::remove_const_t<T>> take_columns(View<T> source, std::span<const Index> columns) {
  Array<std::remove_const_t<T>> taken(source.rows, std::ssize(columns));
  gather_columns(source, columns, taken);
  return taken;
}

template <class From, class To>
void transpose(View<From> source, View<To> target) {
  constexpr Index kTile = 16;
  for (Index top = 0; top < source.rows; top += kTile) {
    const Index bottom = std::min(top + kTile, source.rows);
    for (Index j = 0; j < source.cols; ++j) {
      for (Index i = top; i < bottom; ++i) target[j][i] = source[i][j];
    }
  }
}

template <class T>
Array<std::remove_const_t<T>> transposed(View<T> source) {
  Array<std::remove_const_t<T>> result(source.cols, source.rows);
  transpose(source, result);
  return result;
}

}  // namespace swarmfit
