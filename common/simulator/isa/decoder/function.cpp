// Decodes a function's statements, and joins its basic blocks with branches.
#include <algorithm>

#include "common/simulator/engine/block.hpp"
#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/isa/instructions/families.hpp"

namespace sim {
namespace {

struct Jump {
  std::uint32_t target = 0;
  void operator()(Warp& warp, Lanes lanes) const { warp.branch(target, lanes); }
};

// Without optimisation, the closing brace of a kernel has a statement that a `return` goes past.
std::optional<std::size_t> closing_brace(const ptx::Function& kernel) {
  if (kernel.locations.empty()) return std::nullopt;
  ptx::Location last = kernel.locations[0];
  for (const ptx::Location& at : kernel.locations) {
    if (at.file == last.file && at.inlined_at < 0) last = std::max(last, at);
  }
  if (std::ranges::count(kernel.locations, last) != 1) return std::nullopt;
  const int index =
      static_cast<int>(std::ranges::find(kernel.locations, last) - kernel.locations.begin());
  const auto first = std::ranges::find(kernel.statements, index, &ptx::Statement::location);
  if (first == kernel.statements.end() || first->guard) return std::nullopt;
  if (first->name() != "bra" && first->name() != "ret") return std::nullopt;
  return first - kernel.statements.begin();
}

class FunctionDecoder {
 public:
  FunctionDecoder(const Symbols& symbols, DecodedFunction& code)
      : symbols_(symbols),
        function_(symbols.function),
        is_debug_(symbols.module.syntax().is_debug),
        passes_(symbols.module.context().passes),
        code_(code),
        flow_(function_),
        hints_(load_hints(function_, flow_, is_debug_)),
        rows_(
            function_, flow_, code,
            std::ranges::any_of(
                passes_, [&](const Pass* pass) { return pass->keeps_registers(symbols.module); })),
        emitter_(code),
        starts_(flow_.blocks.size()),
        latches_(flow_.blocks.size()) {
    if (is_debug_ && function_.is_kernel) closing_brace_ = closing_brace(function_);
  }

  void decode() {
    make_traces();
    for (Pass* pass : passes_) pass->begin_function(decoding_);
    for (place_ = 0; place_ < flow_.order.size(); ++place_) {
      const auto [block, is_latch] = flow_.order[place_];
      (is_latch ? latches_ : starts_)[block] = code_.instructions.size();
      if (is_latch) {
        emitter_.emit(Jump{starts_[block].value_or(0)});
      } else {
        decode_block(block);
      }
    }
    for (const auto& [jump, block, goes_back] : jumps_) {
      jump->target = (goes_back && latches_[block] ? latches_[block] : starts_[block]).value_or(0);
    }
    for (Pass* pass : passes_) pass->end_function(decoding_);
  }

 private:
  // The first is for statements that have no place.
  void make_traces() {
    const std::map<int, std::string>& files = symbols_.module.syntax().files;
    code_.traces.emplace_back();
    std::size_t latest_own = 0;
    for (const ptx::Location& at : function_.locations) {
      // Under -G, code that is inlined from a header does not say where. Its call comes just
      // before.
      const bool is_own = at.file == function_.locations[0].file;
      Trace trace =
          code_.traces[is_debug_ && !is_own && at.inlined_at < 0 ? latest_own : at.inlined_at + 1];
      if (is_own) latest_own = code_.traces.size();
      const auto file = files.find(at.file);
      if (file != files.end()) trace.insert(trace.begin(), {0, file->second.c_str(), at.line});
      code_.traces.push_back(std::move(trace));
    }
  }

  void decode_block(std::size_t index) {
    const BasicBlock& block = flow_.blocks[index];
    for (std::size_t i = block.first; i < block.end; ++i) {
      emitter_.model.trace = function_.statements[i].location + 1;
      if (i == closing_brace_) {
        emitter_.emit([](Warp& warp, Lanes lanes) { warp.block().on_end_of_kernel(warp, lanes); });
      }
      decode_statement(i);
      emitter_.model.is_guarded = false;
      rows_.end_statement(i);
    }
    if (block.falls_through) jump_to(index + 1, true);
    if (index + 1 == flow_.blocks.size()) {
      emitter_.emit([](Warp& warp, Lanes lanes) { warp.return_from_call(lanes); });
    }
  }

