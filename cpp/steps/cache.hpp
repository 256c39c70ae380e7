#pragma once

#include <functional>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "base/matrix.hpp"

namespace swarmfit {

using SharedMatrix = std::shared_ptr<const Matrix>;

// Matrices by key, shared between threads. Past `capacity` bytes, the least recently used go.
class Cache {
 public:
  explicit Cache(double capacity) : capacity_(capacity) {}

  // The matrix under `key`, from `make` if need be. Other threads that want it meanwhile wait.
  SharedMatrix get(const std::string& key, const std::function<Matrix()>& make);

 private:
  struct Entry {
    std::shared_future<SharedMatrix> matrix;
    // Both are set once the matrix is made.
    Index bytes = 0;
    std::list<const std::string*>::iterator place;
  };

  void admit(const std::string& key, Index bytes);

  const double capacity_;
  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  std::list<const std::string*> oldest_first_;
  Index bytes_ = 0;
};

}  // namespace swarmfit
