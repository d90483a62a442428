#if TAKES_POINTS
#define PRIMITIVE point
#define COUNT 1
#elif TAKES_LINES
#define PRIMITIVE line
#define COUNT 2
#elif TAKES_TRIANGLES
#define PRIMITIVE triangle
#define COUNT 3
#elif TAKES_LINES_ADJACENT
#define PRIMITIVE lineadj
#define COUNT 4
#elif TAKES_TRIANGLES_ADJACENT
#define PRIMITIVE triangleadj
#define COUNT 6
#endif

struct Point {
  uint number : NUMBER;
  float4 position : SV_Position;
};

#if SHADER_VERTEX
Point main(uint vertex : SV_VertexID) {
  Point output = { vertex, 0.0, 0.0, 0.0, 1.0 };
  return output;
}

#else
RWStructuredBuffer<uint> seen : register(u0);

[maxvertexcount(2)]
void main(PRIMITIVE Point points[COUNT], uint primitive : SV_PrimitiveID,
          inout LineStream<Point> stream) {
  for (uint corner = 0; corner < COUNT; ++corner)
    seen[points[corner].number] = 100 + primitive;
}
#endif
