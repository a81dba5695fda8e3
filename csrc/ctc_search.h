// CTC prefix beam search: the likeliest texts, each with the summed probability of its alignments.
#pragma once

#include <cstdint>
#include <vector>

namespace textdet2 {

struct Hypothesis {
  std::vector<int32_t> symbols;  // without blanks, which are class 0
  std::vector<int32_t> peaks;    // for each symbol, the column that shows it best
  double log_prob;
};

// Searches (columns, classes) probabilities. It keeps `beam` texts at most, best first, and none
// that is under `floor` times as likely as the best.
std::vector<Hypothesis> search_ctc(const float* probs, int32_t columns, int32_t classes,
                                   int32_t beam, double floor);

}  // namespace textdet2
