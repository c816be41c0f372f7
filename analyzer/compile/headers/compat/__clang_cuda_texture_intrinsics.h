// Clang's header of this name takes a third of the time of a small file, and all that counts is that texels are data.
#ifndef __SMEMLINT__
#include_next <__clang_cuda_texture_intrinsics.h>
#else
#pragma once

namespace smemlint_textures {

template <class Texel> __device__ auto componentOf(Texel* texel) -> decltype(texel->x);
template <class Texel, class... None> __device__ Texel componentOf(Texel* texel, None...);

template <class Component> __device__ void sample(Component& component) {
  unsigned long long bits;
  asm volatile("suld %0, [0];" : "=l"(bits));
  component = bits;
}

__device__ inline void sample(float& component) { asm volatile("suld %0, [0];" : "=f"(component)); }

template <class Texel> __device__ void fill(Texel* texel) {
  using Component = decltype(componentOf(texel));
#pragma unroll
  for (unsigned index = 0; index < sizeof(Texel) / sizeof(Component); ++index) sample(((Component*)texel)[index]);
}

__device__ inline int setIfResidency(unsigned char* isResident) { return sample(*isResident), 0; }
template <class Other> __device__ int setIfResidency(Other) { return 0; }

} // namespace smemlint_textures

// A write passes a copy of its value, so it does no harm to fill that too.
template <class Texel, class... Rest> __device__ void __nv_tex_surf_handler(const char*, Texel* texel, Rest... rest) {
  smemlint_textures::fill(texel);
  int each[] = {smemlint_textures::setIfResidency(rest)...};
}
#endif
