#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/matrix.hpp"

namespace swarmfit {

// Saves state to bytes, or restores it, so that a class lists its fields once: archive(a, b, c).
// Matrices are restored in place, and must already have their shape.
class Archive {
 public:
  Archive() = default;
  explicit Archive(std::string_view saved) : restoring_(true), unread_(saved) {}

  template <class... Fields>
  void operator()(Fields&&... fields) {
    (exchange(fields), ...);
  }

  bool restoring() const { return restoring_; }
  const std::string& bytes() const { return written_; }

 private:
  template <class T>
  void exchange(T& field) {
    if constexpr (std::is_base_of_v<MatrixView, T>) {
      transfer(field.data, field.rows * field.stride);
    } else {
      transfer(&field, 1);
    }
  }

  template <class T>
  void exchange(std::vector<T>& items) {
    std::size_t size = items.size();
    exchange(size);
    items.resize(size);
    transfer(items.data(), size);
  }

  template <class T>
  void transfer(T* items, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    const std::size_t size = count * sizeof(T);
    if (size == 0) return;
    if (restoring_) {
      require(size <= unread_.size(), "the saved optimiser is incomplete");
      std::memcpy(items, unread_.data(), size);
      unread_.remove_prefix(size);
    } else {
      written_.append(reinterpret_cast<const char*>(items), size);
    }
  }

  bool restoring_ = false;
  std::string_view unread_;
  std::string written_;
};

}  // namespace swarmfit
