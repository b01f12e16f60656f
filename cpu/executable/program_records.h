#ifndef XLA_LITE_CPU_EXECUTABLE_PROGRAM_RECORDS_H_
#define XLA_LITE_CPU_EXECUTABLE_PROGRAM_RECORDS_H_

#include "cpu/executable/program.h"
#include "xla_lite/runtime/serialization.h"
#include "xla_lite/support/record.h"

namespace xla_lite {

// The names are those of service/format/saved_executable.proto.

XLA_LITE_NAMES(cpu::Arithmetic, f32, f64, u32, u64, s16_pairs);
template <>
inline constexpr int kNumberedValues<cpu::Storage> = cpu::kStorageCount;
XLA_LITE_RECORD(cpu::Axis, size, a, b, c);
XLA_LITE_RECORD(cpu::ContractionSpec, arithmetic, b_storage, batch, rows,
                columns, depth);
XLA_LITE_RECORD(cpu::DotPlan, contraction, packed_operand, row_length);

XLA_LITE_RECORD(cpu::ConvolutionPlan::Array, shape, batch, feature, spatial);
XLA_LITE_RECORD(cpu::ConvolutionPlan::Window, size, stride, padding_low,
                base_dilation, window_dilation, reversed);
XLA_LITE_RECORD(cpu::ConvolutionPlan, input, filter, output, window,
                feature_groups, batch_groups, highest_precision);

XLA_LITE_NAMES(cpu::KeyFormat::Kind, unsigned, signed, total_order, float);
XLA_LITE_RECORD(cpu::KeyFormat, bytes, bits, kind, descending);
XLA_LITE_RECORD(cpu::SortKey, operand, format);
XLA_LITE_RECORD(cpu::SortPlan::Operand, bytes, is_needed);
XLA_LITE_RECORD(cpu::SortPlan, outer, length, inner, operands, keys);
XLA_LITE_RECORD(cpu::TopKPlan, rows, length, k, format);

XLA_LITE_RECORD(cpu::FftPlan, batch, lengths, inverse, real, double_precision);

XLA_LITE_RECORD(cpu::GeneratedPlan, function, rows, tasks, scratch_bytes);
XLA_LITE_RECORD(cpu::CopyPlan, bytes);
XLA_LITE_RECORD(cpu::CustomCallPlan, target, backend_config, operands, results);
XLA_LITE_RECORD(cpu::RowGroupPlan::Temporary, row_bytes, offset);
XLA_LITE_RECORD(cpu::RowGroupPlan::Stage, kernel, rows_per_row, buffers);
XLA_LITE_RECORD(cpu::RowGroupPlan, rows, block_rows, buffer_count, block_bytes,
                temporaries, stages);

XLA_LITE_NAMES(cpu::DirectOperation, copy, fill, count, convert, select, equal,
               not_equal, less, less_or_equal, add, subtract, multiply, divide,
               remainder, maximum, minimum, negate, abs, sqrt, floor, ceil,
               is_finite, fma, bit_and, bit_or, bit_xor, bit_not, shift_left,
               shift_right);
XLA_LITE_RECORD(cpu::DirectView, buffer, offset, strides);
XLA_LITE_RECORD(cpu::DirectStart, position, most, view, stride);
XLA_LITE_RECORD(cpu::DirectStep, operation, result_type, operand_type, sizes,
                views, starts, bits);
XLA_LITE_RECORD(cpu::DirectPlan, steps, scratch_bytes);

XLA_LITE_NAMES(cpu::KernelSpec, generated, copy, row_group, custom_call, dot,
               convolution, sort, top_k, fft, direct);
XLA_LITE_RECORD(cpu::Address, base, offset);
XLA_LITE_RECORD(cpu::Step, kernel, buffers, nanoseconds, is_independent);
XLA_LITE_RECORD(cpu::Program, parameter_shapes, result_shape, donated_buffers,
                cpu_model, vector_bits, arena_bytes, kernels, steps,
                comparators, control_flow, takes_rng_counter, nanoseconds);
XLA_LITE_RECORD(cpu::Code::Relocation, offset, symbol, addend);
XLA_LITE_RECORD(cpu::Code, image, relocations, functions);
XLA_LITE_RECORD(cpu::Binary, program, constants, code);

}  // namespace xla_lite

#endif  // XLA_LITE_CPU_EXECUTABLE_PROGRAM_RECORDS_H_
