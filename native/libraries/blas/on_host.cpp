#include "blas/on_host.h"

#include "base/fortran.h"

namespace anywarp::blas {

Operand::Operand(Kind kind, const Matrix& array, Shape shape, Access access)
    : kind(kind), integer(array.leading), array(array), shape(shape), access(access) {}

Operand matrix(const Matrix& array, int64_t rows, int64_t columns, Access access) {
  requireLeading(array.leading, rows);
  return {Operand::Array, array, {rows, columns, array.leading}, access};
}

Operand vector(const Matrix& array, int64_t n, Access access) {
  require(array.leading != 0);
  return {Operand::Array, array, {1, n, std::abs(array.leading)}, access};
}

static bool isEmpty(const Operand& operand) {
  return !operand.shape.rows || !operand.shape.columns;
}

static void addArguments(Arguments& arguments, const Operand& operand, cudaDataType type,
                         int64_t member) {
  if (operand.kind == Operand::Letter) return arguments.push_back(char(operand.integer));
  if (const Scalar& scalar = operand.scalar; operand.kind == Operand::Number) {
    if (!scalar.device) return void(arguments.emplace_back(type, scalar.real, scalar.imaginary));
    Scalar read = scalarAt(scalar.device, scalar.type, CUBLAS_POINTER_MODE_HOST);
    return void(arguments.emplace_back(type, read.real, read.imaginary));
  }
  if (operand.kind != Operand::Size)
    arguments.push_back(isEmpty(operand) ? nullptr : operand.array.member(member));
  if (operand.kind != Operand::PackedArray) arguments.push_back(operand.integer);
}

void onHost(const Call& call, std::vector<Operand> operands, const char* routine, int64_t count) {
  bool writes = false;
  for (const Operand& each : operands) writes |= each.access != Access::In && !isEmpty(each);
  require(count >= 0);
  if (!writes || !count) return;
  for (const Operand& each : operands) {
    require(isEmpty(each) || each.array.start);
    fitsFortran({each.integer}, call.entry.name);
  }

  Fortran function(call.type, routine ? routine : call.entry.routine, call.entry.name);
  HostCall host(call.stream, call.entry.name);
  size_t bytes = bytesOf(call.type);
  for (Operand& each : operands) {
    const void*& start = each.array.start;
    each.scalar.device = host.stage(each.scalar.device, {1}, bytesOf(each.scalar.type), Access::In);
    start = each.array.isPointers
                ? host.stageEach((const void* const*)start, count, each.shape, bytes, each.access)
                : host.stage(start, each.shape, bytes, each.access);
  }
  host.run([function, count, type = call.type, operands = std::move(operands)] {
    Arguments arguments;
    for (int64_t member = 0; member < count; member++, arguments.clear()) {
      for (const Operand& each : operands) addArguments(arguments, each, type, member);
      function(arguments);
    }
  });
}

}  // namespace anywarp::blas
