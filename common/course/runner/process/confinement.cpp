// A seccomp filter that leaves the runner only memory, threads, clocks and its standard output.
//
// A library's code can run while it is being loaded, so the filter must come first. Yet the loader
// has to open the library. So the library is opened beforehand as descriptor 0, and the filter
// makes every open return 0 without doing anything.
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "common/course/runner/process/process.hpp"

namespace runner {
namespace {

#ifdef __aarch64__
constexpr std::uint32_t own_architecture = AUDIT_ARCH_AARCH64;
#else
constexpr std::uint32_t own_architecture = AUDIT_ARCH_X86_64;
#endif

// clang-format off
constexpr std::array harmless{
    SYS_read, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_close, SYS_fstat, SYS_newfstatat,
    SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore, SYS_brk,
    SYS_clone, SYS_futex, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_wait4, SYS_waitid, SYS_getpid, SYS_gettid, SYS_prctl, SYS_exit, SYS_exit_group,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall,
    SYS_clock_gettime, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep, SYS_setitimer,
    SYS_getrusage, SYS_getrandom, SYS_sysinfo};
// clang-format on

class Filter {
 public:
  Filter() {
    load(offsetof(seccomp_data, arch));
    code_.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ, own_architecture, 1, 0));
    code_.push_back(BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM));
    load(offsetof(seccomp_data, nr));
  }

  void on(std::uint32_t call, std::uint32_t action) {
    code_.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1));
    code_.push_back(BPF_STMT(BPF_RET, action));
  }

  void allow_with(std::uint32_t call, std::size_t argument, std::uint32_t value) {
    code_.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 4));
    load(offsetof(seccomp_data, args) + argument * sizeof(std::uint64_t));
    on(value, SECCOMP_RET_ALLOW);
    code_.push_back(BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM));
  }

  bool install(std::uint32_t otherwise) {
    code_.push_back(BPF_STMT(BPF_RET, otherwise));
    const sock_fprog program{static_cast<unsigned short>(code_.size()), code_.data()};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
  }

 private:
  void load(std::uint32_t offset) { code_.push_back(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)); }

  std::vector<sock_filter> code_;
};

}  // namespace

void load_confined(const char* library, bool must_confine) {
  const int file = open(library, O_RDONLY);
  if (file < 0 || dup2(file, STDIN_FILENO) < 0)
    throw std::system_error(errno, std::generic_category(), library);
  if (file != STDIN_FILENO) close(file);

  Filter filter;
  for (const int call : harmless) filter.on(call, SECCOMP_RET_ALLOW);
  filter.on(SYS_openat, SECCOMP_RET_ERRNO | 0);
  filter.on(SYS_clone3, SECCOMP_RET_ERRNO | ENOSYS);  // the C library then uses clone
  filter.allow_with(SYS_kill, 1, SIGURG);
  filter.allow_with(SYS_tgkill, 2, SIGABRT);
  if (!filter.install(SECCOMP_RET_ERRNO | EPERM) && must_confine) {
    throw std::system_error(errno, std::generic_category(),
                            "seccomp cannot confine students' code on this machine");
  }
  if (dlopen(library, RTLD_NOW) == nullptr)
    throw std::system_error(ENOEXEC, std::generic_category(), dlerror());

  Filter plain_refusal;
  plain_refusal.on(SYS_openat, SECCOMP_RET_ERRNO | EACCES);
  plain_refusal.install(SECCOMP_RET_ALLOW);
}

}  // namespace runner
