#include "common/simulator/plugins/probe/costs.hpp"

#include <algorithm>
#include <cstdio>

#include "common/simulator/isa/decoder/values.hpp"
#include "common/simulator/plugins/probe/ptxas.hpp"

namespace profile {
namespace {

using sim::ptx::Operand;
using sim::ptx::Statement;
using Role = Cost::Role;

constexpr double cycles_of_instruction = 4;  // until its result can be used
constexpr double cycles_of_slow_instruction = 18;

// Instructions, and how many of them go to the units for special functions and for doubles.
struct Expansion {
  double instructions = 1;
  double special = 0;
  double doubles = 0;
};

class Pricer {
 public:
  Pricer(const Statement& statement, bool has_steady_divisor)
      : statement_(statement), has_steady_divisor_(has_steady_divisor) {}

  bool is(std::initializer_list<std::string_view> names) const {
    return std::ranges::count(names, statement_.name()) != 0;
  }
  bool has(std::string_view part) const {
    return statement_.opcode.find(part) != std::string_view::npos;
  }
  bool is_floating() const { return has(".f16") || has(".bf16") || has(".f32") || has(".f64"); }

  Expansion expansion() const {
    // These end up as operands of other instructions.
    if (is({"mov", "cvta"}) || has(".param") || has("ld.const")) return {0};
    if (is({"cvt"})) return conversion();
    if (is({"div", "rem", "rcp", "sqrt"}) && !has(".approx")) return division();
    if (is({"div", "rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2", "tanh"}))
      return has(".f64") && !has(".ftz") ? Expansion{10, 1, 7}
                                         : Expansion{has(".ftz") ? 1.0 : 2, 1};
    if (is({"popc", "clz", "brev", "bfind"})) return {1, has("64") ? 2.0 : 1};
    if (is({"neg", "abs"}) && is_floating()) return {0};
    if (has(".f64") && is({"add", "sub", "mul", "fma", "mad", "setp", "min", "max"}))
      return {1, 0, 1};
    if (is({"mul", "mad"}) && has("64")) return {has(".hi") ? 8.0 : 3};
    if (is({"mul"}) && has(".wide")) return {0.5};  // it usually joins the addition after it
    if (is({"and", "or", "xor", "not"})) return {has(".pred") ? 0.25 : has("64") ? 1.5 : 0.75};
    if (is({"add", "sub", "shl", "shr"}) && !is_floating()) return {has("64") ? 1.3 : 0.75};
    return {is({"setp", "selp", "min", "max"}) && has("64") ? 2.0 : 1};
  }

  double tensor_operations() const {
    const std::size_t shape = statement_.opcode.find(".m", statement_.name().size() + 4);
    int m = 0, n = 0, k = 0;
    if (!(is({"mma"}) || has("wmma.mma") || has("wgmma.mma")) || shape == std::string_view::npos)
      return 0;
    const std::string text(statement_.opcode.substr(shape));
    std::sscanf(text.c_str(), ".m%dn%dk%d", &m, &n, &k);  // NOLINT(bugprone-unchecked-*)
    return 2.0 * m * n * k / (is({"wgmma"}) ? 128 : 32);
  }

  // Beside an operation on halves.
  double tensor_slowness() const {
    if (has(".s4") || has(".u4")) return 0.25;
    if (has(".s8") || has(".u8") || has(".e4m3") || has(".e5m2")) return 0.5;
    return has(".f64") ? 16 : has(".tf32") ? 2 : 1;
  }

 private:
  Expansion conversion() const {
    if (!is_floating()) return {0.5};
    const bool is_between_floats = !has(".s") && !has(".u");
    return {1, has(".f64") || !is_between_floats || has("i.") ? 1.0 : 0};
  }

  Expansion division() const {
    if (has(".f64")) return {16, 1, 9};
    if (has(".f32")) return {has(".full") ? 4.0 : 10, 1};
    if (has("64")) return {70, 3};
    // A divisor's reciprocal is worked out once, outside a loop that does not change it.
    return has_steady_divisor_ ? Expansion{8} : Expansion{18, 3};
  }

