// A thread pool that survives fork, nesting, exceptions and callers on several threads.
#pragma once

#include <algorithm>

#include "base/call.hpp"
#include "base/view.hpp"

namespace swarmfit {

// Threads that a parallel_for started here could use: 1 inside another one's task.
inline int available_threads() { return ThreadState::current().threads; }

namespace detail {
void run_on_pool(Index count, void (*task)(const void*, Index), const void* closure);
}

// Runs task(0) ... task(count - 1), in any order, with a checkpoint between tasks. The first
// exception is rethrown here. Results must not depend on which thread runs a task.
template <class Task>
void parallel_for(Index count, const Task& task) {
  if (count > 1 && available_threads() > 1) {
    detail::run_on_pool(
        count, [](const void* closure, Index i) { (*static_cast<const Task*>(closure))(i); },
        &task);
    return;
  }
  for (Index i = 0; i < count; ++i) {
    if (i > 0) checkpoint();
    task(i);
  }
}

// Runs task(first, count) over [0, total) in pieces of `piece`, whatever the thread count.
template <class Task>
void parallel_ranges(Index total, Index piece, const Task& task) {
  parallel_for(ceil_div(total, piece),
               [&](Index i) { task(i * piece, std::min(piece, total - i * piece)); });
}

// How many rows of this width make a task worth a thread's while.
inline Index rows_per_task(Index width) {
  return std::max<Index>(1, (1 << 16) / std::max<Index>(1, width));
}

}  // namespace swarmfit
