//--- macros, conditionals and an include: -T cs_6_0 -DWIDTH=4
#include "common.h"
#include <common.h>
#define TEXT(x) #x
#define JOIN(a, b) a##b
#define CALL(f, ...) f(__VA_ARGS__)
#define TWICE(x) \
  ((x) + (x))
#if defined(WIDTH) && (WIDTH << 1) % 3 == 2 ? 0x10u > 'a' : !__has_include("other.h")
#error unexpected
#elif __HLSL_VERSION >= 2021
#pragma pack_matrix(row_major)
#else
#undef WIDTH
#endif
#line 100 "renamed.hlsl"
/* é */
[numthreads(WIDTH, 1, 1)] void main(uint JOIN(i, d) : SV_GroupIndex) { Out[id] = CALL(max, TWICE(id), __LINE__); }
#--- next file
#pragma once
#ifndef COMMON_H
RWStructuredBuffer<uint> Out;
#endif
