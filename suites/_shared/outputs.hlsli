// A mesh shader's output variables are arrays over its vertices or primitives, and other stages' are single values.
#include "shapes.hlsli"

#if SHADER_MESH
#define PER_VERTEX [12]
#define PER_PRIMITIVE [4]
#define AT(index) [index]
#else
#define PER_VERTEX
#define PER_PRIMITIVE
#define AT(index)
#endif
