// passes: shape-refiner
// A loop is passed what it uses from outside, and repeats constants.
func.func @main(%x: tensor<4xf32>, %n: tensor<i32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %r:2 = stablehlo.while(%i = %zero, %y = %x) : tensor<i32>, tensor<4xf32>
  cond {
    %more = stablehlo.compare LT, %i, %n, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %z = stablehlo.multiply %y, %x : tensor<4xf32>
    stablehlo.return %j, %z : tensor<i32>, tensor<4xf32>
  }
  return %r#1 : tensor<4xf32>
}

// expected:
HloModule main

body {
  parameter = (s32[], f32[4], f32[4], s32[]) parameter(0)
  get-tuple-element = s32[] get-tuple-element(parameter), index=0
  get-tuple-element.1 = f32[4] get-tuple-element(parameter), index=1
  get-tuple-element.2 = f32[4] get-tuple-element(parameter), index=2
  get-tuple-element.3 = s32[] get-tuple-element(parameter), index=3
  constant.1 = s32[] constant(1)
  add = s32[] add(get-tuple-element, constant.1)
  multiply = f32[4] multiply(get-tuple-element.1, get-tuple-element.2)
  ROOT tuple = (s32[], f32[4], f32[4], s32[]) tuple(add, multiply, get-tuple-element.2, get-tuple-element.3)
}

condition {
  parameter = (s32[], f32[4], f32[4], s32[]) parameter(0)
  get-tuple-element = s32[] get-tuple-element(parameter), index=0
  get-tuple-element.1 = f32[4] get-tuple-element(parameter), index=1
  get-tuple-element.2 = f32[4] get-tuple-element(parameter), index=2
  get-tuple-element.3 = s32[] get-tuple-element(parameter), index=3
  ROOT compare = pred[] compare(get-tuple-element, get-tuple-element.3), direction=LT
}

ENTRY main {
  parameter = f32[4] parameter(0)
  parameter.1 = s32[] parameter(1)
  constant = s32[] constant(0)
  constant.1 = s32[] constant(1)
  tuple = (s32[], f32[4], f32[4], s32[]) tuple(constant, parameter, parameter, parameter.1)
  while = (s32[], f32[4], f32[4], s32[]) while(tuple), condition=condition, body=body
  get-tuple-element = s32[] get-tuple-element(while), index=0
  ROOT get-tuple-element.1 = f32[4] get-tuple-element(while), index=1
}

