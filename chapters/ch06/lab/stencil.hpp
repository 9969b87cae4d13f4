// A random image on the device, weights for it, and the ways to apply them.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "chapters/ch06/contract.hpp"
#include "common/lab/lab.hpp"
#include "tests/ch06/rivals.hpp"

namespace ch06 {

// A vector is an image of one row, whose window reaches no other row.
struct Window {
  int width;
  int height;
  int across;  // the radius along a row
  int down;    // and along a column

  std::size_t pixels() const { return std::size_t{1} * width * height; }
  std::size_t weights() const {
    return std::size_t{1} * (2 * across + 1) * (2 * down + 1);
  }
};

// The simplest kernels: a thread for each output, which loads all its inputs.
void direct_mean(const float* in, float* out, int n, int radius);
void direct_filter(const float* in, float* out, const float* weights,
                   Window window);

// For checking.
double count_wrong(const float* in, const float* out, const float* weights,
                   Window window);
double count_different(const float* a, const float* b, std::size_t n);
void reference_step(const float* from, float* to, int side);

// The side of the largest square that fits, up to `wanted`.
inline int fitting_side(std::size_t wanted) {
  const std::size_t pixels = lab::fitting(wanted * wanted, 2 * sizeof(float));
  return static_cast<int>(std::sqrt(pixels));
}

class Stencil {
 public:
  // Random weights on an image.
  Stencil(int width, int height, int radius)
      : Stencil({width, height, radius, radius}, -1, 1) {}

  // Equal weights on a vector.
  Stencil(int n, int radius)
      : Stencil({n, 1, radius, 0}, 1.0 / (2 * radius + 1),
                1.0 / (2 * radius + 1)) {}

  lab::Task smooth() const {
    return task([this] {
      workbook::smooth(in_.data(), out_.data(), window_.pixels(),
                       window_.across, lab::stream());
    });
  }

  lab::Task smooth_directly() const {
    return task([this] {
      direct_mean(in_.data(), out_.data(), window_.width, window_.across);
    });
  }

  lab::Task convolve() const {
    return task([this] {
      workbook::convolve(in_.data(), out_.data(), window_.width, window_.height,
                         host_weights_.data(), window_.across, lab::stream());
    });
  }

  lab::Task convolve_directly() const {
    return task([this] {
      direct_filter(in_.data(), out_.data(), weights_.data(), window_);
    });
  }

  lab::Task convolve_by_npp() const {
    return task([this] {
      npp_convolve(in_.data(), out_.data(), window_.width, window_.height,
                   reversed_.data(), window_.across, lab::stream());
    });
  }

  // The same bytes, with no neighbours and no arithmetic.
  lab::Task copy() const {
    lab::Task copying =
        task([this] { lab::copy(out_.data(), in_.data(), in_.size()); });
    copying.verify = [this] {
      lab::expect(count_different(in_.data(), out_.data(), in_.size()) == 0,
                  "the copy differs");
    };
    return copying;
  }

  lab::Needs needs() const {
    const auto pixels = static_cast<double>(window_.pixels());
    return {.bytes = 2 * sizeof(float) * pixels,
            .flops = 2 * pixels * static_cast<double>(window_.weights())};
  }

 private:
  Stencil(Window window, double least_weight, double most_weight)
      : window_(window) {
    lab::fill_random(in_.data(), in_.size(), -1, 1);
    lab::fill_random(weights_.data(), weights_.size(), least_weight,
                     most_weight);
    host_weights_ = lab::to_host(weights_.data(), weights_.size());
    const std::vector<float> reversed(host_weights_.rbegin(),
                                      host_weights_.rend());
    lab::copy(reversed_.data(), reversed.data(), reversed.size());
  }

  lab::Task task(const lab::Action& run) const {
    return {run, [this] { lab::poison(out_.data(), out_.size()); },
            [this] {
              lab::expect(count_wrong(in_.data(), out_.data(), weights_.data(),
                                      window_) == 0,
                          "the output is wrong at radius " +
                              lab::count(window_.across));
            }};
  }

  Window window_;
  lab::DeviceBuffer<float> in_{window_.pixels()};
  lab::DeviceBuffer<float> out_{window_.pixels()};
  lab::DeviceBuffer<float> weights_{window_.weights()};
  lab::DeviceBuffer<float> reversed_{window_.weights()};
  std::vector<float> host_weights_;
};

// One of the functions above that give a task.
using Method = lab::Task (Stencil::*)() const;

}  // namespace ch06
