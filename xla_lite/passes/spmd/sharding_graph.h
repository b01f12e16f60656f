#ifndef XLA_LITE_PASSES_SPMD_SHARDING_GRAPH_H_
#define XLA_LITE_PASSES_SPMD_SHARDING_GRAPH_H_

#include <cstddef>
#include <cstdint>
#include <set>
#include <tuple>
#include <vector>

#include "xla_lite/ir/shape.h"
#include "xla_lite/passes/spmd/sharding_rule.h"
#include "xla_lite/passes/spmd/tiling.h"

namespace xla_lite {

// Arrays whose tilings are being worked out, and the rules that tie them.
//
// A tiling only ever gains axes, at the minor end of its open dimensions. What
// an array gets first may rule out something else, so ties are tried in the
// order of how sure they are: those that pass an array through, then from
// operands to results, and last from results back to operands.
class ShardingGraph {
 public:
  explicit ShardingGraph(DeviceAxes& axes) : axes_(axes) {}

  // Gives its number. With `must_be_even`, it takes only full shards.
  int64_t AddArray(const Shape& shape, Annotation annotation,
                   bool must_be_even = false);
  Annotation& at(int64_t array) { return arrays_[array].annotation; }

  // `arrays` are those of the rule, of which the first `operands` are read. An
  // operation that only makes its result larger is surest from the result.
  void Tie(ShardingRule rule, IntList arrays, int64_t operands,
           bool is_surest_backwards = false);
  // For a value that is handed on.
  void TieEqual(int64_t a, int64_t b);

  void Propagate();

 private:
  struct Array {
    Shape shape;
    Annotation annotation;
    bool must_be_even;
    IntList ties;
  };
  struct RuleOnArrays {
    ShardingRule rule;
    IntList arrays;
    int64_t operands;
    bool is_surest_backwards;
  };
  // How unsure it is, the tie, and whether it updates the operands.
  using Task = std::tuple<int, int64_t, bool>;

  void Schedule(int64_t tie);
  void Apply(const RuleOnArrays& tie, bool to_operands);
  bool Extend(Array& array, size_t dimension, const Axes& wanted);

  DeviceAxes& axes_;
  std::vector<Array> arrays_;
  std::vector<RuleOnArrays> ties_;
  std::set<Task> tasks_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_SHARDING_GRAPH_H_
