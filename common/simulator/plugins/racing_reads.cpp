#include "common/simulator/plugins/racing_reads.hpp"

#include "common/simulator/include/child.hpp"

namespace sim {
namespace {

struct ListOfReads {
  std::size_t size = 0;
  std::array<RacingRead, 1 << 14> reads;
};

using ReadsByWord = std::multimap<Address, RacingRead>;

// The check keeps only some of a word's readers. So this spoils what any thread but the writer
// reads there on the same line.
class Spoiler : public Observer {
 public:
  Spoiler(const ListOfReads& list, Initialisation& memory) : memory_(memory) {
    for (const RacingRead& read : std::span(list.reads).first(list.size))
      by_word_.emplace(read.word, read);
  }

  void on_access(const Access& access) override {
    if (access.kind.writes) return;
    for (const int lane : EachLane{access.lanes}) {
      std::vector<UndefinedByte> bytes(access.width);
      Undefined value;
      for (std::size_t i = 0; i < bytes.size(); ++i) {
        if (!is_racing(access, lane, (access.addresses[lane] + i) / 4)) continue;
        // What an asynchronous copy reads is stored.
        if (access.kind.feeds_async_copy) end_child(ChildStatus::found);
        value = memory_.origins.add({Problem::racing_read, access.by, lane});
        split(value, {&bytes[i], 1});
      }
      if (value) memory_.registers->load(access, lane, bytes);
    }
  }

 private:
  bool is_racing(const Access& access, int lane, Address word) const {
    const auto [first, last] = by_word_.equal_range(word);
    return std::any_of(first, last, [&](const auto& entry) {
      const RacingRead& read = entry.second;
      const bool is_writer =
          read.writer == access.by.thread(lane) &&
          (access.region->space == Space::shared || read.writers_block == access.by.block);
      return !is_writer && std::ranges::count(access.by.site->trace, read.line) > 0;
    });
  }

  Initialisation& memory_;
  ReadsByWord by_word_;
};

}  // namespace

bool RacingReads::are_thrown_away(const std::function<bool()>& run_kernel) const {
  const auto has_no_hazard = [&](const std::function<void()>& prepare) {
    const auto run = [&] {
      detach_child();
      reporter.forget();
      reporter.set_handler([](const Diagnostic& diagnostic) {
        if (diagnostic.severity > Severity::remark) end_child(ChildStatus::found);
      });
      prepare();
      return run_kernel() ? ChildStatus::clean : ChildStatus::inconclusive;
    };
    return run_in_child(run).status == ChildStatus::clean;
  };
  auto& list = fresh_record<ListOfReads>();
  const auto add_to_list = [&](const RacingRead& read) {
    const std::span known = std::span(list.reads).first(list.size);
    if (!known.empty() && known.back() == read) return true;
    if (list.size == list.reads.size()) return false;
    list.reads[list.size++] = read;
    return true;
  };
  const auto spoil_values = [&] {
    races.judge_reads_by([](const RacingRead&) { return true; });
    observers.add(*new Spoiler(list, memory));
  };
  return has_no_hazard([&] { races.judge_reads_by(add_to_list); }) &&
         (list.size == 0 || has_no_hazard(spoil_values));
}

}  // namespace sim
