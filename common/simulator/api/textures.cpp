// The runtime's functions for texture objects and surface objects.
#include "common/simulator/api/arrays.hpp"

using namespace sim;

namespace {

constexpr Address texture_start_alignment = 512;
constexpr std::size_t texture_pitch_alignment = 32;

struct TextureDescriptions {
  std::map<cudaTextureObject_t, std::pair<cudaResourceDesc, cudaTextureDesc>> by_object;
};

Image image_of(const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray) return array_of(resource.res.array.array).image;
  if (resource.resType == cudaResourceTypeMipmappedArray)
    throw Unsupported{"textures that sample a mipmap"};
  Image image;
  if (resource.resType == cudaResourceTypePitch2D) {
    const auto& memory = resource.res.pitch2D;
    image = {address_of(memory.devPtr),
             memory.desc,
             {memory.width, memory.height, 1},
             memory.pitchInBytes};
    check_format(image.format);
    refuse_if(image.pitch % texture_pitch_alignment != 0,
              "its pitch is not a multiple of 32 bytes");
    refuse_if(memory.width * image.texel_bytes() > image.pitch, "a row is wider than the pitch");
  } else {
    refuse_if(resource.resType != cudaResourceTypeLinear, "its resType is not valid");
    image = {address_of(resource.res.linear.devPtr), resource.res.linear.desc};
    check_format(image.format);
    image.sides[0] = resource.res.linear.sizeInBytes / image.texel_bytes();
  }
  const auto allocation = driver().memory_at(as_pointer(image.start));
  if (!allocation) throw ApiError{cudaErrorInvalidValue, "its memory is not on the device"};
  // A card's allocations are aligned for textures, and the simulator's to only half of that.
  refuse_if((image.start - allocation->range.start) % texture_start_alignment != 0 ||
                image.start % (texture_start_alignment / 2) != 0,
            "its memory does not start at a multiple of 512 bytes");
  return image;
}

void create_texture(cudaTextureObject_t& object, const cudaResourceDesc& resource,
                    const cudaTextureDesc& sampling) {
  const Image image = image_of(resource);
  if (image.format.f != cudaChannelFormatKindFloat) {
    const bool gives_floats = sampling.readMode == cudaReadModeNormalizedFloat;
    refuse_if(!gives_floats && sampling.filterMode == cudaFilterModeLinear,
              "integers cannot be filtered", cudaErrorInvalidFilterSetting);
    refuse_if(gives_floats && image.format.x == 32,
              "integers of 32 bits cannot be read as normalised floats",
              cudaErrorInvalidNormSetting);
  }
  object = address_of(driver().create(Texture{image, sampling}));
  until_reset<TextureDescriptions>().by_object[object] = {resource, sampling};
}

cudaError_t destroy_texture(const char* function, cudaTextureObject_t object) {
  return api(function, [&] {
    driver().destroy(ObjectKind::texture, as_pointer(object));
    until_reset<TextureDescriptions>().by_object.erase(object);
  });
}

const auto& descriptions_of(cudaTextureObject_t object) {
  const auto& all = until_reset<TextureDescriptions>().by_object;
  refuse_if(!all.contains(object), "the object has been destroyed or never created");
  return all.at(object);
}

}  // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  return api(__func__, [&] {
    if (view != nullptr) throw Unsupported{"views of a texture's resource"};
    create_texture(given(object), given(resource), given(sampling));
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  return api(__func__, [&] {
    refuse_if(given(resource).resType != cudaResourceTypeArray, "a surface needs a cudaArray");
    create_texture(given(object), *resource, {});
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return destroy_texture(__func__, object);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return destroy_texture(__func__, object);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t object) {
  return api(__func__, [&] { given(resource) = descriptions_of(object).first; });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t object) {
  return api(__func__, [&] { given(resource) = descriptions_of(object).first; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t object) {
  return api(__func__, [&] { given(sampling) = descriptions_of(object).second; });
}
