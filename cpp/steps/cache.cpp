#include "steps/cache.hpp"

#include "base/call.hpp"

namespace swarmfit {

SharedMatrix Cache::get(const std::string& key, const std::function<Matrix()>& make) {
  constexpr Index kBookkeepingBytes = 400;
  std::unique_lock lock(mutex_);
  auto found = entries_.try_emplace(key);
  // If the maker fails its entry goes, and the next thread meets the failure for itself.
  for (; !found.second; found = entries_.try_emplace(key)) {
    if (const Entry& entry = found.first->second; entry.matrix) {
      oldest_first_.splice(oldest_first_.end(), oldest_first_, entry.place);
      return entry.matrix;
    }
    settled_.wait_for(lock, std::chrono::milliseconds(20));
    lock.unlock();
    checkpoint();
    lock.lock();
  }
  auto& [stored_key, entry] = *found.first;
  lock.unlock();

  SharedMatrix matrix;
  try {
    matrix = std::make_shared<const Matrix>(make());
  } catch (...) {
    lock.lock();
    entries_.erase(key);
    settled_.notify_all();
    throw;
  }
  lock.lock();
  entry = {matrix, matrix->bytes() + std::ssize(key) + kBookkeepingBytes,
           oldest_first_.insert(oldest_first_.end(), &stored_key)};
  bytes_ += entry.bytes;
  trim();
  settled_.notify_all();
  return matrix;
}

void Cache::trim() {
  while (bytes_ > capacity_ && oldest_first_.size() > 1) {
    const auto oldest = entries_.find(*oldest_first_.front());
    bytes_ -= oldest->second.bytes;
    oldest_first_.pop_front();
    entries_.erase(oldest);
  }
}

}  // namespace swarmfit
