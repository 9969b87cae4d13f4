// The kernels of Hopper's questions. All pointers are to device memory.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <span>

namespace questions {

// product_kernels.cu

constexpr int warpgroup_threads = 128;
constexpr int image_bytes = 46 << 10;

struct Product {
  const std::uint8_t* image;      // of shared memory
  std::uint64_t a, b;             // descriptors, whose addresses count from the image's start
  const std::uint8_t* fragments;  // four registers of A for each thread
  std::uint8_t* sums;             // the first thread's registers, then the second's, and so on
  bool accumulates;
};

struct ProductForm {
  const char *sum, *a, *b;  // types
  int columns;
  const char* variant;  // empty for the plain form
  void (*kernel)(Product);
};

std::span<const ProductForm> product_forms();

// copy_kernels.cu

constexpr int tile_bytes = 4096;
constexpr int copy_threads = 128;
constexpr int cluster_blocks = 4;

// Each block fills its tile, runs one instruction, waits for it, and writes the tile back. If some
// bytes never arrive, the tile ends with 0xdead.
struct Copy {
  CUtensorMap map = {};
  int corner[5] = {};
  std::uint8_t* tiles = nullptr;
  const std::uint8_t* outboxes = nullptr;  // a tile for each block to send to the next
  std::uint8_t* outside = nullptr;         // the global side of a bulk copy
  int bytes = 0;
  int tile_offset = 0;
  std::uint16_t receivers = 0;  // a bit for each block that waits for `bytes`
};

std::span<const char* const> copy_instructions();
extern const void* const copy_kernel;  // takes a Copy, and the index of an instruction

// cluster_kernels.cu

constexpr int words_of_block = 20;

extern const void* const place_kernel;  // takes a pointer to words_of_block for each block
extern const void* const free_kernel;
extern const void* const pair_kernel;        // has __cluster_dims__(2)
extern const void* const explicit_kernel;    // has __cluster_dims__()
extern const void* const up_to_four_kernel;  // has launch bounds of 4 blocks in a cluster

}  // namespace questions
