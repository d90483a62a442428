StructuredBuffer<float> values : register(t0);
RWStructuredBuffer<float> seen : register(u1);

[numthreads(1, 1, 1)]
void main() {
  seen[0] = values[0] + 0.0;
  seen[1] = values[1] * 0.0;
  seen[2] = -values[1];
}