// -----
// passes: shape-refiner
// Each branch is passed its own values.
func.func @main(%k: tensor<i32>, %x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %r = "stablehlo.case"(%k) ({
    stablehlo.return %x : tensor<4xf32>
  }, {
    %s = stablehlo.add %x, %y : tensor<4xf32>
    stablehlo.return %s : tensor<4xf32>
  }) : (tensor<i32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// expected:
HloModule main

branch {
  parameter = (f32[4]) parameter(0)
  ROOT get-tuple-element = f32[4] get-tuple-element(parameter), index=0
}

branch.1 {
  parameter = (f32[4], f32[4]) parameter(0)
  get-tuple-element = f32[4] get-tuple-element(parameter), index=0
  get-tuple-element.1 = f32[4] get-tuple-element(parameter), index=1
  ROOT add = f32[4] add(get-tuple-element, get-tuple-element.1)
}

ENTRY main {
  parameter = s32[] parameter(0)
  parameter.1 = f32[4] parameter(1)
  parameter.2 = f32[4] parameter(2)
  tuple = (f32[4]) tuple(parameter.1)
  tuple.1 = (f32[4], f32[4]) tuple(parameter.1, parameter.2)
  ROOT conditional = f32[4] conditional(parameter, tuple, tuple.1), branch_computations={branch, branch.1}
}

// -----
// passes: shape-refiner
// A broadcast may transpose, and may repeat a dimension of size 1.
func.func @main(%x: tensor<2x1x3xf32>) -> tensor<3x5x2xf32> {
  %r = stablehlo.broadcast_in_dim %x, dims = [2, 1, 0] : (tensor<2x1x3xf32>) -> tensor<3x5x2xf32>
  return %r : tensor<3x5x2xf32>
}

// expected:
HloModule main

ENTRY main {
  parameter = f32[2,1,3] parameter(0)
  reshape = f32[2,3] reshape(parameter)
  transpose = f32[3,2] transpose(reshape), dimensions={1,0}
  ROOT broadcast = f32[3,5,2] broadcast(transpose), dimensions={0,2}
}

// -----
// passes: shape-refiner
// A reducer may be wider than its operands.
func.func @main(%x: tensor<4xbf16>, %zero: tensor<bf16>) -> tensor<f32> {
  %r = stablehlo.reduce(%x init: %zero) across dimensions = [0] : (tensor<4xbf16>, tensor<bf16>) -> tensor<f32>
    reducer(%a: tensor<f32>, %b: tensor<f32>) {
    %s = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %s : tensor<f32>
  }
  return %r : tensor<f32>
}

// expected:
HloModule main

reduce {
  parameter = f32[] parameter(0)
  parameter.1 = f32[] parameter(1)
  ROOT add = f32[] add(parameter, parameter.1)
}

ENTRY main {
  parameter = bf16[4] parameter(0)
  parameter.1 = bf16[] parameter(1)
  convert = f32[4] convert(parameter)
  convert.1 = f32[] convert(parameter.1)
  ROOT reduce = f32[] reduce(convert, convert.1), dimensions={0}, to_apply=reduce
}

// -----
// passes: shape-refiner
// Constants: a splat stays small, floats may be bits, and a resource comes after its use.
func.func @main() -> (tensor<99999x99999xf32>, tensor<2xf16>, tensor<2xi4>, tensor<1xcomplex<f32>>, tensor<2xi16>, tensor<3xi1>) {
  %a = stablehlo.constant dense<1.5> : tensor<99999x99999xf32>
  %b = stablehlo.constant dense<[0xFC00, 2.0e-01]> : tensor<2xf16>
  %c = stablehlo.constant dense<[-8, 7]> : tensor<2xi4>
  %d = stablehlo.constant dense<[(1.0, -2.0)]> : tensor<1xcomplex<f32>>
  %e = stablehlo.constant dense_resource<weights> : tensor<2xi16>
  %f = stablehlo.constant dense<"0x05"> : tensor<3xi1>
  return %a, %b, %c, %d, %e, %f : tensor<99999x99999xf32>, tensor<2xf16>, tensor<2xi4>, tensor<1xcomplex<f32>>, tensor<2xi16>, tensor<3xi1>
}
{-# dialect_resources: { builtin: { weights: "0x020000000100FFFF" } } #-}

// expected:
HloModule main

ENTRY main {
  constant = f32[] constant(1.5)
  broadcast = f32[99999,99999] broadcast(constant), dimensions={}
  constant.1 = f16[2] constant({-inf, 0.2})
  constant.2 = s4[2] constant({-8, 7})
  constant.3 = c64[1] constant({(1, -2)})
  constant.4 = s16[2] constant({1, -1})
  constant.5 = pred[3] constant({true, false, true})
  ROOT tuple = (f32[99999,99999], f16[2], s4[2], c64[1], s16[2], pred[3]) tuple(broadcast, constant.1, constant.2, constant.3, constant.4, constant.5)
}

// -----
// passes: shape-refiner
// A composite that HLO has an operation for becomes that, and any other a call.
module @composites {
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = stablehlo.composite "chlo.asin" %x {decomposition = @same} : (tensor<4xf32>) -> tensor<4xf32>
  %b = stablehlo.composite "my.op" %a {composite_attributes = {k = 2 : i32}, decomposition = @same, version = 3 : i32} : (tensor<4xf32>) -> tensor<4xf32>
  %c = chlo.erfc %b : tensor<4xf32> -> tensor<4xf32>
  return %c : tensor<4xf32>
}
func.func private @same(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32>
}
}

// expected:
HloModule composites

same {
  ROOT parameter = f32[4] parameter(0)
}

ENTRY main {
  parameter = f32[4] parameter(0)
  asin = f32[4] asin(parameter)
  call = f32[4] call(asin), is_composite=true, to_apply=same, frontend_attributes={composite.attributes={k = 2 : i32},composite.name="my.op",composite.version="3"}
  ROOT custom-call = f32[4] custom-call(call), custom_call_target="chlo.erfc"
}

// -----
// passes: shape-refiner
// Donation, layouts, and the attributes of a custom call.
func.func @main(%x: tensor<2x3xf32> {tf.aliasing_output = 0 : i32}, %t: !stablehlo.token) -> (tensor<2x3xf32>, !stablehlo.token) {
  %y = stablehlo.custom_call @f(%x) {api_version = 4 : i32, has_side_effect = true, backend_config = {n = 7 : ui8, s = "a\22", v = array<f32: 0.5>}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>]} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %u = stablehlo.after_all %t : !stablehlo.token
  return %y, %u : tensor<2x3xf32>, !stablehlo.token
}

// expected:
HloModule main, input_output_alias={{0}: (0, {}, may-alias)}

ENTRY main {
  parameter = f32[2,3] parameter(0)
  parameter.1 = token[] parameter(1)
  custom-call = f32[2,3]{0,1} custom-call(parameter), custom_call_target="f", operand_layout_constraints={f32[2,3]{0,1}}, custom_call_has_side_effect=true, api_version=API_VERSION_TYPED_FFI, backend_config={n = 7 : ui8, s = "a\22", v = array<f32: 5.00000000000000000e-01>}
  after-all = token[] after-all(parameter.1)
  ROOT tuple = (f32[2,3], token[]) tuple(custom-call, after-all)
}

// -----
// passes: shape-refiner
// Shardy's annotations are kept.
module attributes {mhlo.num_partitions = 2 : i32} {
sdy.mesh @mesh = <["a"=2]>
func.func @main(%x: tensor<4xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"a"}]>}) -> tensor<4xf32> {
  %y = sdy.sharding_constraint %x <@mesh, [{"a", ?}]> : tensor<4xf32>
  %z = sdy.manual_computation(%y) in_shardings=[<@mesh, [{"a"}]>] out_shardings=[<@mesh, [{"a"}]>] manual_axes={"a"} (%part: tensor<2xf32>) {
    %moved = "stablehlo.collective_permute"(%part) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>}> : (tensor<2xf32>) -> tensor<2xf32>
    sdy.return %moved : tensor<2xf32>
  } : (tensor<4xf32>) -> tensor<4xf32>
  return %z : tensor<4xf32>
}
}

