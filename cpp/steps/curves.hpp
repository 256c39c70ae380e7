// Recordings as users hold them. Each is converted and checked just before it is used, while it
// is in cache.
#pragma once

#include "base/pool.hpp"
#include "steps/any_rows.hpp"

namespace swarmfit {

// Recordings that lie end to end.
template <class T = double>
struct Joined {
  Array<T> values;
  std::vector<Index> lengths;
};

class Curves {
 public:
  // Each part has a row a time step, and a column a sensor.
  explicit Curves(std::vector<AnyRows> parts);

  Index size() const { return std::ssize(parts_); }
  Index sensors() const { return parts_[0].cols; }
  std::vector<Index> lengths() const;
  Curves take(std::span<const Index> which) const;
  // Refuses a recording that is too short for `purpose`.
  void require_length(Index least, const char* purpose, Index number) const;

  // Calls visit(k, rows) for each recording, on the pool.
  template <class Visit>
  void each(const Visit& visit) const {
    parallel_ranges(size(), per_task_, [&](Index first, Index count) {
      Matrix space;
      for (Index k = first; k < first + count; ++k) visit(k, checked(k, space));
    });
  }

  // New recordings of length_of(old length) steps each, from write(k, rows, out).
  template <class T = double, class LengthOf, class Write>
  Joined<T> map(const LengthOf& length_of, const Write& write) const {
    std::vector<Index> sizes = lengths(), starts(size());
    Index total = 0;
    for (Index k = 0; k < size(); ++k) {
      sizes[k] = length_of(sizes[k]);
      require(sizes[k] < (Index(1) << 53) - total, "the result would have too many steps");
      starts[k] = std::exchange(total, total + sizes[k]);
    }
    Array<T> values(total, sensors());
    each([&](Index k, ConstView rows) { write(k, rows, values.row_range(starts[k], sizes[k])); });
    return {std::move(values), std::move(sizes)};
  }

  // A table with a row a recording, from write(rows, out).
  template <class Write>
  Joined<> tabulate(Index width, const Write& write) const {
    Matrix table(size(), width);
    each([&](Index k, ConstView rows) { write(rows, table[k]); });
    return {std::move(table), std::vector<Index>(size(), 1)};
  }

 private:
  ConstView checked(Index k, Matrix& space) const;

  std::vector<AnyRows> parts_;
  Index per_task_;
};

// Recordings as one matrix, which a Table can hold: a row with their number, a row with each one's
// length, and then the readings. Every column has those counts, so any columns are recordings too.
Matrix pack(const Joined<>& recordings);
// Borrows the readings.
Curves unpack(ConstView packed);

}  // namespace swarmfit
