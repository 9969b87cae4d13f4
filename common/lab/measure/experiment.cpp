#include "common/lab/measure/experiment.hpp"

#include "common/lab/measure/settings.hpp"

namespace lab {

void record(const std::string& series, const Place& place, double value, double spread) {
  recorded.rows.push_back({{"series", series},
                           {"name", place.name},
                           {"x", to_cell(place.x)},
                           {"value", to_cell(value)},
                           {"spread", to_cell(spread)}});
}

void record(const std::string& series, const Place& place, const Timing& timing) {
  record(series, place, timing.median, timing.spread);
}

void record_image(const std::string& name, const std::vector<double>& pixels, std::size_t width) {
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    record(name, i % width, pixels[i]);
    recorded.rows.back()["y"] = std::to_string(i / width);
  }
}

void remark(const std::string& sentence) { recorded.add_fact("remark", sentence); }

void print(const std::string& lines) { recorded.add_fact("printed", lines); }

Action in_precision(const Action& in_float, const Action& in_double) {
  return [=] {
    const bool is_double = settings().precision == "double";
    remark(is_double ? "The values are doubles." : "The values are floats.");
    is_double ? in_double() : in_float();
  };
}

}  // namespace lab
