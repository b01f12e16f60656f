func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = stablehlo.frobnicate %x : tensor<4xf32>
  return %y : tensor<4xf32>
}
// expected: error
input:2:8: error: the operation stablehlo.frobnicate is not supported
  %y = stablehlo.frobnicate %x : tensor<4xf32>
       ^

// -----
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "stablehlo.frobnicate"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// expected: error
input:2:3: error: stablehlo.frobnicate: the operation is not supported
  %y = "stablehlo.frobnicate"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  ^

// -----
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = stablehlo.add %x, %z : tensor<4xf32>
  return %y : tensor<4xf32>
}
// expected: error
input:2:26: error: %z is not defined
  %y = stablehlo.add %x, %z : tensor<4xf32>
                         ^

// -----
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = stablehlo.reverse %x, dims = [1] : tensor<4xf32> loc("jit(f)/rev"(callsite("f"("model.py":12:3 to :9) at #caller)))
  return %y : tensor<4xf32>
}
// expected: error
input:2:3: error: stablehlo.reverse: cannot build reverse in 'main': expected dimensions in the range [0, 1), got 1
  %y = stablehlo.reverse %x, dims = [1] : tensor<4xf32> loc("jit(f)/rev"(callsite("f"("model.py":12:3 to :9) at #caller)))
  ^
note: from model.py:12, in jit(f)/rev

// -----
func.func @main(%x: tensor<4x!quant.uniform<i8:f32, 0.5>>) -> tensor<4x!quant.uniform<i8:f32, 0.5>> {
  %y = stablehlo.abs %x : tensor<4x!quant.uniform<i8:f32, 0.5>>
  return %y : tensor<4x!quant.uniform<i8:f32, 0.5>>
}
// expected: error
input:1:1: error: func.func: the quantized type !quant.uniform is not supported
func.func @main(%x: tensor<4x!quant.uniform<i8:f32, 0.5>>) -> tensor<4x!quant.uniform<i8:f32, 0.5>> {
^

// -----
func.func @main(%x: tensor<4xi8>) -> tensor<4xi8> {
  %y = stablehlo.constant dense<[1, 2, 300, 4]> : tensor<4xi8>
  return %y : tensor<4xi8>
}
// expected: error
input:2:40: error: 300 is not a value of i8
  %y = stablehlo.constant dense<[1, 2, 300, 4]> : tensor<4xi8>
                                       ^

// -----
func.func @main(%x: tensor<3x2xi8>) -> tensor<3x2xi8> {
  %y = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<3x2xi8>
  return %y : tensor<3x2xi8>
}
// expected: error
input:2:39: error: expected ']', found ','
  %y = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<3x2xi8>
                                      ^

// -----
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = call @main(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// expected: error
input:2:3: error: call: @main calls itself
  %y = call @main(%x) : (tensor<4xf32>) -> tensor<4xf32>
  ^

// -----
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = stablehlo.convert %x : (tensor<5xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
// expected: error
input:2:31: error: operand 0 is f32[4], but is given here as f32[5]
  %y = stablehlo.convert %x : (tensor<5xf32>) -> tensor<4xf32>
                              ^

// -----
// passes: shape-refiner
func.func @main(%n: tensor<1xi32>) -> tensor<?xi32> {
  %i = stablehlo.dynamic_iota %n, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
  return %i : tensor<?xi32>
}
// expected: error
input:2:3: error: with these sizes, operand 0 is not known: a size may depend on other sizes, but not on the contents of arrays
  %i = stablehlo.dynamic_iota %n, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
  ^

// -----
// passes: dce
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = stablehlo.negate %x : tensor<?xf32>
  return %y : tensor<?xf32>
}
// expected: error
the module has symbolic sizes, which must be made static before 'dce' can run
