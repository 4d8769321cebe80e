CUDA_PATH ?= /usr/local/cuda
NVCC := $(CUDA_PATH)/bin/nvcc
NVCCFLAGS := -O3 -std=c++14 -gencode arch=compute_60,code=sm_60 -Xcompiler -Wall,-fPIC -MMD -MP

all: linked_by_nvcc linked_by_gcc host_only

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

main.o: main.cpp
	g++ -Wall -Wextra -Werror -pedantic -I$(CUDA_PATH)/include -c $<

libscale.a: scale.o offset.o
	nvcc -lib $^ -o $@

linked_by_nvcc: main.o launch.o libscale.a
	nvcc -L. -lscale main.o launch.o -lcudart -o $@

device.o: launch.o libscale.a
	nvcc -dlink $^ -o $@

linked_by_gcc: main.o launch.o device.o libscale.a
	g++ $^ -L$(CUDA_HOME)/lib64 -lcudadevrt -lcudart -o $@

host_only: host_only.c
	gcc -std=c99 -Wall -Wextra -Werror -pedantic $< -lcudart -o $@

-include *.d
