RWStructuredBuffer<uint> counts : register(u0);

[numthreads(64, 1, 1)]
void clear(uint index : SV_DispatchThreadID) { counts[index] = 0; }
