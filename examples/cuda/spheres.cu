// usage: spheres IMAGE.ppm
// Traces rays between mirrors, by recursion, and writes the image from the
// device. Forty bounces do not fit on the hardware stack.
#include <cstdio>
#include <cstring>

constexpr int Width = 48, Height = 32, Bounces = 40;

struct Vector {
  float x, y, z;
  __device__ Vector operator+(Vector v) const {
    return {x + v.x, y + v.y, z + v.z};
  }
  __device__ Vector operator-(Vector v) const {
    return {x - v.x, y - v.y, z - v.z};
  }
  __device__ Vector operator*(float s) const { return {x * s, y * s, z * s}; }
  __device__ float dot(Vector v) const { return x * v.x + y * v.y + z * v.z; }
  __device__ Vector unit() const { return *this * rsqrtf(dot(*this)); }
};

struct Sphere {
  Vector centre, colour;
  float radius;

  // How far along the ray it is first hit, or a negative number.
  __device__ float distance(Vector from, Vector along) const {
    Vector offset = centre - from;
    float middle = offset.dot(along);
    float square = radius * radius - offset.dot(offset) + middle * middle;
    if (square < 0)
      return -1;
    float half = sqrtf(square);
    return middle - half > 0.01f ? middle - half : middle + half;
  }
};

// The last encloses the others, so no ray ever leaves.
__constant__ Sphere scene[] = {{{-1.1f, 0, 4}, {1, 0.2f, 0.2f}, 1},
                               {{1.1f, 0, 4}, {0.2f, 0.4f, 1}, 1},
                               {{0, 0, 0}, {0.1f, 0.1f, 0.1f}, 12}};
__device__ unsigned char pixels[Height][Width][3];
__device__ char path[256];
__device__ bool isSaved;

__device__ Vector trace(Vector from, Vector along, int bounces) {
  const Sphere *nearest = nullptr;
  float least = 1e9f;
  for (const Sphere &sphere : scene)
    if (float distance = sphere.distance(from, along);
        distance > 0.01f && distance < least) {
      nearest = &sphere;
      least = distance;
    }
  if (!nearest || bounces == 0)
    return {};
  Vector point = from + along * least;
  Vector normal = (point - nearest->centre).unit();
  float facing = along.dot(normal);
  Vector mirrored = trace(point, along - normal * (2 * facing), bounces - 1);
  return nearest->colour * (0.6f * fabsf(facing)) + mirrored * 0.4f;
}

__global__ void render() {
  int x = threadIdx.x, y = blockIdx.x;
  Vector along = {(x - Width / 2.f) / Height, (Height / 2.f - y) / Height, 1};
  Vector colour = trace({}, along.unit(), Bounces) * 255;
  pixels[y][x][0] = colour.x;
  pixels[y][x][1] = colour.y;
  pixels[y][x][2] = colour.z;
}

__global__ void save() {
  FILE *file = fopen(path, "wb");
  if (!file)
    return perror(path);
  fprintf(file, "P6\n%d %d\n255\n", Width, Height);
  bool isWhole = fwrite(pixels, sizeof pixels, 1, file) == 1;
  isSaved = fclose(file) == 0 && isWhole;
}

int main(int argc, char **argv) {
  const char *name = argc > 1 ? argv[1] : "spheres.ppm";
  cudaMemcpyToSymbol(path, name, std::strlen(name) + 1);
  render<<<Height, Width>>>();
  save<<<1, 1>>>();

  bool succeeded = false;
  cudaMemcpyFromSymbol(&succeeded, isSaved, sizeof succeeded);
  if (cudaError_t error = cudaGetLastError())
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  else if (succeeded)
    std::printf("the device wrote %s\n", name);
  return !succeeded;
}
