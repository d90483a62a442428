// The vertex of the cases that are about a primitive's outputs: primitive p has the label 10 + p, and lies at PLACE.
#include "outputs.hlsli"

#ifndef PLACE
#define PLACE(primitive, corner) Spike(primitive, 0.0, corner)
#endif

struct Vertex {
  nointerpolation uint label : LABEL;
  float4 position : SV_Position;
};

Vertex MakeVertex(uint primitive, uint corner) {
  Vertex vertex = { 10 + primitive, PLACE(primitive, corner) };
  return vertex;
}