  void decode_statement(std::size_t index) {
    const ptx::Statement& statement = function_.statements[index];
    const std::size_t before = code_.instructions.size();
    const std::size_t jumps_before = jumps_.size();
    try {
      Decoder decoder(symbols_, rows_, emitter_, statement, hints_[index]);
      for (Pass* pass : passes_) pass->before_statement(decoding_, decoder, index);
      if (statement.guard) {
        emitter_.model.guard =
            decoder.source<bool>({statement.guard->kind, false, statement.guard->index});
        emitter_.model.guard_inversion = statement.guard->negated ? all_lanes : 0;
        emitter_.model.is_guarded = true;
      }
      for (Pass* pass : passes_) pass->before_instruction(decoder);
      if (statement.name() == "bra" || statement.name() == "brx") {
        decode_branch(decoder, !statement.guard);
      } else {
        decode_instruction(decoder);
      }
      decoder.finish();
      for (Pass* pass : passes_) pass->after_instruction(decoder, index);
    } catch (const ptx::Error& error) {
      code_.instructions.resize(before);
      jumps_.resize(jumps_before);
      emitter_.emit([what = std::string(error.what())](Warp& warp, Lanes) {
        throw Unsupported{what, warp.actor().trace()};
      });
    }
  }

  void decode_branch(Decoder& decoder, bool is_certain) {
    decoder.accept("uni");
    const auto block_at = [&](const ptx::Operand& label) {
      if (label.kind != ptx::Operand::Kind::label) decoder.refuse();
      return flow_.block_of[label.index];
    };
    if (!decoder.accept("idx")) return jump_to(block_at(decoder.operand(0)), is_certain);
    if (!is_certain) decoder.refuse();
    const Register<std::uint32_t> index = decoder.source<std::uint32_t>(0);
    const Register<bool> is_chosen = decoder.temporary<bool>();
    for (std::uint32_t i = 0; i < decoder.parts(1).size(); ++i) {
      emitter_.emit([=](Warp& warp, Lanes lanes) {
        const auto indices = warp.registers[index];
        warp.registers.set(is_chosen, lanes, [&](int lane) { return indices[lane] == i; });
      });
      emitter_.model = {.is_guarded = true, .guard = is_chosen, .trace = emitter_.model.trace};
      jump_to(block_at(decoder.parts(1)[i]), false);
      emitter_.model.is_guarded = false;
    }
    emitter_.emit([](Warp& warp, Lanes lanes) { warp.trap(first_of(lanes), Problem::trap); });
  }

  void jump_to(std::size_t block, bool is_certain) {
    const bool goes_back = starts_[block].has_value();
    const bool is_next = place_ + 1 < flow_.order.size() && flow_.order[place_ + 1].block == block;
    if (!is_next || !is_certain) jumps_.push_back({&emitter_.emit(Jump{}), block, goes_back});
  }

  struct PendingJump {
    Jump* jump;
    std::size_t block;
    bool goes_back;
  };

  const Symbols& symbols_;
  const ptx::Function& function_;
  bool is_debug_;
  const std::vector<Pass*>& passes_;
  DecodedFunction& code_;
  Flow flow_;
  std::vector<LoadHints> hints_;
  Rows rows_;
  Emitter emitter_;
  Decoding decoding_{symbols_, flow_, rows_, emitter_, code_};
  std::optional<std::size_t> closing_brace_;
  std::size_t place_ = 0;  // in the flow's order
  std::vector<std::optional<std::uint32_t>> starts_;
  std::vector<std::optional<std::uint32_t>> latches_;
  std::vector<PendingJump> jumps_;
};

}  // namespace

void decode_function(const Symbols& symbols, DecodedFunction& code) {
  FunctionDecoder(symbols, code).decode();
}

}  // namespace sim
