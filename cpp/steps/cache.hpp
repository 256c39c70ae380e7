#pragma once

#include <cmath>
#include <condition_variable>
#include <functional>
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
  explicit Cache(double capacity = INFINITY) : capacity_(capacity) {}

  // The matrix under `key`, from `make` if need be. Other threads that want it meanwhile wait.
  SharedMatrix get(const std::string& key, const std::function<Matrix()>& make);

 private:
  struct Entry {
    // Null while it is being made.
    SharedMatrix matrix;
    Index bytes = 0;
    std::list<const std::string*>::iterator place;
  };

  void trim();

  const double capacity_;
  std::mutex mutex_;
  std::condition_variable settled_;
  std::unordered_map<std::string, Entry> entries_;
  std::list<const std::string*> oldest_first_;
  Index bytes_ = 0;
};

}  // namespace swarmfit
