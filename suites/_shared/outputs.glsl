// The twin of outputs.hlsli. VERTEX, FACET and LABEL name the outputs of `primitive` and `corner`.
#include "shapes.glsl"

#if SHADER_MESH
#extension GL_EXT_mesh_shader : require
#if POINTS
layout(local_size_x = 12) in;
layout(points, max_vertices = 12, max_primitives = 12) out;
#else
layout(local_size_x = 4) in;
layout(triangles, max_vertices = 12, max_primitives = 4) out;
#endif
#ifdef FACET_MEMBER // the whole block would need shading rates
perprimitiveEXT out gl_MeshPerPrimitiveEXT { FACET_MEMBER; } gl_MeshPrimitivesEXT[];
#endif
layout(location = 0) flat out uint labels[];
#define VERTEX(name) gl_MeshVerticesEXT[3 * primitive + corner].name
#define FACET(name) gl_MeshPrimitivesEXT[primitive].name
#define LABEL labels[3 * primitive + corner]
#elif SHADER_LAST
layout(location = 0) flat out uint LABEL;
#define VERTEX(name) name
#define FACET(name) name
#elif SHADER_PIXEL
layout(location = 0) flat in uint label;
#endif
