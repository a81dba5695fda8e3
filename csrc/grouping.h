// Border grouping (BiReg, section 3.3 and equation 4): the logic of one cell, for both devices.
//
// Four passes run over every cell, each finishing before the next starts:
//   seed     makes each kernel cell a component of its own;
//   merge    joins it with its left and upper neighbours (union-find);
//   flatten  points it straight at its root, the component's first cell in raster order;
//   assign   gives each border cell to a kernel, and moves every member by its offset.
// No result depends on the order of the cells within a pass, so the devices agree exactly.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

namespace textdet2 {

enum Channel { kRegion, kKernel, kOffsetX, kOffsetY, kDirectionX, kDirectionY, kChannels };
constexpr int kCellValues = 3;  // the moved x and y, and the kernel logit
constexpr int32_t kNone = -1;

struct Rule {
  float region_logit;  // a cell is text above this
  float kernel_logit;  // a text cell is kernel above this
  double reach;        // gamma: a border cell's kernel is nearer than this many cells
  double min_cosine;   // epsilon: and lies in this cone around its predicted direction
};

// Contiguous buffers for a batch of maps. Cells are indexed row by row within their image.
struct Grid {
  const float* maps;  // (batch, kChannels, height, width)
  int32_t* parents;   // (batch, height, width), scratch
  int32_t* labels;    // (batch, height, width): root + 1 on a kernel, minus that on its border
  float* values;      // (batch, height, width, kCellValues)
  int32_t batch, height, width;

  HOST_DEVICE int64_t cells() const { return int64_t{height} * width; }
  HOST_DEVICE float at(Channel channel, int32_t cell) const { return maps[channel * cells() + cell]; }
  HOST_DEVICE Grid image(int64_t index) const {
    const int64_t skip = index * cells();
    return {maps + skip * kChannels, parents + skip, labels + skip, values + skip * kCellValues,
            1, height, width};
  }
};

// Lowers *slot to at most `value`, and returns what it held.
HOST_DEVICE inline int32_t lower(int32_t* slot, int32_t value) {
#ifdef __CUDA_ARCH__
  return atomicMin(slot, value);
#else
  const int32_t old = *slot;
  if (value < old) *slot = value;
  return old;
#endif
}

// Parents only ever decrease and stay within a component, so a stale read is still an ancestor.
HOST_DEVICE inline int32_t find_root(const int32_t* parents, int32_t cell) {
  while (parents[cell] != cell) cell = parents[cell];
  return cell;
}

HOST_DEVICE inline void unite(int32_t* parents, int32_t a, int32_t b) {
  a = find_root(parents, a);
  b = find_root(parents, b);
  while (a != b) {
    const int32_t low = a < b ? a : b, high = a < b ? b : a;
    const int32_t old = lower(parents + high, low);
    if (old == high) return;
    // Another thread gave `high` a parent first: that one must be joined too.
    a = find_root(parents, old);
    b = low;
  }
}

// The root of the nearest kernel cell inside the cone, or kNone. Ties go to the smaller root.
HOST_DEVICE inline int32_t nearest_kernel(const Grid& grid, const Rule& rule, int32_t cell) {
  const int32_t row = cell / grid.width, column = cell % grid.width;
  const double ux = grid.at(kDirectionX, cell), uy = grid.at(kDirectionY, cell);
  const double cone = rule.min_cosine * rule.min_cosine * (ux * ux + uy * uy);
  const int32_t radius = static_cast<int32_t>(rule.reach);
  double best_distance = rule.reach * rule.reach;  // squared, like `distance`
  int32_t best = kNone;
  for (int32_t dy = row < radius ? -row : -radius; dy <= radius && row + dy < grid.height; ++dy) {
    for (int32_t dx = column < radius ? -column : -radius;
         dx <= radius && column + dx < grid.width; ++dx) {
      const int32_t root = grid.parents[cell + dy * grid.width + dx];
      if (root == kNone) continue;
      const double distance = double(dx) * dx + double(dy) * dy, along = dx * ux + dy * uy;
      const bool is_better = distance < best_distance || (distance == best_distance && root < best);
      if (is_better && along > 0 && along * along > cone * distance) {
        best_distance = distance;
        best = root;
      }
    }
  }
  return best;
}

struct Seed {
  HOST_DEVICE void operator()(const Grid& grid, const Rule& rule, int32_t cell) const {
    const bool is_kernel =
        grid.at(kRegion, cell) > rule.region_logit && grid.at(kKernel, cell) > rule.kernel_logit;
    grid.parents[cell] = is_kernel ? cell : kNone;
  }
};

struct Merge {
  HOST_DEVICE void operator()(const Grid& grid, const Rule&, int32_t cell) const {
    int32_t* parents = grid.parents;
    if (parents[cell] == kNone) return;
    const int32_t left = cell - 1, up = cell - grid.width;
    if (cell % grid.width != 0 && parents[left] != kNone) unite(parents, cell, left);
    if (up >= 0 && parents[up] != kNone) unite(parents, cell, up);
  }
};

struct Flatten {
  HOST_DEVICE void operator()(const Grid& grid, const Rule&, int32_t cell) const {
    if (grid.parents[cell] != kNone) grid.parents[cell] = find_root(grid.parents, cell);
  }
};

struct Assign {
  HOST_DEVICE void operator()(const Grid& grid, const Rule& rule, int32_t cell) const {
    int32_t label = grid.parents[cell] + 1;
    if (label == 0 && grid.at(kRegion, cell) > rule.region_logit) {
      label = -(nearest_kernel(grid, rule, cell) + 1);
    }
    grid.labels[cell] = label;
    float* values = grid.values + int64_t{cell} * kCellValues;
    values[0] = label ? float(cell % grid.width) + 0.5f + grid.at(kOffsetX, cell) : 0;
    values[1] = label ? float(cell / grid.width) + 0.5f + grid.at(kOffsetY, cell) : 0;
    values[2] = label ? grid.at(kKernel, cell) : 0;
  }
};

// `for_each_cell(pass)` is the device's way to run one pass.
template <typename ForEachCell>
void run_passes(ForEachCell for_each_cell) {
  for_each_cell(Seed{});
  for_each_cell(Merge{});
  for_each_cell(Flatten{});
  for_each_cell(Assign{});
}

void group_cpu(const Grid& grid, const Rule& rule);
void group_cuda(const Grid& grid, const Rule& rule, int device, void* stream);

}  // namespace textdet2
