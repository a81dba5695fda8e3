// Buffers arrive as addresses, and torch's headers stay out, so one build serves every torch.
// textdet2/ops owns the buffers and checks their shapes.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>
#include <tuple>
#include <utility>
#include <vector>

#include "ctc_search.h"
#include "grouping.h"

namespace py = pybind11;

namespace textdet2 {
namespace {

using Addresses = std::array<std::uintptr_t, 4>;  // maps, parents, labels, values
using Shape = std::array<int32_t, 3>;             // batch, height, width
using RuleFields = std::tuple<float, float, double, double>;

Grid make_grid(const Addresses& at, const Shape& shape) {
  return {reinterpret_cast<const float*>(at[0]), reinterpret_cast<int32_t*>(at[1]),
          reinterpret_cast<int32_t*>(at[2]), reinterpret_cast<float*>(at[3]),
          shape[0], shape[1], shape[2]};
}

Rule make_rule(const RuleFields& fields) {
  return std::apply([](auto... field) { return Rule{field...}; }, fields);
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  module.def(
      "group_cpu",
      [](const Addresses& at, const Shape& shape, const RuleFields& rule) {
        group_cpu(make_grid(at, shape), make_rule(rule));
      },
      py::call_guard<py::gil_scoped_release>());
  module.def(
      "search_ctc",
      [](std::uintptr_t at, const std::array<int32_t, 2>& shape, int32_t beam, double floor) {
        const auto* probs = reinterpret_cast<const float*>(at);
        std::vector<std::tuple<std::vector<int32_t>, std::vector<int32_t>, double>> fields;
        for (Hypothesis& found : search_ctc(probs, shape[0], shape[1], beam, floor)) {
          fields.emplace_back(std::move(found.symbols), std::move(found.peaks), found.log_prob);
        }
        return fields;
      },
      py::call_guard<py::gil_scoped_release>());
#ifdef WITH_CUDA
  module.def(
      "group_cuda",
      [](const Addresses& at, const Shape& shape, const RuleFields& rule, int device,
         std::uintptr_t stream) {
        group_cuda(make_grid(at, shape), make_rule(rule), device, reinterpret_cast<void*>(stream));
      },
      py::call_guard<py::gil_scoped_release>());
#endif
}

}  // namespace textdet2
