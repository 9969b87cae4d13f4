// Has a process's findings put into words while it runs. By the end of a whole build and its tests,
// the program and its sources may be gone, and the user of a notebook wants to know at once.
#pragma once

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>

#include "common/simulator/include/child.hpp"
#include "common/simulator/include/config.hpp"

namespace sim {

class Delivery {
 public:
  explicit Delivery(const Config& config) : words_(config.reporter) {
    if (words_.empty()) return;
    words_.push_back(config.report_file);
    for (std::string& word : words_) arguments_.push_back(word.data());
    arguments_.insert(arguments_.end(), {status_.data(), nullptr});
  }
  Delivery(const Delivery&) = delete;
  Delivery& operator=(const Delivery&) = delete;

  bool is_wanted() const { return !words_.empty(); }

  void add(bool is_urgent) const {
    news_.has_any = true;
    news_.has_urgent = news_.has_urgent || is_urgent;
  }

  void send_urgent() {
    constexpr int most_early_deliveries = 10;  // each takes a good part of a second
    if (std::exchange(news_.has_urgent, false) && ++sent_ <= most_early_deliveries) send(0);
  }

  // Safe in a signal handler.
  void send(int exit_status) {
    if (!is_wanted() || !news_.has_any) return;
    *std::to_chars(status_.begin(), status_.end() - 1, exit_status).ptr = '\0';
    pid_t child = 0;
    if (posix_spawnp(&child, arguments_[0], nullptr, nullptr, arguments_.data(), environ) != 0)
      return;
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  }

 private:
  struct News {
    bool has_any;
    bool has_urgent;
  };

  std::vector<std::string> words_;
  std::vector<char*> arguments_;
  std::array<char, 16> status_ = {};
  News& news_ = *static_cast<News*>(share_with_children(sizeof(News)));  // trial runs add to it
  int sent_ = 0;
};

}  // namespace sim
