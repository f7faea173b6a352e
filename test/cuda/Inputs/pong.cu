// The other half of the cycle in recursion-across-units.cu.
__device__ long ping(int depth, const long *above);

__device__ long pong(int depth, const long *above) {
  long mine[4] = {above[0] + 1, depth};
  return depth ? ping(depth - 1, mine) + mine[1] : mine[0];
}

__device__ int wide(int index, int levels);

__device__ int wider(int index) {
  volatile int frame[225];
  frame[index] = 1;
  return frame[index] + (index ? 0 : wide(index, 0));
}
