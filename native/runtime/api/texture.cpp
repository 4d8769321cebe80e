#include "core/texture.h"

#include "core/status.h"
#include "entries.h"

namespace anywarp::api {

void CreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                         const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  if (view) fail(cudaErrorNotSupported, "a texture cannot have a resource view");
  given(texture) = 0;
  *texture = createTexture({given(resource), given(sampling)});
}

void DestroyTextureObject(cudaTextureObject_t texture) {
  if (texture) destroyTexture(texture);
}

void GetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
  given(resource) = findTexture(texture).resource;
}

void GetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t texture) {
  given(sampling) = findTexture(texture).sampling;
}

void CreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  require(surface && given(resource).resType == cudaResourceTypeArray);
  *surface = createTexture({*resource, {}});
}

void DestroySurfaceObject(cudaSurfaceObject_t surface) { DestroyTextureObject(surface); }

}  // namespace anywarp::api
