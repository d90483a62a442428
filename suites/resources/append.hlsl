AppendStructuredBuffer<uint> found : register(u0);

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  if (id.x % 3 == 0)
    found.Append(10 + id.x);
}
