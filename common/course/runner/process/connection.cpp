// Gives each thread its channel to the judge.
#include <unistd.h>

#include <cstdio>
#include <optional>
#include <system_error>

#include "common/course/runner/channel.hpp"
#include "common/course/runner/process/process.hpp"

namespace runner {
namespace {

constinit std::size_t bank_number = 0;

// A channel outlives its thread, and goes to a later one.
struct Channels {
  std::array<std::optional<Channel>, channel_count> all;
  std::array<std::atomic<bool>, channel_count> is_taken{true, true};

  Channel& open(std::size_t number) {
    std::optional<Channel>& channel = all[number];
    return channel ? *channel : channel.emplace(own_bank(), number, Channel::End::runner);
  }
};

Channels* channels = nullptr;
constinit thread_local Channel* own = nullptr;

struct Lease {
  Lease() {
    while (number < channel_count && channels->is_taken[number].exchange(true)) ++number;
    if (number == channel_count) throw std::runtime_error("more than 64 threads use CUDA at once");
    own = &channels->open(number);
    channels->open(main_channel).send(Message(Kind::thread_starts, number));
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() {  // NOLINT(bugprone-exception-escape): only a thread with no lease can throw
    send_host_accesses();
    exchange(Message(Kind::thread_ends));
    channels->is_taken[number] = false;
  }

  std::size_t number = 0;
};

Channel& own_channel() {
  if (own == nullptr) {
    thread_local const Lease lease;
  }
  return *own;
}

Message serve_until_reply() {
  for (Channel& channel = own_channel();;) {
    Message message = channel.receive();
    if (message.kind == Kind::reply) return message;
    handle(message, [&](const Message& reply) { channel.send(reply); });
  }
}

}  // namespace

Bank& own_bank() { return shared::control().banks[bank_number]; }

void use_bank(std::size_t number) {
  bank_number = number;
  channels = new Channels;
  own = &channels->open(main_channel);
}

void serve(std::size_t channel, const Message* reply) {
  own = &channels->open(channel);
  if (reply != nullptr) own->send(*reply);
  for (;;) serve_until_reply();
}

Message exchange(const Message& request) {
  own_channel().send(request);
  return serve_until_reply();
}

Message with_state(Kind kind, const Calls& calls) {
  send_host_accesses();
  note_progress();
  Message message(kind);
  add_coverage({.stack_end = __builtin_frame_address(0), .work = 0, .has_news = 0, .calls = calls},
               message);
  return message;
}

Message ask_judge_from(const Calls& calls, const Message& request) {
  Message whole = with_state(request.kind, calls);
  whole.append(request.bytes.data(), request.bytes.size());
  Message reply = exchange(whole);
  update_filter();
  return reply;
}

Message ask_judge(const Message& request) { return ask_judge_from(calls_here(), request); }

void run(const char* answer, bool must_confine) {
  try {
    shared::map(shared::file);
    close(shared::file);
    setlinebuf(stdout);  // what is printed before a crash is still seen
    use_bank(0);
    watch_for_endings();
    load_confined(answer, must_confine);
  } catch (const std::system_error& error) {
    const Message failure(Kind::reply, std::string_view(error.what()));
    serve(main_channel, &failure);
  }
  const Message ready(Kind::reply, std::string_view());
  serve(main_channel, &ready);
}

}  // namespace runner
