// A drawing that is 480 units wide, and follows the reader's light or dark theme.
#pragma once

#include <string>
#include <string_view>

namespace profile {

// For the text of an element, or an attribute in double quotes.
std::string escaped(std::string_view text);

class Svg {
 public:
  static constexpr double width = 480;
  static constexpr double margin = 16;

  // A `style` is a list of the classes in svg.cpp.
  void box(double x, double y, double box_width, double height, std::string_view style,
           std::string_view tip = "");
  void line(double x1, double y1, double x2, double y2, std::string_view style = "");
  void dot(double x, double y);
  void text(double x, double y, std::string_view words, std::string_view style = "");

  std::string finish(std::string_view title, double height) const;

 private:
  std::string elements_;
};

}  // namespace profile
