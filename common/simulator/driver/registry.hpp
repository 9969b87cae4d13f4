// The kernels and variables that nvcc's objects register as the program starts.
// An object's PTX is read when something of it is first used.
#pragma once

#include "common/simulator/include/config.hpp"
#include "common/simulator/interface/objects.hpp"
#include "common/simulator/isa/decoder/module.hpp"

namespace sim {

class Registry {
 public:
  struct Object {
    const void* fat_binary;
    std::string first_symbol = {};  // by which its other PTX is recognised
    std::unique_ptr<Module> module = {};
  };

  struct Function {
    Object* object;
    std::string symbol;
    std::vector<std::byte> latest_arguments = {};
    std::optional<std::size_t> most_dynamic_shared_bytes = {};
    bool allows_large_clusters = false;    // from cudaFuncSetAttribute
    std::array<unsigned, 3> cluster = {};  // from that too
  };

  Registry(Context& context, Config config) : context_(context), config_(std::move(config)) {}

  Object& add_object(const void* fat_binary) { return objects_.emplace_back(Object{fat_binary}); }
  bool is_empty() const { return objects_.empty(); }
  void add(const NewSymbol& symbol);

  // Throws Unsupported or ptx::Error.
  Module& load(Object& object);

  // These throw an ApiError if nothing is registered at the address.
  Function& function(const void* on_host);
  Kernel& kernel(const void* on_host);
  Region& variable(const void* on_host);

  // Gives the variables their first values again, and the kernels their first limits.
  void reset();

  // Decodes those that have not been launched yet.
  std::vector<const Kernel*> all_kernels();

  // Host code has a copy of each __device__ variable, which the device never sees. This is the
  // variable whose copy holds the address, or null.
  const Region* variable_copied_at(Address address);

 private:
  struct Variable {
    Object* object;
    std::string symbol;
    std::size_t bytes;
  };

  Context& context_;
  Config config_;
  std::deque<Object> objects_;
  std::map<const void*, Function> functions_;
  std::map<Address, Variable> variables_;
  std::map<Region*, std::vector<std::byte>> first_values_;  // without the zeros at their ends
};

}  // namespace sim
