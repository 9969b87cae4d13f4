// questions JOBS [PREFIX] asks the questions whose names start with PREFIX, JOBS at a time. It
// prints a line for each as it ends: the name, a tab and the answer.
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <map>
#include <stdexcept>

#include "tests/runtime/questions/question.hpp"

namespace questions {
namespace {

constexpr int most_seconds = 60;
constexpr int not_simulated = 2;  // the simulator's exit status for a call that it does not have
constexpr std::size_t longest_answer = 4096;

std::map<std::string, Answer (*)()>& all_questions() {
  static std::map<std::string, Answer (*)()> by_name;
  return by_name;
}

std::string being_asked;

struct Child {
  std::string name;
  char* answer;  // in memory that both processes share
};

[[noreturn]] void answer_and_exit(Answer (*ask)(), char* answer) {
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  alarm(most_seconds);
  try {
    std::snprintf(answer, longest_answer, "%s", ask().text.c_str());
  } catch (const std::runtime_error& failure) {
    std::snprintf(answer, longest_answer, "could not be set up: %s", failure.what());
  }
  _exit(0);
}

std::string outcome(const Child& child, int status) {
  if (WIFSIGNALED(status)) return WTERMSIG(status) == SIGALRM ? "did not end" : "crashed";
  if (WEXITSTATUS(status) == not_simulated) return "not simulated";
  return WEXITSTATUS(status) == 0 ? child.answer : "exited";
}

void finish_one(std::map<pid_t, Child>& children) {
  int status = 0;
  const pid_t ended = wait(&status);
  const Child& child = children.at(ended);
  std::printf("%s\t%s\n", child.name.c_str(), outcome(child, status).c_str());
  std::fflush(stdout);  // or the next child would inherit the line, and print it again
  munmap(child.answer, longest_answer);
  children.erase(ended);
}

// This process never calls CUDA, since a child cannot use a context that its parent has made.
void ask_all(std::size_t jobs, const std::string& prefix) {
  std::map<pid_t, Child> children;
  for (const auto& [name, ask] : all_questions()) {
    if (!name.starts_with(prefix)) continue;
    if (children.size() >= jobs) finish_one(children);
    void* shared =
        mmap(nullptr, longest_answer, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    being_asked = name;
    const pid_t started = shared == MAP_FAILED ? -1 : fork();
    if (started < 0) throw std::runtime_error("cannot start a process for " + name);
    if (started == 0) answer_and_exit(ask, static_cast<char*>(shared));
    children[started] = {name, static_cast<char*>(shared)};
  }
  while (!children.empty()) finish_one(children);
}

}  // namespace

bool add_question(const char* file, const char* name, Answer (*ask)()) {
  const std::string topic = std::filesystem::path(file).stem();
  return all_questions().emplace(topic + "." + name, ask).second;
}

const std::string& present_question() { return being_asked; }

void answer_part(const std::string& name, const Answer& answer) {
  std::printf("%s.%s\t%s\n", being_asked.c_str(), name.c_str(), answer.text.c_str());
  std::fflush(stdout);
}

Answer::Answer(cudaError_t error) : text(cudaGetErrorName(error)) {}

Answer::Answer(cublasStatus_t status) {
  const std::map<int, const char*> names{
      {0, "SUCCESS"},           {1, "NOT_INITIALIZED"}, {3, "ALLOC_FAILED"},
      {7, "INVALID_VALUE"},     {8, "ARCH_MISMATCH"},   {11, "MAPPING_ERROR"},
      {13, "EXECUTION_FAILED"}, {14, "INTERNAL_ERROR"}, {15, "NOT_SUPPORTED"}};
  text = "CUBLAS_STATUS_" + (names.contains(status) ? names.at(status) : std::to_string(status));
}

Answer::Answer(curandStatus_t status) {
  const std::map<int, const char*> names{
      {0, "SUCCESS"},          {101, "NOT_INITIALIZED"},     {102, "ALLOCATION_FAILED"},
      {103, "TYPE_ERROR"},     {104, "OUT_OF_RANGE"},        {105, "LENGTH_NOT_MULTIPLE"},
      {201, "LAUNCH_FAILURE"}, {202, "PREEXISTING_FAILURE"}, {203, "INITIALIZATION_FAILED"},
      {999, "INTERNAL_ERROR"}};
  text = "CURAND_STATUS_" + (names.contains(status) ? names.at(status) : std::to_string(status));
}

// Five digits, since a card and a processor may round the last bits differently.
Answer::Answer(double number) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.5g", number);
  text = digits.data();
}

Answer::Answer(std::initializer_list<Answer> parts) {
  for (const Answer& part : parts) text += (text.empty() ? "" : ", ") + part.text;
}

}  // namespace questions

int main(int argc, char** argv) try {
  if (argc < 2 || std::stoi(argv[1]) < 1) throw std::runtime_error("usage: JOBS [PREFIX]");
  questions::ask_all(std::stoi(argv[1]), argc > 2 ? argv[2] : "");
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s: %s\n", argv[0], failure.what());
  return 1;
}
