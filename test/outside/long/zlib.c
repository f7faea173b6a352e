// zlib, as Debian has it, in 256 threads at once.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cc-on-device -O2 -w -DHAVE_UNISTD_H -c %sources/zlib/*.c && ar rcs libz.a *.o
// RUN: %cc -O2 -I %sources/zlib %s libz.a -o pack && %passes-on-device ./pack

#include "check.h"

#include <string.h>
#include <zlib.h>

enum { Threads = 256, Bytes = 400 };

/// Gives the checksum of the packed bytes, or 0 if they do not unpack.
static unsigned long pack(int seed) {
  unsigned char plain[Bytes], packed[2 * Bytes], unpacked[Bytes];
  for (int i = 0; i < Bytes; i++)
    plain[i] = 'a' + (i * i + seed) % (3 + seed % 11);
  z_stream stream = {.next_in = plain,
                     .avail_in = Bytes,
                     .next_out = packed,
                     .avail_out = sizeof packed};
  uLongf length = Bytes;
  if (deflateInit2(&stream, 6, Z_DEFLATED, 9, 1, Z_DEFAULT_STRATEGY) ||
      deflate(&stream, Z_FINISH) != Z_STREAM_END || deflateEnd(&stream) ||
      uncompress(unpacked, &length, packed, stream.total_out) ||
      memcmp(plain, unpacked, Bytes) != 0)
    return 0;
  return crc32(0, packed, stream.total_out);
}

int main(void) {
  unsigned long sums[Threads];
#pragma omp target teams distribute parallel for map(from : sums)
  for (int i = 0; i < Threads; i++)
    sums[i] = pack(i);
  for (int i = 0; i < Threads; i++)
    EXPECT(sums[i] != 0 && sums[i] == pack(i));
  puts("ok");
}
