! Calls the C API through ISO_C_BINDING, and a kernel through a C wrapper.
program solver
  use iso_c_binding
  implicit none
  interface
    integer(c_int) function cudaMalloc(pointer, bytes) bind(C, name="cudaMalloc")
      import
      type(c_ptr) :: pointer
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function cudaMemcpy(to, from, bytes, kind) bind(C, name="cudaMemcpy")
      import
      type(c_ptr), value :: to, from
      integer(c_size_t), value :: bytes
      integer(c_int), value :: kind
    end function
    subroutine halve(values, count) bind(C)
      import
      type(c_ptr), value :: values
      integer(c_int), value :: count
    end subroutine
  end interface
  real(c_double), target :: values(3) = [1, 3, 5]
  type(c_ptr) :: on_device

  if (cudaMalloc(on_device, c_sizeof(values)) /= 0) stop 1
  if (cudaMemcpy(on_device, c_loc(values), c_sizeof(values), 1) /= 0) stop 2
  call halve(on_device, size(values))
  if (cudaMemcpy(c_loc(values), on_device, c_sizeof(values), 2) /= 0) stop 3
  print '(3f4.1)', values
end program
