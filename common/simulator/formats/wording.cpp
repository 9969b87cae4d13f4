#include "common/simulator/include/wording.hpp"

#include <fmt/format.h>

namespace sim {
namespace {

struct ProblemRow {
  Severity severity;
  Code code;
  const char* sentence;
};

#define PROBLEM(name, severity, code, sentence) {Severity::severity, Code::code, sentence},
constexpr ProblemRow problem_rows[] = {
#include "common/simulator/include/problems.hpp"
};
#undef PROBLEM

std::string coordinates(std::uint64_t number, dim3 shape) {
  const std::uint64_t x = number % shape.x;
  const std::uint64_t row = number / shape.x;
  if (shape.z > 1) return fmt::format("({}, {}, {})", x, row % shape.y, row / shape.y);
  return shape.y > 1 ? fmt::format("({}, {})", x, row) : std::to_string(x);
}

std::string name_of(const Participant& who) {
  if (!who.thread) return who.operation.empty() ? "host code" : who.operation;
  return fmt::format("thread {} of block {}", coordinates(who.thread->number, who.thread->block),
                     coordinates(who.thread->block_number, who.thread->grid));
}

const char* words_for(Deed deed) {
  constexpr std::array words{"",
                             "reads",
                             "writes",
                             "updates",
                             "waits at a barrier",
                             "waits for the rest of its warp",
                             "waits in a loop for memory to change",
                             "starts a bulk copy to",
                             "starts a bulk copy from",
                             "starts a wgmma on",
                             "waits in setmaxnreg for registers that no other warp gives up",
                             "waits for the rest of its warpgroup (four warps, of which the first "
                             "has a number that is a multiple of 4)"};
  return words.at(static_cast<std::size_t>(deed));
}

std::string wait_of(const Participant& who) {
  if (who.counted_barrier) {
    const auto [number, threads, arrived] = *who.counted_barrier;
    return fmt::format("waits at barrier {} (it needs {} threads, and {} have arrived)", number,
                       threads, arrived);
  }
  if (!who.mbarrier) return words_for(who.deed);
  const auto& [name, parity, arrivals, bytes] = *who.mbarrier;
  return fmt::format(
      "waits at the mbarrier in {} (its phase has parity {}, and still needs {} and {} bytes)",
      name, parity, counted(arrivals, "arrival"), bytes);
}

std::string swizzle_of(std::uint64_t row_bytes) {
  return row_bytes <= 16 ? "no swizzle" : fmt::format("the {}-byte swizzle", row_bytes);
}

constexpr std::pair<Note, const char*> notes[] = {
    {Note::graph_keeps_pointers, "A graph keeps the pointers that it was recorded with"},
    {Note::pack_ends_outside,
     "The vector access starts inside the array, but its last element is outside"},
    {Note::surplus_threads,
     "A grid usually has more threads than elements, so each access needs a bounds check"},
    {Note::fragment_takes_tile,
     "A fragment accesses a whole tile. Check its pointer, order and leading dimension"},
    {Note::copy_on_other_stream,
     "That copy is on another stream, and may return before its data arrives"},
    {Note::nothing_is_shared,
     "It has passed a barrier, but has used no __shared__ memory.\n"
     "Without __shared__, each thread has its own copy of the array"},
    {Note::flag_is_plain, "If the read waits for a flag, it must be volatile or atomic"},
    {Note::lock_lacks_fences,
     "To order the two accesses, a lock or a ticket needs a __threadfence() on each side"},
    {Note::copy_is_in_flight,
     "An asynchronous copy may write at any time from its start until its thread has "
     "waited for it"},
    {Note::copy_is_not_awaited,
     "A barrier does not wait for a copy. The thread that starts the copy must wait for it"},
    {Note::copy_is_tied_to_barrier,
     "The copy is tied to an mbarrier or a cuda::barrier, and is complete only after a wait on "
     "that barrier"},
    {Note::wait_leaves_copy_out,
     "A wait does not cover uncommitted copies, or the newest N batches, where N is its argument"},
    {Note::fragment_needs_syncwarp,
     "Any lane may store any element of a fragment, so __syncwarp() must follow "
     "store_matrix_sync"},
    {Note::load_needs_wait,
     "The copy is complete only after mbarrier.try_wait has seen the end of its phase"},
    {Note::receiver_is_busy,
     "That is the memory of another block of the cluster. A stage is free only when every block "
     "that receives the copy has released it"},
    {Note::phase_never_ends,
     "Check the count in mbarrier.init, that no thread skips an arrival, the bytes that are "
     "expected, and the parity of each wait"},
    {Note::wait_had_old_parity,
     "The last line above waits at the copy's barrier, but for a phase that had ended before. "
     "Check its parity"},
    {Note::store_needs_wait,
     "The thread that starts the copy needs cp.async.bulk.commit_group and "
     "cp.async.bulk.wait_group N, which leaves the newest N groups running. Other threads need a "
     "barrier after those"},
    {Note::product_needs_wait,
     "A product has finished only after wgmma.commit_group and a wgmma.wait_group that covers its "
     "group. Release its operands after those"},
    {Note::write_needs_proxy_fence,
     "Each thread that writes needs the fence after its writes, and before the barrier"},
    {Note::read_needs_proxy_fence,
     "Each thread that reads needs the fence after its reads, and before it releases the buffer"}};

std::string sentence_for(const Evidence& evidence, const std::string& detail) {
  const Participant& a = evidence.participants.front();
  const Participant& b = evidence.participants.back();
  const Element element = evidence.element.value_or(Element());
  const Region& region = element.region;
  const auto [first, second, third] = evidence.numbers;
  std::string everyone;
  for (const Participant& who : evidence.participants)
    everyone += (everyone.empty() ? "" : ", and ") + name_of(who) + ' ' + wait_of(who);
  using fmt::arg;
  return fmt::format(
      fmt::runtime(problem_rows[static_cast<int>(evidence.problem)].sentence), first, second, third,
      arg("a", name_of(a)), arg("a_does", words_for(a.deed)), arg("b", name_of(b)),
      arg("b_does", words_for(b.deed)), arg("everyone", everyone),
      arg("element", region.spell(element.address, element.bytes)), arg("buffer", region.name),
      arg("it", region.is_named_as_in_code() ? region.name : "it"), arg("extent", region.extent()),
      arg("race",
          fmt::format("{}, and {} {} it", account_of(a, element), name_of(b), words_for(b.deed))),
      arg("bytes", counted(first, "byte")), arg("blocks", counted(first, "block")),
      arg("swizzle_0", swizzle_of(first)), arg("swizzle_1", swizzle_of(second)),
      arg("detail", detail));
}

}  // namespace

Diagnostic diagnose(Evidence evidence, Trace where, std::vector<Trace> others, Note note) {
  const ProblemRow& row = problem_rows[static_cast<int>(evidence.problem)];
  return {row.severity, row.code,           "", std::move(where), std::move(others),
          note,         std::move(evidence)};
}

std::string message_of(const Diagnostic& diagnostic) {
  std::string text = diagnostic.evidence ? sentence_for(*diagnostic.evidence, diagnostic.detail)
                                         : diagnostic.detail;
  constexpr std::array consequences{
      "", ", and that garbage decides a branch", ", and that garbage is used in an address",
      ", and that garbage reaches a result", ", and that garbage is printed"};
  text += consequences.at(static_cast<std::size_t>(diagnostic.consequence));
  for (const auto& [note, sentence] : notes) {
    if (note == diagnostic.note) return text + ".\n" + sentence;
  }
  return text;
}

std::string account_of(const Participant& who, const Element& element) {
  return name_of(who) + ' ' + words_for(who.deed) + ' ' +
         element.region.spell(element.address, element.bytes);
}

}  // namespace sim