// expected:
HloModule main, num_partitions=2

sdy.manual_computation {
  parameter = f32[2] parameter(0)
  ROOT collective-permute = f32[2] collective-permute(parameter), channel_id=1, source_target_pairs={{0,1},{1,0}}
}

ENTRY main {
  parameter = f32[4] parameter(0), sharding={mesh['a'=2], [{'a'}]}
  custom-call = f32[4] custom-call(parameter), custom_call_target="Sharding", sharding={mesh['a'=2], [{'a',?}]}
  custom-call.1 = f32[2] custom-call(custom-call), custom_call_target="SPMDFullToShardShape", sharding={mesh['a'=2], [{'a'}], manual={'a'}}
  call = f32[2] call(custom-call.1), to_apply=sdy.manual_computation, sharding={mesh['a'=2], [], manual={'a'}}
  ROOT custom-call.2 = f32[4] custom-call(call), custom_call_target="SPMDShardToFullShape", sharding={mesh['a'=2], [{'a'}], manual={'a'}}
}

// -----
// passes: shape-refiner
// The usual forms of products, slices and windows.
func.func @main(%x: tensor<1x8x2xf32>, %k: tensor<3x2x4xf32>) -> tensor<1x2x2xf32> {
  %c = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 0]], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x2xf32>, tensor<3x2x4xf32>) -> tensor<1x4x4xf32>
  %s = stablehlo.slice %c [0:1, 0:4:2, 1:4] : (tensor<1x4x4xf32>) -> tensor<1x2x3xf32>
  %p = stablehlo.reduce_precision %s, format = e5m10 : tensor<1x2x3xf32>
  %d = stablehlo.dot_general %p, %p, batching_dims = [0] x [0], contracting_dims = [2] x [2], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (tensor<1x2x3xf32>, tensor<1x2x3xf32>) -> tensor<1x2x2xf32>
  return %d : tensor<1x2x2xf32>
}

// expected:
HloModule main

ENTRY main {
  parameter = f32[1,8,2] parameter(0)
  parameter.1 = f32[3,2,4] parameter(1)
  convolution = f32[1,4,4] convolution(parameter, parameter.1), window={size=3 stride=2 pad=1_0 rhs_reversal=1}, dim_labels=b0f_0io->b0f
  slice = f32[1,2,3] slice(convolution), slice={[0:1], [0:4:2], [1:4]}
  reduce-precision = f32[1,2,3] reduce-precision(slice), exponent_bits=5, mantissa_bits=10
  ROOT dot = f32[1,2,2] dot(reduce-precision, reduce-precision), lhs_batch_dims={0}, lhs_contracting_dims={2}, rhs_batch_dims={0}, rhs_contracting_dims={2}, algorithm=dot_tf32_tf32_f32_x3
}

// -----
// Sizes that follow from static ones are found.
// passes: shape-refiner
// no-run: only the result is static
func.func @main(%x: tensor<4xf32>) -> tensor<?xi32> {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<4xf32>) -> tensor<i32>
  %twice = stablehlo.add %n, %n : tensor<i32>
  %sizes = stablehlo.reshape %twice : (tensor<i32>) -> tensor<1xi32>
  %i = stablehlo.dynamic_iota %sizes, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
  %j = stablehlo.negate %i : tensor<?xi32>
  return %j : tensor<?xi32>
}

// expected:
HloModule main

ENTRY main.1 {
  parameter = f32[4] parameter(0)
  ROOT constant.4 = s32[8] constant({0, -1, -2, -3, -4, -5, -6, -7})
}

// -----
// Those of parameters stay symbolic.
// passes: shape-refiner
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = stablehlo.negate %x : tensor<?xf32>
  return %y : tensor<?xf32>
}
// expected:
HloModule main, frontend_attributes={xla_lite_symbolic_sizes="true"}

ENTRY main {
  parameter = f32[?] parameter(0)
  ROOT negate = f32[?] negate(parameter)
}

// -----
// passes: shape-refiner
// The layouts of a hint about order are passed over, since that of a future is a scalar's.
func.func @main(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  stablehlo.custom_call @control_dep(%x, %x) {api_version = 4 : i32, has_side_effect = true, operand_layouts = [dense<> : tensor<0xindex>, dense<[1, 0]> : tensor<2xindex>], result_layouts = []} : (tensor<2x3xf32>, tensor<2x3xf32>) -> ()
  return %x : tensor<2x3xf32>
}

// expected:
HloModule main

ENTRY main {
  ROOT parameter = f32[2,3] parameter(0)
  custom-call = () custom-call(parameter, parameter), custom_call_target="control_dep", custom_call_has_side_effect=true, api_version=API_VERSION_TYPED_FFI
}
