NVCC ?= nvcc
FLAGS = -O3 -std=c++17 -arch=native -rdc=true -Xcompiler -fPIC

count: count.o counter.o step.o
	$(NVCC) $(FLAGS) $^ -o $@ -lcudart

libcounter.so: counter.o step.o
	$(NVCC) $(FLAGS) -shared $^ -o $@

%.o: %.cu
	$(NVCC) $(FLAGS) -c $< -o $@

%.o: %.cpp
	$(NVCC) $(FLAGS) -c $< -o $@
