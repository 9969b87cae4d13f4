// Each file's name is a tag, such as [#ch03], by which CMakeLists.txt picks the long tests.
#include <catch2/catch_session.hpp>

int main(int argc, char** argv) {
  Catch::Session session;
  session.configData().filenamesAsTags = true;
  return session.run(argc, argv);
}
