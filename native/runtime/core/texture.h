// Texture and surface objects. A handle is the device address of a texture::Descriptor.
#pragma once

#include <driver_types.h>

namespace anywarp {

struct TextureObject {
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
};

// A surface is a texture that is never sampled.
unsigned long long createTexture(const TextureObject& object);
TextureObject findTexture(unsigned long long handle);
void destroyTexture(unsigned long long handle);

}  // namespace anywarp
