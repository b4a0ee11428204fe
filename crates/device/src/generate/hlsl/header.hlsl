#ifdef __HLSL_ENABLE_16_BIT
typedef uint16_t Short;
#else
typedef uint Short;
#endif
typedef uint Words[4];
struct Inner {
  uint a; float2 b; uint c[4];
  static Inner make(uint a, float2 b, Words c) { Inner made = { a, b, c }; return made; }
  uint sum() { return a + c[0] + c[3]; }
  Inner operator+(Inner other) { Inner sum = other; sum.a += a; sum.c[1] ^= c[2]; return sum; }
  uint operator[](uint at) { return c[at & 3u]; }
};
struct Outer { Inner inner; uint3 v; float2x2 m; bool f; };
struct Derived : Inner { uint extra; uint all() { return sum() * 3u + extra; } };
struct Packed { uint low : 5; int middle : 9; uint high : 20; };
enum class Mode : uint { Off, On = 5, Loud };
[[vk::binding(0)]] RWStructuredBuffer<uint> data;
[[vk::binding(1)]] cbuffer Inputs { uint4 given[2]; };
[[vk::binding(2)]] RWByteAddressBuffer bytes;
[[vk::constant_id(0)]] const uint SPECIAL = 1u;
static const uint TABLE[4] = { 7u, 0u, 4000000000u, 19u };
groupshared uint tile[8];
static uint ID;
static uint hash = 1u;
#define SLOT(i) data[ID * 8u + ((i) & 7u)]
#define barrier GroupMemoryBarrierWithGroupSync
void mix_in(uint x) { hash = hash * 31u + x; }
Words words(uint a, uint b, uint c, uint d) { Words made = { a, b, c, d }; return made; }
Words choose_words(bool first, Words a, Words b) { if (first) return a; return b; }
Outer outer(Inner inner, uint3 v, float2x2 m, bool f) { Outer made = { inner, v, m, f }; return made; }
uint derived(Inner base, uint extra) { Derived made = { base, extra }; return made.all() + ((Inner)made).c[1]; }
Packed packed(uint low, int middle) { Packed made = (Packed)0; made.low = low; made.middle = middle; made.high = low; return made; }
uint kind(uint x) { return x + 1u; }
uint kind(int x) { return 2u; }
uint kind(float x, uint base = 3u) { return base; }
uint kind(Mode x) { return 4u + (uint)x; }
template<typename M> M bounded(M m) { return clamp(m, -16.0, 16.0); }
template<typename V> V choose(bool first, V a, V b) { if (first) return a; return b; }
template<typename V, int N> V total(vector<V, N> parts) { V sum = 0; for (int at = 0; at < N; at++) sum += parts[at]; return sum; }
template<typename V> struct Rank { static const uint value = 0u; };
template<> struct Rank<int> { static const uint value = 1u; };
template<typename V, int N> struct Rank<vector<V, N> > { static const uint value = 10u * N + Rank<V>::value; };
template<typename V> uint rank(V x) { return Rank<V>::value; }
template<typename V> struct Box { V held; V swap(V next) { V old = held; held = next; return old; } };
template<typename V> V boxed(V a, V b) { Box<V> box; box.held = a; box.swap(b); return box.swap(a); }
struct Sink {
  RWStructuredBuffer<uint> target; uint base;
  void add(uint at, uint x) { target[base + (at & 7u)] += x; }
};
void sink(uint at, uint x) { Sink made; made.target = data; made.base = ID * 8u; made.add(at, x); }
