#include "grouping.h"

namespace textdet2 {

void group_cpu(const Grid& grid, const Rule& rule) {
  for (int32_t index = 0; index < grid.batch; ++index) {
    const Grid image = grid.image(index);
    run_passes([&](auto pass) {
      for (int32_t cell = 0; cell < image.cells(); ++cell) pass(image, rule, cell);
    });
  }
}

}  // namespace textdet2
