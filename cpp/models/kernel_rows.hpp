#pragma once

#include <variant>
#include <vector>

#include "models/kernel.hpp"

namespace swarmfit {

// Rows of a kernel matrix, computed when first wanted and kept within a memory cap. They are
// padded with finite numbers to a multiple of kSmoPadding. Arguments must outlive the object.
class KernelRows {
 public:
  // Among some rows of a stored base, or of the data.
  static KernelRows from_base(const Kernel& kernel, double gamma, ConstView base,
                              std::vector<Index> rows);
  static KernelRows from_data(const Kernel& kernel, double gamma, ConstView x,
                              std::vector<Index> rows);
  // Among some of this one's rows.
  KernelRows part(std::vector<Index> rows);

  const double* row(Index i) { return table()[i] ? table()[i] : load(i, -1); }
  // Where each row is, or null.
  const double** table() const { return table_.data; }
  // Computes a row that is not there, without displacing the row `kept`.
  const double* load(Index i, Index kept);
  Index size() const { return table_.cols; }
  Index padded_size() const { return storage_.cols; }
  const double* diagonal() const { return storage_[slots()]; }

 private:
  struct Base {
    ConstView values;
    std::vector<Index> rows;
  };
  struct Part {
    KernelRows* whole;
    std::vector<Index> rows;
  };
  struct Panels {
    ConstView x;
    std::vector<Index> rows;
    Matrix points;
  };
  using Source = std::variant<Base, Part, Panels>;

  KernelRows(const Kernel& kernel, double gamma, Index size, Index cache_bytes, Source source);
  Index slots() const { return storage_.rows - 1; }
  double* own_diagonal() { return storage_[slots()]; }

  const Kernel& kernel_;
  double gamma_;
  Source source_;
  Matrix storage_;
  Array<const double*> table_;
  // Slots are filled in turn, again and again.
  Array<Index> row_in_;
  Index loads_ = 0;
};

}  // namespace swarmfit
