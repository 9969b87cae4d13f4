// A parameter type for a function object that is called only before the callee returns, like
// C++26's std::function_ref<void()>. With hundreds of lambdas, it compiles much faster than
// std::function.
#pragma once

namespace sys {

class Callback {
 public:
  template <typename Function>
  Callback(const Function& function)
      : function_(&function),
        call_([](const void* erased) { (*static_cast<const Function*>(erased))(); }) {}

  void operator()() const { call_(function_); }

 private:
  const void* function_;
  void (*call_)(const void*);
};

}  // namespace sys
