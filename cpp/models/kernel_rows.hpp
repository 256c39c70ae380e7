#pragma once

#include <functional>
#include <vector>

#include "models/kernel.hpp"

namespace swarmfit {

// Rows of a kernel matrix, computed when first wanted and kept within a memory cap.
class KernelRows {
 public:
  // Among some rows of a stored base. The arguments must outlive the result.
  static KernelRows from_base(const Kernel& kernel, double gamma, ConstView base,
                              std::vector<Index> rows);
  static KernelRows from_data(const Kernel& kernel, double gamma, Matrix x);

  // Padded with zeros to a multiple of kSmoPadding.
  const double* row(Index i) { return slot_of_[i] >= 0 ? storage_[slot_of_[i]] : load(i); }
  // Keeps this row in place while others are loaded.
  void hold(Index i) { held_ = i; }
  Index size() const { return std::ssize(slot_of_); }
  const std::vector<double>& padded_diagonal() const { return diagonal_; }

 private:
  using BaseRow = std::function<void(Index row, double* out)>;
  KernelRows(const Kernel& kernel, double gamma, std::vector<double> base_diagonal,
             BaseRow base_row);
  const double* load(Index i);

  const Kernel& kernel_;
  double gamma_;
  std::vector<Index> slot_of_, row_in_;
  std::vector<double> diagonal_;
  BaseRow base_row_;
  Matrix storage_;
  Index next_slot_ = 0;
  Index held_ = -1;
};

// Rows this narrow give kernel values faster than a stored matrix does.
inline constexpr Index kNarrowWidth = 24;

}  // namespace swarmfit
