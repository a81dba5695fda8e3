#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

#include "grouping.h"

namespace textdet2 {
namespace {

constexpr int kThreads = 256;

template <typename Pass>
__global__ void run_pass(Grid grid, Rule rule, Pass pass) {
  const int64_t index = int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (index < grid.batch * grid.cells()) {
    pass(grid.image(index / grid.cells()), rule, static_cast<int32_t>(index % grid.cells()));
  }
}

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("border grouping: ") + cudaGetErrorString(status));
  }
}

}  // namespace

void group_cuda(const Grid& grid, const Rule& rule, int device, void* stream) {
  const auto blocks = static_cast<unsigned>((grid.batch * grid.cells() + kThreads - 1) / kThreads);
  if (blocks == 0) return;
  check(cudaSetDevice(device));
  run_passes([&](auto pass) {
    run_pass<<<blocks, kThreads, 0, static_cast<cudaStream_t>(stream)>>>(grid, rule, pass);
    check(cudaGetLastError());
  });
}

}  // namespace textdet2
