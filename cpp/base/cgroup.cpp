#include "base/cgroup.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>

namespace swarmfit {
namespace {

// A line of /proc/self/cgroup is "id:controllers:path". Version 2 has one, with no controllers.
template <class Limit>
double tightest(const std::string& root, const std::string& controller, const Limit& limit_in) {
  double least = INFINITY;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string id, names, path; std::getline(groups, id, ':') &&
                                    std::getline(groups, names, ':') &&
                                    std::getline(groups, path);) {
    if (!names.empty() && ("," + names + ",").find("," + controller + ",") == names.npos) continue;
    const std::string mount = root + "/sys/fs/cgroup" + (names.empty() ? "" : "/" + controller);
    // A container may show only the top of the path, so folders that are missing have no limit.
    for (path += "/"; path.find('/') != path.npos;) {
      path.resize(path.rfind('/'));
      least = std::min(least, limit_in(mount + path + "/"));
    }
  }
  return least;
}

}  // namespace

double read_number(const std::string& path, const std::string& key, double missing) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  double value = 0;
  return file >> value ? value : missing;
}

double cgroup_cpus(const std::string& root) {
  return tightest(root, "cpu", [](const std::string& folder) -> double {
    double quota = 0, period = 0;
    if (!(std::ifstream(folder + "cpu.max") >> quota >> period)) {
      quota = read_number(folder + "cpu.cfs_quota_us", "", 0);
      period = read_number(folder + "cpu.cfs_period_us", "", 0);
    }
    return quota > 0 && period > 0 ? quota / period : INFINITY;
  });
}

double cgroup_memory(const std::string& root) {
  return tightest(root, "memory", [](const std::string& folder) {
    const double limit = std::min(read_number(folder + "memory.max", "", INFINITY),
                                  read_number(folder + "memory.limit_in_bytes", "", INFINITY));
    // Cached files are left out, since they give way.
    const std::string statistics = folder + "memory.stat";
    return limit - read_number(statistics, "anon", 0) - read_number(statistics, "total_rss", 0);
  });
}

}  // namespace swarmfit
