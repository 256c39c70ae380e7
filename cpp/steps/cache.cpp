#include "steps/cache.hpp"

#include "base/call.hpp"

namespace swarmfit {

SharedMatrix Cache::get(const std::string& key, const std::function<Matrix()>& make) {
  std::unique_lock lock(mutex_);
  if (const auto found = entries_.find(key); found != entries_.end()) {
    const Entry entry = found->second;
    if (entry.bytes) oldest_first_.splice(oldest_first_.end(), oldest_first_, entry.place);
    lock.unlock();
    while (entry.matrix.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
      checkpoint();
    }
    // If its maker failed, meet the same failure here: an exception is not shared across threads.
    return entry.matrix.get() ? entry.matrix.get() : get(key, make);
  }
  std::promise<SharedMatrix> promise;
  entries_[key].matrix = promise.get_future();
  lock.unlock();

  SharedMatrix matrix;
  try {
    matrix = std::make_shared<const Matrix>(make());
  } catch (...) {
    lock.lock();
    entries_.erase(key);
    promise.set_value(nullptr);
    throw;
  }
  promise.set_value(matrix);
  lock.lock();
  admit(key, matrix->bytes());
  return matrix;
}

void Cache::admit(const std::string& key, Index bytes) {
  constexpr Index kBookkeepingBytes = 400;
  auto& [stored_key, entry] = *entries_.find(key);
  entry.bytes = bytes + std::ssize(key) + kBookkeepingBytes;
  entry.place = oldest_first_.insert(oldest_first_.end(), &stored_key);
  bytes_ += entry.bytes;
  while (bytes_ > capacity_ && oldest_first_.size() > 1) {
    const auto oldest = entries_.find(*oldest_first_.front());
    bytes_ -= oldest->second.bytes;
    oldest_first_.pop_front();
    entries_.erase(oldest);
  }
}

}  // namespace swarmfit
