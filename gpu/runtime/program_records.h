#ifndef XLA_LITE_GPU_RUNTIME_PROGRAM_RECORDS_H_
#define XLA_LITE_GPU_RUNTIME_PROGRAM_RECORDS_H_

#include "gpu/runtime/program.h"
#include "xla_lite/runtime/serialization.h"
#include "xla_lite/support/record.h"

namespace xla_lite {

// The names are those of service/format/saved_executable.proto.

XLA_LITE_NAMES(gpu::Slice::Kind, arena, argument, result, constant);
XLA_LITE_RECORD(gpu::Slice, kind, index, offset, size);
XLA_LITE_RECORD(gpu::KernelInfo, name, registers, spill_bytes,
                static_shared_bytes);
XLA_LITE_RECORD(gpu::Module, kernels, cubin, ptx, bitcode);
XLA_LITE_RECORD(gpu::Dim3, x, y, z);
XLA_LITE_RECORD(gpu::LaunchDimensions, grid, block, dynamic_shared_bytes);
XLA_LITE_RECORD(gpu::Launch, module, kernel, dimensions, buffers, scalars);
XLA_LITE_RECORD(gpu::Copy, from, to);
XLA_LITE_RECORD(gpu::Fill, to, byte);
XLA_LITE_RECORD(gpu::GemmOperand, slice, transposed, row_stride, batch_stride);
XLA_LITE_RECORD(gpu::Gemm, input_type, output_type, batch, m, n, k, lhs, rhs,
                out, alpha, beta, allow_tf32, bias, relu);
XLA_LITE_RECORD(gpu::ConvolutionGeometry, type, features_last, allow_tf32,
                batch, input_features, output_features, groups, input_size,
                kernel_size, output_size, padding, stride, dilation);
XLA_LITE_RECORD(gpu::Convolution, geometry, input, kernel, out, is_left);
XLA_LITE_RECORD(gpu::Call, target, backend_config, operand_shapes,
                result_shapes, operands, results);
XLA_LITE_RECORD(gpu::While, condition, predicate, body, trip_count);
XLA_LITE_RECORD(gpu::Conditional, selector, branches);
XLA_LITE_NAMES(decltype(gpu::Command::action), launch, copy, fill, gemm, loop,
               conditional, convolution, call);
XLA_LITE_RECORD(gpu::Command, action);
XLA_LITE_RECORD(gpu::Program, parameter_shapes, result_shape,
                compute_capability, arena_bytes, constants, modules, commands,
                donated_buffers, takes_rng_counter, updates_in_place);

}  // namespace xla_lite

#endif  // XLA_LITE_GPU_RUNTIME_PROGRAM_RECORDS_H_
