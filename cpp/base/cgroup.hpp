#pragma once

#include <string>

namespace swarmfit {

// The tightest limits of this process's control groups and all above them, as containers and batch
// schedulers set. Each is infinite if there is none. `root` stands in for "/" in tests.
double cgroup_cpus(const std::string& root = "");
// The limit less what the group's processes already hold.
double cgroup_memory(const std::string& root = "");

// The number that follows `key` in a file, or its first number when there is no key.
double read_number(const std::string& path, const std::string& key, double missing);

}  // namespace swarmfit
