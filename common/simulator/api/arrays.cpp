// The runtime's functions that allocate and describe arrays and mipmaps.
#include "common/simulator/api/arrays.hpp"

using namespace sim;
using std::size_t;

struct cudaMipmappedArray {  // NOLINT(readability-identifier-naming): what its handle points to
  std::vector<cudaArray_t> levels;
};

namespace {

constexpr size_t faces_of_cube = 6;

// The same on every card since sm_60.
cudaExtent largest_array(const cudaExtent& extent, unsigned flags) {
  if ((flags & cudaArrayCubemap) != 0) return {32768, 32768, 2046 * faces_of_cube};
  if ((flags & cudaArrayLayered) != 0) return {32768, 32768, 2048};
  if (extent.depth == 0) return {131072, 65536, 0};
  return extent.depth > 16384 ? cudaExtent{8192, 8192, 32768} : cudaExtent{16384, 16384, 16384};
}

void check_extent(const cudaExtent& extent, unsigned flags) {
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  refuse_if(extent.width == 0, "the array has no width");
  refuse_if(is_layered ? extent.depth == 0 : extent.height == 0 && extent.depth != 0,
            is_layered ? "the array has no layers" : "the array has a depth, but no height");
  refuse_if((flags & cudaArrayCubemap) != 0 &&
                (extent.width != extent.height ||
                 (is_layered ? extent.depth % faces_of_cube != 0 : extent.depth != faces_of_cube)),
            "a cubemap needs six square faces");
  refuse_if((flags & cudaArrayTextureGather) != 0 && (extent.height == 0 || extent.depth != 0),
            "only an array of two dimensions can be gathered from");
  const cudaExtent most = largest_array(extent, flags);
  refuse_if(extent.width > most.width || extent.height > most.height || extent.depth > most.depth,
            "a side of the array is longer than a card allows");
}

void allocate_array(cudaArray_t& array, const cudaChannelFormatDesc& format,
                    const cudaExtent& extent, unsigned flags) {
  if ((flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0)
    throw Unsupported{"sparse arrays"};
  require_flags(flags, cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                           cudaArrayTextureGather | cudaArrayColorAttachment);
  array = nullptr;
  check_format(format);
  check_extent(extent, flags);
  Image image{
      0,
      format,
      {extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)}};
  image.pitch = extent.width * image.texel_bytes();
  image.start = address_of(driver().allocate("cudaMallocArray", Space::device,
                                             image.pitch * image.sides[1] * image.sides[2], {}));
  // It is never deleted, so a stale handle is recognised.
  create(&array, CallersObject{ObjectKind::array, new cudaArray{image, extent, flags}});
}

void free_array(cudaArray_t array) {
  driver().free(as_pointer(array_of(array).image.start), false, {});
  driver().destroy(ObjectKind::array, array);
}

}  // namespace

const cudaArray& sim::array_of(cudaArray_const_t handle) {
  driver().require(ObjectKind::array, handle);
  return *handle;
}

void sim::check_format(const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindNone) throw Unsupported{"this format of texels"};
  const auto [x, y, z, w, kind] = format;
  const bool is_width_valid = x == 16 || x == 32 || (x == 8 && kind != cudaChannelFormatKindFloat);
  const bool are_alike = z == w && (z == 0 ? y == 0 || y == x : y == x && z == x);
  refuse_if(!is_width_valid || !are_alike || kind == cudaChannelFormatKindNone,
            "a texel must have 1, 2 or 4 equal channels of 8, 16 or 32 bits",
            cudaErrorInvalidChannelDescriptor);
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return api(__func__, [&] { allocate_array(given(array), given(format), extent, flags); });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api(__func__, [&] {
    if (array != nullptr) free_array(array);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return api(__func__, [&] { given(format) = array_of(array).image.format; });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return api(__func__, [&] {
    give_if_asked(format, array_of(array).image.format);
    give_if_asked(extent, array->extent);
    give_if_asked(flags, array->flags);
  });
}

// Each level is half as large as the one before, down to one texel. Layers and faces all stay.
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap,
                                     const cudaChannelFormatDesc* format, cudaExtent extent,
                                     unsigned levels, unsigned flags) {
  return api(__func__, [&] {
    given(mipmap) = nullptr;
    std::vector<cudaArray_t> arrays;
    for (bool has_shrunk = true; has_shrunk && arrays.size() < std::max(levels, 1U);) {
      allocate_array(arrays.emplace_back(), given(format), extent, flags);
      has_shrunk = false;
      for (size_t* side : {&extent.width, &extent.height, &extent.depth}) {
        if (*side <= 1 ||
            (side == &extent.depth && (flags & (cudaArrayLayered | cudaArrayCubemap)) != 0))
          continue;
        *side /= 2;
        has_shrunk = true;
      }
    }
    create(mipmap, CallersObject{ObjectKind::mipmap, new cudaMipmappedArray{arrays}});
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
  return api(__func__, [&] {
    driver().require(ObjectKind::mipmap, mipmap);
    refuse_if(level >= mipmap->levels.size(), "the mipmap has no such level");
    given(array) = mipmap->levels[level];
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return api(__func__, [&] {
    if (mipmap == nullptr) return;
    driver().destroy(ObjectKind::mipmap, mipmap);
    for (cudaArray_t level : mipmap->levels) free_array(level);
  });
}
