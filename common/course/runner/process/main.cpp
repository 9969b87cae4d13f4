// workbook-runner ANSWER.so confined|trusted
#include "common/course/runner/process/process.hpp"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  runner::run(argv[1], std::string_view(argv[2]) == "confined");
}
