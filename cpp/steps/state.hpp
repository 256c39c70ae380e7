#pragma once

#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/error.hpp"
#include "base/matrix.hpp"

namespace swarmfit {

// What a Step learned, as named matrices: its own after fit, or borrowed from the caller.
class State {
 public:
  static constexpr Index kAny = -1;
  using Entry = std::variant<Matrix, ConstView, Array<float>, View<const float>>;

  void set(const std::string& name, Entry entry) { entries[name] = std::move(entry); }
  void set(const std::string& name, double value) { set(name, Matrix::filled(1, 1, value)); }

  void set_indices(const std::string& name, std::span<const Index> indices) {
    set(name, Matrix::copy_of(View<const Index>(indices.data(), 1, std::ssize(indices))));
  }

  // The arrays may come from a damaged file, so every use states the shape that it relies on.
  template <class T = double>
  View<const T> get(std::string_view name, Index rows = kAny, Index cols = kAny) const {
    View<const T> view;
    if (const auto found = entries.find(name); found != entries.end()) {
      if (const auto* owned = std::get_if<Array<T>>(&found->second)) view = *owned;
      if (const auto* borrowed = std::get_if<View<const T>>(&found->second)) view = *borrowed;
    }
    require(view.rows > 0 && view.cols > 0 && (rows == kAny || view.rows == rows) &&
                (cols == kAny || view.cols == cols),
            "the fitted array '", name, "' is missing or has the wrong shape or type");
    return view;
  }
  double number(std::string_view name) const { return get(name, 1, 1)[0][0]; }
  std::vector<Index> indices(std::string_view name, Index limit) const {
    const ConstView stored = get(name, 1);
    require(std::all_of(stored.data, stored.data + stored.cols,
                        [&](double index) { return index >= 0 && index < limit; }),
            "the fitted array '", name, "' has an entry outside 0 to ", limit - 1);
    return {stored.data, stored.data + stored.cols};
  }

  std::map<std::string, Entry, std::less<>> entries;
};

}  // namespace swarmfit
