#include "tests/ch13/technique.hpp"

using namespace grading;

namespace ch13 {

void expect_tensor_copies(const Activity& activity, const std::vector<std::string>& buffers) {
  for (const sim::AccessSite& site : activity.sites) {
    if (site.is_shared || std::ranges::count(buffers, site.buffer) == 0) continue;
    expect_technique(site.is_tensor_copy,
                     {"no-tensor-copy",
                      fmt::format("{} is {} here, and not by a tensor copy", site.buffer,
                                  site.is_store ? "written" : "read"),
                      site.where});
  }
}

void expect_pipeline(const Activity& activity, const std::vector<std::string>& buffers) {
  const sim::Trace& where = main_launch(activity).where;
  expect_technique(4 * activity.warpgroup_products >= 3 * activity.tensor_products,
                   {"no-wgmma",
                    fmt::format("wgmma computes {} of the {} products", activity.warpgroup_products,
                                activity.tensor_products),
                    where});
  expect_tensor_copies(activity, buffers);
  expect_technique((activity.loading_warps & ~activity.multiplying_warps) != 0,
                   {"no-producer", "every warp that starts a tensor copy also multiplies", where});
}

}  // namespace ch13
