// How a warp's lanes meet in a shuffle, a vote or __syncwarp. While a lane waits, its entry in
// `partners` is the mask that it gave.
#include <algorithm>

#include "common/simulator/engine/block.hpp"

namespace sim {

using State = Path::State;

void Warp::meet(const Collective& collective, Lanes lanes) {
  if (!mismatches_.empty()) check_mismatches(lanes);
  const Values<Lanes> masks = registers[collective.mask];
  if (collective.offer) collective.offer(*this, lanes);

  Lanes differences = 0;
  for (int lane = 0; lane < warp_size; ++lane) differences |= (masks[lane] ^ lanes) & alive_;
  if (differences == 0 && lanes == alive_) {
    partners.fill(lanes);
    context_.observers.tell<&Observer::on_warp_call>(WarpCall{actor(), lanes, collective.kind});
    if (collective.finish) collective.finish(*this, lanes);
    return;
  }

  for (const int lane : EachLane{lanes}) {
    partners[lane] = masks[lane];
    if (has(masks[lane], lane)) continue;
    context_.observers.tell<&Observer::on_bad_warp_call>(
        BadWarpCall{actor(), lane, BadWarpCall::Fault::not_in_own_mask, masks[lane]});
    partners[lane] = lane_bit[lane];
  }
  in_warp_calls_ |= lanes;
  split_off({lanes, path_.next, path_.call, State::at_warp_call, 0, &collective, path_.last_poll});
}

// The lanes that wait in the same kind of call as the path does, with this mask.
Lanes Warp::waiting_with(const Path& path, Lanes mask) const {
  Lanes lanes = 0;
  for (const Path& other : others_) {
    if (other.state != State::at_warp_call || other.collective->kind != path.collective->kind)
      continue;
    for (const int lane : EachLane{other.lanes})
      lanes |= partners[lane] == mask ? lane_bit[lane] : 0;
  }
  return lanes;
}

void Warp::complete_warp_calls() {
  for (Lanes left = in_warp_calls_; left != 0;) {
    const int lane = first_of(left);
    const Path& path =
        *std::ranges::find_if(others_, [&](const Path& p) { return has(p.lanes, lane); });
    const Lanes present = waiting_with(path, partners[lane]);
    left &= ~present;
    // A mask may name lanes that have exited, or that the block does not have.
    if ((partners[lane] & alive_ & ~present) == 0) complete_warp_call(present);
  }
}

// Those who are missing will never come. The rest go on, so that the answer is judged too.
void Warp::abandon_warp_call() {
  const Path& path = *std::ranges::find(others_, State::at_warp_call, &Path::state);
  const int lane = first_of(path.lanes);
  const Lanes present = waiting_with(path, partners[lane]);
  context_.observers.tell<&Observer::on_bad_warp_call>(
      BadWarpCall{actor_at(path), lane, BadWarpCall::Fault::partner_never_comes, partners[lane],
                  first_of(partners[lane] & alive_ & ~present)});
  complete_warp_call(present);
}

// Lanes may meet from the two sides of a branch. But if some then go on to the very call that their
// partners were at, the partners have gone round the first call, and the values are mixed up.
void Warp::note_mismatches(Lanes lanes) {
  for (const Path& own : others_) {
    if ((own.lanes & lanes) == 0 || own.collective->kind == WarpCall::Kind::sync) continue;
    for (const Path& other : others_) {
      if ((other.lanes & lanes) == 0 || (other.call == own.call && other.next == own.next))
        continue;
      mismatches_.push_back({actor_at(own), own.lanes & lanes, other.call, other.next,
                             first_of(other.lanes & lanes)});
    }
  }
}

void Warp::check_mismatches(Lanes lanes) {
  for (const Mismatch& earlier : mismatches_) {
    if ((earlier.lanes & lanes) == 0 || earlier.other_call != path_.call ||
        earlier.other_next != path_.next)
      continue;
    context_.observers.tell<&Observer::on_bad_warp_call>(
        BadWarpCall{earlier.by, first_of(earlier.lanes & lanes),
                    BadWarpCall::Fault::partner_goes_round, 0, earlier.other_lane, actor().site});
  }
}

void Warp::complete_warp_call(Lanes lanes) {
  note_mismatches(lanes);
  for (const int lane : EachLane{lanes}) partners[lane] = lanes;
  in_warp_calls_ &= ~lanes;
  const std::size_t count = others_.size();
  for (std::size_t i = 0; i < count; ++i) {
    if ((others_[i].lanes & lanes) == 0) continue;
    path_ = others_[i];
    path_.lanes &= lanes;
    others_[i].lanes &= ~lanes;
    bind(*path_.call);
    if (has(path_.lanes, first_of(lanes))) {
      context_.observers.tell<&Observer::on_warp_call>(
          WarpCall{actor(), lanes, path_.collective->kind, lanes == alive_});
    }
    if (path_.collective->finish) path_.collective->finish(*this, path_.lanes);
    path_.state = State::ready;
    others_.push_back(path_);
  }
  std::erase_if(others_, [](const Path& path) { return path.lanes == 0; });
}

}  // namespace sim
