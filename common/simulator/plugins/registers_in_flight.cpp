#include "common/simulator/plugins/registers_in_flight.hpp"

namespace sim {

void RegistersInFlight::begin_function(const Decoding& decoding) {
  watched_.clear();
  if (decoding.symbols.module.syntax().is_debug) return;
  const ptx::Function& function = decoding.symbols.function;
  const auto watch = [&](std::uint32_t reg) {
    if (watched_.try_emplace(reg, places_).second) ++places_;
  };
  for (const ptx::Statement& statement : function.statements) {
    if (!statement.opcode.starts_with("wgmma.mma_async")) continue;
    for (const ptx::Operand& list : statement.operands) {
      for (const ptx::Operand& part : list.parts) {
        if (part.kind == ptx::Operand::Kind::reg) watch(part.index);
      }
    }
  }
  for (std::size_t before = 0; std::exchange(before, watched_.size()) != watched_.size();) {
    for (const ptx::Statement& statement : function.statements) {
      if (statement.name() != "mov") continue;
      const Uses uses(statement);
      if (!places_of(uses.read).empty()) std::ranges::for_each(uses.written, watch);
    }
  }
}

RegistersInFlight::Places RegistersInFlight::places_of(
    std::span<const std::uint32_t> registers) const {
  Places places;
  for (const std::uint32_t reg : registers) {
    if (const auto found = watched_.find(reg); found != watched_.end())
      places.push_back(found->second);
  }
  return places;
}

std::vector<RegistersInFlight::Mark>& RegistersInFlight::marks_of(const Warp& warp) {
  std::vector<Mark>& marks = marks_[&warp];
  marks.resize(places_);
  return marks;
}

void RegistersInFlight::check(Warp& warp, Lanes lanes, const Places& places, bool are_written) {
  const std::deque<PendingProduct>& products = warp.async.products;
  for (const std::size_t place : places) {
    const Mark mark = marks_of(warp)[place];
    if (!mark.is_sum && !are_written) continue;
    const auto product = std::ranges::find(products, mark.product,
                                           [](const PendingProduct& own) { return own.work.id; });
    if (product == products.end()) continue;
    warp.context().observers.tell<&Observer::on_misuse>(
        Misuse{.by = warp.actor(),
               .lane = first_of(lanes),
               .problem = mark.is_sum ? Problem::sums_in_flight : Problem::operand_in_flight,
               .other_site = product->work.by.site});
  }
}

void RegistersInFlight::after_instruction(Decoder& decoder, std::size_t statement) {
  if (watched_.empty()) return;
  const Uses uses(decoder.symbols.function.statements[statement]);
  const Places read = places_of(uses.read);
  const Places written = places_of(uses.written);
  if (read.empty() && written.empty()) return;
  if (decoder.name() == "wgmma") {
    decoder.emit([=, this](Warp& warp, Lanes) {
      std::vector<Mark>& marks = marks_of(warp);
      for (const std::size_t place : read) marks[place] = {warp.async.products.back().work.id};
      for (const std::size_t place : written) marks[place].is_sum = true;
    });
  } else if (decoder.name() == "mov") {
    decoder.emit([=, this](Warp& warp, Lanes) {
      if (warp.async.products.empty()) return;
      std::vector<Mark>& marks = marks_of(warp);
      for (const std::size_t place : written)
        marks[place] = read.empty() || !marks[read[0]].is_sum ? Mark() : marks[read[0]];
    });
  } else {
    decoder.emit([=, this](Warp& warp, Lanes lanes) {
      if (warp.async.products.empty()) return;
      check(warp, lanes, read, /*are_written=*/false);
      check(warp, lanes, written, /*are_written=*/true);
    });
  }
}

}  // namespace sim
