#include "ctc_search.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_map>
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
  size_t size() const { return nodes_.size(); }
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
  double greatest = 0;  // the largest of the probabilities that `merge` has summed
};

// Sorts by a key, and drops all but the first `count`.
template <typename T, typename Key>
void keep_best(std::vector<T>& items, size_t count, Key key) {
  std::sort(items.begin(), items.end(), [key](const T& a, const T& b) { return key(a) < key(b); });
  items.resize(std::min(items.size(), count));
}

class Search {
 public:
  Search(const float* probs, int32_t classes, int32_t beam, double floor)
      : probs_(probs), classes_(classes), beam_(beam), floor_(floor) {}

  void advance(int32_t column) {
    find_rivals(probs_ + int64_t{column} * classes_);
    const double best = states_[0].prob * prob(column, rivals_[0]);
    next_.clear();
    for (const State& state : states_) {
      for (int32_t symbol : rivals_) {
        const double odds = state.prob * prob(column, symbol) / best;
        if (odds < floor_) break;
        next_.push_back(step(state, column, symbol, odds));
      }
    }
    log_scale_ += std::log(best);
    merge(2 * beam_);
  }

  std::vector<Hypothesis> finish() {
    next_ = states_;
    for (State& state : next_) state.ending = 0;
    merge(beam_);
    std::vector<Hypothesis> found;
    for (const State& state : states_) {
      found.push_back({texts_.values(state.text), peaks_.values(state.peaks),
                       std::log(state.prob) + log_scale_});
    }
    return found;
  }

 private:
  // Never zero or NaN, so that some text always survives.
  double prob(int32_t column, int32_t symbol) const {
    const float value = probs_[int64_t{column} * classes_ + symbol];
    return value > 1e-30f ? value : 1e-30f;
  }

  // The likeliest symbols of a column, best first. `advance` passes over those under the floor.
  void find_rivals(const float* row) {
    rivals_.clear();
    float least = 0;
    for (int32_t symbol = 0; symbol < classes_; ++symbol) {
      if (row[symbol] > least) {
        rivals_.push_back(symbol);
        least = std::max(least, static_cast<float>(floor_) * row[symbol]);
      }
    }
    if (rivals_.empty()) rivals_.push_back(0);
    keep_best(rivals_, beam_, [row](int32_t symbol) { return std::pair(-row[symbol], symbol); });
  }

  State step(const State& from, int32_t column, int32_t symbol, double odds) {
    State to{from.text, symbol, odds, from.peaks};
    if (symbol && symbol != from.ending) {
      const auto [known, is_new] = longer_.try_emplace(int64_t{from.text} * classes_ + symbol, 0);
      if (is_new) known->second = texts_.append(from.text, symbol);
      to.text = known->second;
      to.peaks = peaks_.append(from.peaks, column);
    } else if (symbol && prob(column, symbol) > prob(peaks_.last(from.peaks), symbol)) {
      to.peaks = peaks_.append(peaks_.head(from.peaks), column);
    }
    return to;
  }

  // Makes `states_` of the `count` likeliest of `next_`, summed where text and ending agree.
  void merge(size_t count) {
    places_.resize(2 * texts_.size(), -1);
    const auto place_of = [this](const State& state) -> int32_t& {
      return places_[2 * state.text + (state.ending != 0)];
    };
    states_.clear();
    for (const State& state : next_) {
      int32_t& place = place_of(state);
      if (place < 0) {
        place = static_cast<int32_t>(states_.size());
        states_.push_back(state);
        states_.back().greatest = state.prob;
        continue;
      }
      State& sum = states_[place];
      sum.prob += state.prob;
      if (state.prob > sum.greatest) sum.greatest = state.prob, sum.peaks = state.peaks;
    }
    for (const State& state : states_) place_of(state) = -1;
    keep_best(states_, count, [](const State& s) { return std::tuple(-s.prob, s.text, s.ending); });
  }

  const float* probs_;
  const int32_t classes_, beam_;
  const double floor_;
  Lists texts_, peaks_;
  std::unordered_map<int64_t, int32_t> longer_;  // a text and a symbol, to their text
  std::vector<State> states_{{0, 0, 1.0, 0}}, next_;
  std::vector<int32_t> rivals_;
  std::vector<int32_t> places_;  // of each text and ending in `states_`, while it is being merged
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
