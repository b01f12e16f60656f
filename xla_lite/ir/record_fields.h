#ifndef XLA_LITE_IR_RECORD_FIELDS_H_
#define XLA_LITE_IR_RECORD_FIELDS_H_

#include <concepts>
#include <type_traits>

#include "xla_lite/ir/carried_attributes.h"

namespace xla_lite {

// The fields of the attributes that are plain records, by the names that text
// and protos give them. Each calls `visit(name, field)` for every field, in the
// order of the text, and takes a const record or a mutable one.

template <typename T, typename Record>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Record>;

void VisitFields(MaybeConst<OpMetadata> auto& metadata, const auto& visit) {
  visit("op_type", metadata.op_type);
  visit("op_name", metadata.op_name);
  visit("source_file", metadata.source_file);
  visit("source_line", metadata.source_line);
  visit("source_end_line", metadata.source_end_line);
  visit("source_column", metadata.source_column);
  visit("source_end_column", metadata.source_end_column);
  visit("profile_type", metadata.profile_type);
  visit("deduplicated_name", metadata.deduplicated_name);
  visit("preserve_layout", metadata.preserve_layout);
  visit("scheduling_name", metadata.scheduling_name);
  visit("stack_frame_id", metadata.stack_frame_id);
  visit("metadata_payload", metadata.payload);
  visit("scheduler_cost_us", metadata.scheduler_cost_us);
  visit("scheduler_cost_source", metadata.scheduler_cost_source);
}

void VisitFields(MaybeConst<StackFrameTables::Location> auto& location,
                 const auto& visit) {
  visit("file_name_id", location.file_name_id);
  visit("function_name_id", location.function_name_id);
  visit("line", location.line);
  visit("end_line", location.end_line);
  visit("column", location.column);
  visit("end_column", location.end_column);
}

void VisitFields(MaybeConst<StackFrameTables::Frame> auto& frame,
                 const auto& visit) {
  visit("file_location_id", frame.file_location_id);
  visit("parent_frame_id", frame.parent_frame_id);
}

}  // namespace xla_lite

#endif  // XLA_LITE_IR_RECORD_FIELDS_H_