  const Statement& statement_;
  bool has_steady_divisor_;
};

Role role_of(const Pricer& opcode) {
  if (opcode.has(".param")) return Role::computes;
  if (opcode.is({"wgmma"}) || opcode.has(".bulk")) return Role::computes;  // see meter_async.cpp
  if (opcode.has("commit_group")) return Role::commits_copies;
  if (opcode.has("async.wait")) return Role::waits_for_copies;
  if (opcode.is({"bra", "brx", "call", "ret", "exit", "bar", "barrier", "membar", "fence"}))
    return Role::branches;
  if (opcode.is({"atom", "red"})) return Role::is_atomic;
  if (opcode.is({"st", "sust", "stmatrix"}) || opcode.has("wmma.store")) return Role::stores;
  const bool loads = opcode.is({"ld", "ldu", "ldmatrix", "tex", "tld4", "suld", "cp"});
  return loads || opcode.has("wmma.load") ? Role::loads : Role::computes;
}

Counts counts_of(const Pricer& opcode) {
  const auto [instructions, special, doubles] = opcode.expansion();
  Counts counts{.instructions = instructions,
                .double_instructions = doubles,
                .special_instructions = special,
                .tensor_operations = opcode.tensor_operations()};
  counts.tensor_cost = counts.tensor_operations * opcode.tensor_slowness();
  if (opcode.is({"wgmma"})) counts.warpgroup_cost = counts.tensor_cost;
  if (opcode.is({"dp4a", "dp2a"}) || (opcode.is({"mul", "mad"}) && !opcode.is_floating()))
    counts.multiply_instructions = instructions;
  if (opcode.is({"div", "rem"})) counts.division_instructions = instructions;
  if (opcode.is({"shfl", "match", "redux"})) counts.shuffles = 1;
  if (opcode.is({"and", "or", "xor", "not", "lop3", "shr", "shf", "prmt", "selp", "setp", "min",
                 "max", "bfe", "bfi"}) &&
      doubles == 0)
    counts.logic_instructions = instructions;
  if (opcode.is({"add", "sub", "mul", "fma", "mad"}) && opcode.is_floating()) {
    const double operations = (opcode.is({"fma", "mad"}) ? 2 : 1) * (opcode.has("x2") ? 2 : 1);
    (doubles > 0 ? counts.double_operations : counts.float_operations) = operations;
    counts.float_instructions = doubles > 0 ? 0 : 1;
  }
  return counts;
}

// Of a chain of instructions, about half need the one before.
double latency_of(const Counts& counts) {
  const double chain = counts.instructions <= 2 ? counts.instructions : counts.instructions / 2;
  return cycles_of_instruction * (chain + counts.double_instructions) +
         cycles_of_slow_instruction * (counts.special_instructions + counts.shuffles) +
         (counts.tensor_operations > 0 ? 2 * cycles_of_slow_instruction : 0);
}

bool has_steady_divisor(const sim::ptx::Function& function, const sim::Flow& flow,
                        std::size_t index) {
  const Statement& statement = function.statements[index];
  if (statement.name() != "div" && statement.name() != "rem") return false;
  const Operand& divisor = statement.operands.back();
  if (divisor.kind != Operand::Kind::reg) return true;
  // Inner loops come after those around them.
  const auto loop = std::find_if(flow.loops.rbegin(), flow.loops.rend(), [&](const auto& blocks) {
    return blocks.contains(flow.block_of[index]);
  });
  if (loop == flow.loops.rend()) return false;
  for (std::size_t i = 0; i < function.statements.size(); ++i) {
    if (loop->contains(flow.block_of[i]) &&
        std::ranges::count(sim::Uses(function.statements[i]).written, divisor.index) != 0)
      return false;
  }
  return true;
}

std::vector<bool> may_differ_by_lane(const sim::ptx::Function& function) {
  return sim::computed_from(function, [&](std::size_t index) {
    const Statement& statement = function.statements[index];
    const auto names_lane = [](const Operand& operand) {
      return operand.name.starts_with("%tid") || operand.name.starts_with("%lane");
    };
    return !function.is_kernel || sim::is_load(statement) ||
           std::ranges::any_of(statement.operands, names_lane);
  });
}

void describe_atomic(Cost& cost, const Pricer& opcode, const std::vector<bool>& differs_by_lane) {
  const std::vector<Operand>& operands = cost.statement->operands;
  const auto address = std::ranges::find(operands, Operand::Kind::address, &Operand::kind);
  if (address == operands.end()) return;
  const Operand& base = address->parts[0];
  const bool is_uniform = base.kind != Operand::Kind::reg || !differs_by_lane[base.index];
  const bool adds_whole_numbers = opcode.has(".add") && !opcode.is_floating();
  cost.is_aggregated = is_uniform && !opcode.is_floating() && !opcode.has(".cas") &&
                       !opcode.has(".exch") && !opcode.has(".inc") && !opcode.has(".dec");
  cost.is_retried = opcode.is_floating() || opcode.has("64");
  cost.is_plain_increment = adds_whole_numbers && !cost.is_retried &&
                            operands.back().kind == Operand::Kind::integer &&
                            operands.back().value == 1;
}

// nvcc inlines sinf, expf, logf and powf, and gives all their statements the place of the call.
// Their code is known by constants that nothing else has, such as 2 / pi.
std::set<int> places_of_maths(const sim::ptx::Function& function) {
  constexpr std::array<std::uint32_t, 4> signs{0x3f22f983, 0x3bbb989d, 0xc0d55555, 0xc0cafb0d};
  std::set<int> places;
  for (const Statement& statement : function.statements) {
    for (const Operand& operand : statement.operands) {
      if (operand.kind != Operand::Kind::reg &&
          std::ranges::count(signs, static_cast<std::uint32_t>(operand.value)) > 0)
        places.insert(statement.location);
    }
  }
  return places;
}

// Whether it multiplies halves or bytes, which may have been widened first.
bool is_narrow_product(const Pricer& opcode, const Cost& cost, std::vector<bool>& is_narrow) {
  const bool is_small = opcode.has("16") || opcode.has(".s8") || opcode.has(".u8");
  const auto narrow =
      std::ranges::count_if(cost.uses.read, [&](auto reg) { return is_narrow[reg]; });
  if (opcode.is({"ld", "cvt", "mov"})) {
    for (const std::uint32_t reg : cost.uses.written) is_narrow[reg] = is_small || narrow > 0;
  }
  return opcode.is({"dp4a"}) || (opcode.is({"fma", "mad", "mul"}) && (is_small || narrow >= 2));
}

}  // namespace

std::vector<Cost> costs_of(const sim::ptx::Function& function, const sim::Flow& flow) {
  const std::vector<bool> differs_by_lane = may_differ_by_lane(function);
  const std::set<int> maths = places_of_maths(function);
  std::vector<bool> is_narrow(function.registers.size());
  std::vector<Cost> costs;
  for (const Statement& statement : function.statements) {
    const Pricer opcode(statement, has_steady_divisor(function, flow, costs.size()));
    Cost& cost = costs.emplace_back(
        Cost{&statement, sim::Uses(statement), role_of(opcode), counts_of(opcode)});
    cost.latency = latency_of(cost.counts);
    const bool is_for_shared =
        opcode.has(".proxy") || opcode.has(".mbarrier_init") || opcode.has(".sync_restrict");
    if (opcode.is({"membar", "fence"}) && !opcode.has(".cta") && !is_for_shared)
      cost.stall = measured::fence_cycles;
    if (cost.role != Role::loads && cost.role != Role::stores &&
        std::ranges::any_of(maths, [&](int place) {
          return place >= 0 && statement.location >= 0 &&
                 function.locations[place] == function.locations[statement.location];
        }))
      cost.counts.maths_instructions = cost.counts.instructions;
    cost.counts.narrow_products = is_narrow_product(opcode, cost, is_narrow) ? 1 : 0;
    if (opcode.is({"wgmma"})) cost.latency = 0;
    cost.is_read_only = opcode.has(".nc") || opcode.has(".const") || opcode.is({"tex", "tld4"});
    cost.is_shared = opcode.has(".shared") && !opcode.has(".global");
    cost.is_asynchronous = opcode.is({"cp"});
    if (cost.role == Role::is_atomic) describe_atomic(cost, opcode, differs_by_lane);
  }
  drop_repeated_loads(flow, costs);
  hoist_loads(function, flow, costs);
  unroll_small_loops(function, flow, costs);
  mark_gathers(function, flow, costs);
  return costs;
}

}  // namespace profile
