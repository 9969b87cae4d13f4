// The pass that adds the instructions which report to a meter.
#include "common/simulator/isa/decoder/decoder.hpp"
#include "common/simulator/plugins/probe/meter.hpp"

namespace profile {
namespace {

using sim::Decoder;
using sim::Lanes;
using sim::Warp;

class Instrumenter : public sim::Pass {
 public:
  Instrumenter(Meter& meter, bool skips_loops) : meter_(meter), skips_loops_(skips_loops) {}

  void before_statement(const sim::Decoding& decoding, Decoder& decoder,
                        std::size_t index) override {
    const Plan& plan = plan_for(decoder.symbols.function, decoding.flow);
    for (std::size_t loop = plan.first_loop; const auto& [first, comparisons] : plan.loops) {
      if (first == index) {
        decoder.emit(
            [&meter = meter_, loop, lasting = decoding.rows.lasting_bytes()](
                Warp& warp, Lanes lanes) { meter.begin_turn(warp, lanes, loop, lasting); });
      }
      const auto comparison = std::ranges::find(comparisons, index);
      if (comparison != comparisons.end())
        watch_comparison(decoder, *plan.costs[index].statement, loop,
                         comparison - comparisons.begin());
      ++loop;
    }
    count(decoder, plan.costs[index], plan.first_register);
  }

 private:
  struct Plan {
    std::vector<Cost> costs;
    std::vector<CountedLoop> loops;
    std::size_t first_register;
    std::size_t first_loop;
  };

  const Plan& plan_for(const sim::ptx::Function& function, const sim::Flow& flow) {
    const auto [entry, is_new] = plans_.try_emplace(&function);
    if (is_new) {
      entry->second = {costs_of(function, flow),
                       skips_loops_ ? counted_loops(function, flow) : std::vector<CountedLoop>(),
                       registers_, loops_};
      meter_.has_loaded_loops = meter_.has_loaded_loops || has_loaded_loop(function, flow);
      registers_ += function.registers.size();
      loops_ += entry->second.loops.size();
    }
    return entry->second;
  }

  void count(Decoder& decoder, const Cost& cost, std::size_t first_register) {
    const sim::ptx::Statement& statement = *cost.statement;
    // A branch's guard chooses a way. The lanes that do not take it are not idle.
    const auto guard = statement.name() == "bra" ? std::nullopt : statement.guard;
    const auto passes = guard ? decoder.source<bool>({guard->kind, false, guard->index})
                              : decoder.constant<bool>(1);
    const Lanes inversion = guard && guard->negated ? sim::all_lanes : 0;
    decoder.emit([=, &meter = meter_, &cost, cycles = meter_.cycles_to_issue(cost)](Warp& warp,
                                                                                    Lanes lanes) {
      meter.step(warp, lanes & (warp.registers[passes].lanes ^ inversion), cost, first_register,
                 cycles);
    });
    if ((decoder.name() == "ld" || decoder.name() == "st") && decoder.has("local"))
      count_local(decoder, decoder.operand(decoder.name() == "ld" ? 1 : 0).parts.at(0));
  }

  // The lanes' frames are interleaved, so that one offset is one wavefront.
  void count_local(Decoder& decoder, const sim::ptx::Operand& base) {
    decoder.emit(
        [&meter = meter_, row = decoder.source<std::uint64_t>(base)](Warp& warp, Lanes lanes) {
          std::set<std::uint64_t> addresses;
          for (const int lane : sim::EachLane{lanes}) addresses.insert(warp.registers[row][lane]);
          meter.access_local(static_cast<int>(addresses.size()));
        });
  }

  void watch_comparison(Decoder& decoder, const sim::ptx::Statement& statement, std::size_t loop,
                        std::size_t number) {
    const auto watch = [&]<typename T>(T) {
      decoder.emit([&meter = meter_, loop, number, left = decoder.source<T>(1),
                    right = decoder.source<T>(2)](Warp& warp, Lanes lanes) {
        sim::PerLane<std::int64_t>& gaps = meter.watch(warp, loop).gaps(number);
        for (const int lane : sim::EachLane{lanes}) {
          gaps[lane] =
              static_cast<std::int64_t>(static_cast<std::uint64_t>(warp.registers[left][lane]) -
                                        static_cast<std::uint64_t>(warp.registers[right][lane]));
        }
      });
    };
    statement.opcode.ends_with("64")    ? watch(std::uint64_t())
    : statement.opcode.ends_with("s32") ? watch(std::int32_t())
                                        : watch(std::uint32_t());
  }

  Meter& meter_;
  bool skips_loops_;
  std::map<const sim::ptx::Function*, Plan> plans_;
  std::size_t registers_ = 0;
  std::size_t loops_ = 0;
};

}  // namespace

sim::Kernel& instrumented(sim::Module& module, std::string_view symbol, const sim::Kernel& original,
                          Meter& meter, bool skips_loops) {
  module.context().passes.push_back(new Instrumenter(meter, skips_loops));
  sim::Kernel& kernel = *decode_kernel(module, module.syntax().functions.at(symbol)).release();
  std::copy_n(original.arguments->bytes, original.arguments->size, kernel.arguments->bytes);
  return kernel;
}

}  // namespace profile
