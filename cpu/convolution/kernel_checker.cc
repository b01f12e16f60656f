#include "cpu/convolution/kernel_checker.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "cpu/convolution/convolution_canonicalizer.h"
#include "cpu/convolution/plan_convolution.h"
#include "cpu/convolution/product_kernel.h"
#include "cpu/convolution/winograd.h"
#include "cpu/dot/dot_canonicalizer.h"
#include "parser/parser.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/interpreter/random_inputs.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::cpu {

namespace {

constexpr std::byte kPoison{0xFF};

class GuardedBuffer {
 public:
  explicit GuardedBuffer(int64_t size)
      : usable_(RoundUp(size, getpagesize())),
        base_(static_cast<std::byte*>(
            mmap(nullptr, usable_ + getpagesize(), PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
        data_(base_ + usable_ - size) {
    mprotect(base_ + usable_, getpagesize(), PROT_NONE);
    std::fill_n(base_, usable_, kPoison);
  }
  explicit GuardedBuffer(const Literal& value)
      : GuardedBuffer(value.size_bytes()) {
    std::copy_n(value.data(), value.size_bytes(), data_);
  }
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer() { munmap(base_, usable_ + getpagesize()); }

  std::byte* data() const { return data_; }

 private:
  int64_t usable_;
  std::byte* base_;
  std::byte* data_;
};

struct Setting {
  int vector_bits;
  ThreadPool* pool;  // Null for RunRows.
  bool by_winograd;
};

// Computes blocks of rows of growing size, each into a result of its own.
absl::Status RunByRows(const RowKernel& kernel, void* lhs, void* rhs,
                       const Shape& shape, std::byte* result) {
  if (shape.ElementCount() == 0) return absl::OkStatus();
  const int64_t length = shape.IsScalar() ? 1 : shape.dimensions().back();
  const int64_t rows = shape.ElementCount() / length;
  const int64_t row_bytes = shape.ByteSize() / rows;
  for (int64_t begin = 0, end; begin < rows; begin = end) {
    end = std::min(rows, 3 * begin + 2);
    const GuardedBuffer scratch(kernel.row_scratch_bytes(end - begin));
    const GuardedBuffer block(shape.ByteSize());
    void* buffers[] = {lhs, rhs, block.data()};
    kernel.RunRows(buffers, begin, end, scratch.data());
    std::byte* first = block.data() + begin * row_bytes;
    const int64_t bytes = (end - begin) * row_bytes;
    std::copy_n(first, bytes, result + begin * row_bytes);
    std::fill_n(first, bytes, kPoison);
    if (std::count(block.data(), block.data() + shape.ByteSize(), kPoison) !=
        shape.ByteSize()) {
      return absl::InternalError("RunRows wrote to another row");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Literal> RunKernel(const HloInstruction& op,
                                  absl::Span<const Literal> operands,
                                  const Setting& setting) {
  XL_ASSIGN_OR_RETURN(const std::unique_ptr<RowKernel> kernel,
                      MakeProductKernel(op, setting.vector_bits));
  const GuardedBuffer lhs(operands[0]), rhs(operands[1]);
  const GuardedBuffer result(op.shape().ByteSize());
  if (setting.pool == nullptr) {
    XL_RETURN_IF_ERROR(
        RunByRows(*kernel, lhs.data(), rhs.data(), op.shape(), result.data()));
  } else {
    const ScratchSize size = kernel->scratch();
    if (size.per_thread > 1 << 20) {
      return absl::InternalError("a thread needs over 1 MB of scratch");
    }
    const GuardedBuffer shared(size.shared);
    const GuardedBuffer own(size.per_thread * setting.pool->size());
    void* buffers[] = {lhs.data(), rhs.data(), result.data()};
    const KernelContext context = {setting.pool, shared.data(), own.data(),
                                   size.per_thread};
    if (setting.by_winograd) {
      const auto winograd =
          Winograd::Plan(*PlanConvolution(op), setting.vector_bits);
      if (winograd == nullptr || !winograd->Run(buffers, context)) {
        return absl::InternalError("Winograd's method gave no result");
      }
    } else {
      kernel->Run(buffers, context);
    }
  }
  XL_ASSIGN_OR_RETURN(Literal value, Literal::Zeros(op.shape()));
  std::copy_n(result.data(), value.size_bytes(), value.mutable_data());
  return value;
}

absl::StatusOr<Literal> Evaluate(const HloComputation& computation,
                                 absl::Span<const Literal> arguments,
                                 const Setting& setting) {
  std::map<int64_t, Literal> values;
  for (const HloInstruction* op : computation.PostOrder()) {
    std::vector<Literal> operands;
    for (const HloInstruction* operand : op->operands()) {
      operands.push_back(values[operand->id()]);
    }
    Literal& value = values[op->id()];
    if (op->opcode() == HloOpcode::kParameter) {
      value = arguments[op->Get(attr::kParameterNumber)];
    } else if (op->opcode() == HloOpcode::kDot ||
               op->opcode() == HloOpcode::kConvolution) {
      XL_ASSIGN_OR_RETURN(value, RunKernel(*op, operands, setting));
    } else {
      XL_ASSIGN_OR_RETURN(value, InterpretInstruction(*op, operands));
    }
  }
  return values[computation.root()->id()];
}

}  // namespace

absl::Status CheckKernels(const std::string& text,
                          const CheckOptions& options) {
  XL_ASSIGN_OR_RETURN(const auto module, ParseModule(text));
  std::vector<Literal> inputs = options.arguments;
  if (inputs.empty()) {
    std::vector<Shape> shapes;
    for (const HloInstruction* parameter : module->entry()->parameters()) {
      shapes.push_back(parameter->shape());
    }
    XL_ASSIGN_OR_RETURN(inputs, RandomInputs(shapes, {.seed = options.seed}));
  }
  XL_ASSIGN_OR_RETURN(const Literal expected, Interpret(*module, inputs));

  for (const auto pass : {CanonicalizeDots, CanonicalizeConvolutions}) {
    XL_RETURN_IF_ERROR(pass(*module).status());
    XL_ASSIGN_OR_RETURN(const bool changed_again, pass(*module));
    if (changed_again) return absl::InternalError("a second run changed more");
  }

  static ThreadPool one(1), two(2), five(5);
  for (int bits : {128, 256, 512}) {
    for (ThreadPool* pool :
         {&one, &two, &five, static_cast<ThreadPool*>(nullptr)}) {
      absl::StatusOr<Literal> actual =
          Evaluate(*module->entry(), inputs,
                   {bits, pool, options.by_winograd && pool == &one});
      const absl::Status status =
          actual.ok() ? CompareLiterals(expected, *actual) : actual.status();
      if (status.ok()) continue;
      return absl::InternalError(absl::StrCat(
          bits, " bits, ",
          pool ? absl::StrCat(pool->size(), " threads: ") : "by rows: ",
          status.message()));
    }
  }
  return absl::OkStatus();
}

}  // namespace xla_lite::cpu
