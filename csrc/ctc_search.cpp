#include "ctc_search.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

namespace textdet2 {
namespace {

// Lists that grow at their end and share their beginnings. Each is an index; 0 is the empty one.
class Lists {
 public:
  int32_t append(int32_t list, int32_t value) {
    nodes_.emplace_back(list, value);
    return static_cast<int32_t>(nodes_.size()) - 1;
  }
  int32_t head(int32_t list) const { return nodes_[list].first; }
  int32_t last(int32_t list) const { return nodes_[list].second; }
  std::vector<int32_t> values(int32_t list) const {
    std::vector<int32_t> values;
    for (; list; list = head(list)) values.push_back(last(list));
    return {values.rbegin(), values.rend()};
  }

 private:
  std::vector<std::pair<int32_t, int32_t>> nodes_{{0, 0}};
};

// The alignments of one text that end in one class: its last symbol, or the blank.
struct State {
  int32_t text, ending;
  double prob;    // of them all
  int32_t peaks;  // of the likeliest
};

class Search {
 public:
  Search(const float* probs, int32_t classes, int32_t beam, double floor)
      : probs_(probs), classes_(classes), beam_(beam), floor_(floor) {}

  void advance(int32_t column) {
    const float* row = probs_ + int64_t{column} * classes_;
    const std::vector<int32_t> rivals = likeliest(row);
    const double best = states_[0].prob * prob(column, rivals[0]);
    std::vector<State> next;
    for (const State& state : states_) {
      for (int32_t symbol : rivals) {
        const double odds = state.prob * prob(column, symbol) / best;
        if (odds < floor_) break;
        next.push_back(step(state, column, symbol, odds));
      }
    }
    log_scale_ += std::log(best);
    states_ = merge(std::move(next), 2 * beam_);
  }

  std::vector<Hypothesis> finish() {
    for (State& state : states_) state.ending = 0;
    std::vector<Hypothesis> found;
    for (const State& state : merge(states_, beam_)) {
      found.push_back({texts_.values(state.text), peaks_.values(state.peaks),
                       std::log(state.prob) + log_scale_});
    }
    return found;
  }

 private:
  // Never zero or NaN, so that some text always survives.
  double prob(int32_t column, int32_t symbol) const {
    return std::fmax(probs_[int64_t{column} * classes_ + symbol], 1e-30f);
  }

  std::vector<int32_t> likeliest(const float* row) const {
    const int32_t best = static_cast<int32_t>(std::max_element(row, row + classes_) - row);
    std::vector<int32_t> rivals{best};
    for (int32_t symbol = 0; symbol < classes_; ++symbol) {
      if (symbol != best && row[symbol] > floor_ * row[best]) rivals.push_back(symbol);
    }
    std::stable_sort(rivals.begin() + 1, rivals.end(),
                     [row](int32_t a, int32_t b) { return row[a] > row[b]; });
    rivals.resize(std::min<size_t>(rivals.size(), beam_));
    return rivals;
  }

  State step(const State& from, int32_t column, int32_t symbol, double odds) {
    State to{from.text, symbol, odds, from.peaks};
    if (symbol && symbol != from.ending) {
      const auto [known, is_new] = longer_.try_emplace({from.text, symbol}, 0);
      if (is_new) known->second = texts_.append(from.text, symbol);
      to.text = known->second;
      to.peaks = peaks_.append(from.peaks, column);
    } else if (symbol && prob(column, symbol) > prob(peaks_.last(from.peaks), symbol)) {
      to.peaks = peaks_.append(peaks_.head(from.peaks), column);
    }
    return to;
  }

  // Sums the states that agree in text and ending, and keeps the `count` likeliest, best first.
  static std::vector<State> merge(std::vector<State> states, size_t count) {
    std::stable_sort(states.begin(), states.end(), [](const State& a, const State& b) {
      return std::tie(a.text, a.ending, b.prob) < std::tie(b.text, b.ending, a.prob);
    });
    std::vector<State> merged;
    for (const State& state : states) {
      if (!merged.empty() && merged.back().text == state.text &&
          merged.back().ending == state.ending) {
        merged.back().prob += state.prob;
      } else {
        merged.push_back(state);
      }
    }
    std::stable_sort(merged.begin(), merged.end(),
                     [](const State& a, const State& b) { return a.prob > b.prob; });
    merged.resize(std::min(merged.size(), count));
    return merged;
  }

  const float* probs_;
  const int32_t classes_, beam_;
  const double floor_;
  Lists texts_, peaks_;
  std::map<std::pair<int32_t, int32_t>, int32_t> longer_;  // a text and a symbol, to their text
  std::vector<State> states_{{0, 0, 1.0, 0}};
  double log_scale_ = 0;  // divided out of the states' probabilities, which would underflow
};

}  // namespace

std::vector<Hypothesis> search_ctc(const float* probs, int32_t columns, int32_t classes,
                                   int32_t beam, double floor) {
  Search search(probs, classes, beam, floor);
  for (int32_t column = 0; column < columns; ++column) search.advance(column);
  return search.finish();
}

}  // namespace textdet2
