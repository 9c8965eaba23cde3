/* The few vector operations that C cannot say. Kernels are written once against these, and compiled for
 * AVX-512, AVX2 and plain C. A mask has one bit for each lane. */
#ifndef KII_BASE_LANES_H
#define KII_BASE_LANES_H

#include "base/bits.h"

#if defined(__AVX512VPOPCNTDQ__)
enum { LANES = 8 };
#elif defined(__AVX2__)
enum { LANES = 4 };
#else
enum { LANES = 1 };
#endif
/* Buffers are padded for the widest instruction set. */
enum { MOST_LANES = 8, ALL_LANES = (1 << LANES) - 1 };

typedef uint64_t Lanes __attribute__((vector_size(8 * LANES)));

INLINE Lanes lanes_all(uint64_t value) { return (Lanes){0} + value; }

INLINE Lanes lanes_load(const Bits *from) {
  Lanes lanes;
  memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

INLINE void lanes_store(Bits *to, Lanes lanes) { memcpy(to, &lanes, sizeof lanes); }

INLINE Lanes lanes_numbered(void) { return lanes_load((const Bits[MOST_LANES]){0, 1, 2, 3, 4, 5, 6, 7}); }

/* All ones in the lanes that are zero. */
INLINE Lanes lanes_zero(Lanes lanes) { return (Lanes)(lanes == 0); }

#if defined(__AVX512VPOPCNTDQ__)
#include <immintrin.h>

INLINE unsigned lanes_mask(Lanes truth) { return _mm512_test_epi64_mask((__m512i)truth, (__m512i)truth); }
INLINE Lanes lanes_ones(Lanes lanes) { return (Lanes)_mm512_popcnt_epi64((__m512i)lanes); }
INLINE Lanes lanes_min(Lanes a, Lanes b) { return (Lanes)_mm512_min_epu64((__m512i)a, (__m512i)b); }
INLINE uint64_t lanes_and(Lanes lanes) { return (uint64_t)_mm512_reduce_and_epi64((__m512i)lanes); }
INLINE uint64_t lanes_least(Lanes lanes) { return _mm512_reduce_min_epu64((__m512i)lanes); }

INLINE Lanes lanes_pack(Lanes lanes, unsigned mask) {
  return (Lanes)_mm512_maskz_compress_epi64((__mmask8)mask, (__m512i)lanes);
}

#elif defined(__AVX2__)
#include <immintrin.h>

INLINE unsigned lanes_mask(Lanes truth) { return (unsigned)_mm256_movemask_pd((__m256d)truth); }

/* Looks up each nibble and sums the bytes (Mula, Kurz and Lemire 2018). */
INLINE Lanes lanes_ones(Lanes lanes) {
  const __m256i table =
      (__m256i)(Lanes){0x0302020102010100, 0x0403030203020201, 0x0302020102010100, 0x0403030203020201};
  __m256i low = _mm256_shuffle_epi8(table, (__m256i)(lanes & 0x0f0f0f0f0f0f0f0f));
  __m256i high = _mm256_shuffle_epi8(table, (__m256i)(lanes >> 4 & 0x0f0f0f0f0f0f0f0f));
  return (Lanes)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
}

/* Positive normal doubles are ordered as their bits are, and AVX2 has a minimum only for them. */
INLINE Lanes lanes_min(Lanes a, Lanes b) { return (Lanes)_mm256_min_pd((__m256d)a, (__m256d)b); }
INLINE uint64_t lanes_and(Lanes lanes) { return lanes[0] & lanes[1] & lanes[2] & lanes[3]; }
INLINE uint64_t lanes_least(Lanes lanes) { return MIN(MIN(lanes[0], lanes[1]), MIN(lanes[2], lanes[3])); }

INLINE Lanes lanes_pack(Lanes lanes, unsigned mask) {
#define L(i) (((2ULL * (i) + 1) << 32) | 2ULL * (i))
  static const Lanes orders[16] = {{0},
                                   {L(0)},
                                   {L(1)},
                                   {L(0), L(1)},
                                   {L(2)},
                                   {L(0), L(2)},
                                   {L(1), L(2)},
                                   {L(0), L(1), L(2)},
                                   {L(3)},
                                   {L(0), L(3)},
                                   {L(1), L(3)},
                                   {L(0), L(1), L(3)},
                                   {L(2), L(3)},
                                   {L(0), L(2), L(3)},
                                   {L(1), L(2), L(3)},
                                   {L(0), L(1), L(2), L(3)}};
#undef L
  return (Lanes)_mm256_permutevar8x32_epi32((__m256i)lanes, (__m256i)orders[mask]);
}

#else

/* The mask of the lanes that are all ones; the others must be zero. */
INLINE unsigned lanes_mask(Lanes truth) { return truth[0] & 1; }
/* The number of ones in each lane. */
INLINE Lanes lanes_ones(Lanes lanes) { return lanes_all(ones(lanes[0])); }
/* Both arguments must have LANES_ORDERED set, and no higher bit. */
INLINE Lanes lanes_min(Lanes a, Lanes b) { return lanes_all(MIN(a[0], b[0])); }
/* The bits that all lanes have; and the least lane. */
INLINE uint64_t lanes_and(Lanes lanes) { return lanes[0]; }
INLINE uint64_t lanes_least(Lanes lanes) { return lanes[0]; }

/* Moves the lanes of the mask to the front. */
INLINE Lanes lanes_pack(Lanes lanes, unsigned mask) {
  (void)mask;
  return lanes;
}

#endif

#define LANES_ORDERED ((uint64_t)1 << 61)

#endif
